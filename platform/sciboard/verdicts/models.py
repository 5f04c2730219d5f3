from django.db import models
from django.utils import timezone

from sciboard.competitions.models import Split


class PooledVerdict(models.Model):
    """A `Verdict` in a split's pool. Boards use a fixed version of the pool, and not these rows."""

    split = models.ForeignKey(Split, models.CASCADE, related_name="verdicts")
    #: Of the case and the judge, which are too long for an index.
    sha256 = models.CharField(max_length=64)
    item_id = models.TextField()
    gold_key = models.CharField(max_length=20)
    text = models.TextField()
    is_correct = models.BooleanField()
    #: `person` or `model`, and a name after a colon. Never an address, as exports carry it.
    by = models.TextField()
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["split", "sha256"], name="unique_verdict")]

    def __str__(self) -> str:
        return f"Verdict {self.pk}"

from django.db import models
from django.urls import reverse
from django.utils import timezone

from sciboard.competitions.models import Part, Phase


class Result(models.Model):
    """A frozen board. Immutable: a correction or a disqualification makes the next one."""

    phase = models.ForeignKey(Phase, models.PROTECT, related_name="results")
    #: Counts the phase's results, from 1.
    number = models.PositiveIntegerField()
    frozen_at = models.DateTimeField(default=timezone.now)
    #: Why it follows the one before it.
    reason = models.TextField(blank=True)
    part = models.CharField(max_length=7, choices=Part)
    #: A stored `snapshots.Snapshot`.
    snapshot = models.JSONField()

    class Meta:
        ordering = ["-number"]
        constraints = [models.UniqueConstraint(fields=["phase", "number"], name="unique_result")]

    def __str__(self) -> str:
        return f"Result {self.number}"

    def get_absolute_url(self) -> str:
        # By its key alone, so that it outlives a change of the competition's or the phase's address.
        return reverse("result", args=[self.pk])

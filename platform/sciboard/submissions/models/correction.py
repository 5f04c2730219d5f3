from django.db import models
from django.utils import timezone

from sciboard.competitions.models import GoldVersion


class Correction(models.Model):
    """One switch of a split's boards from one gold version to another. Undoing it makes the next."""

    replaced = models.ForeignKey(GoldVersion, models.CASCADE, related_name="replacements")
    published = models.ForeignKey(GoldVersion, models.CASCADE, related_name="+")
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"From {self.replaced} to {self.published}"

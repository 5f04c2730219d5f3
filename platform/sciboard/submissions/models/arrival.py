from django.db import models
from django.utils import timezone

from sciboard.competitions.models import Phase


class Arrival(models.Model):
    """An upload that is being checked and is no submission yet. Freezing waits for it."""

    phase = models.ForeignKey(Phase, models.CASCADE, related_name="arrivals")
    at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Upload to {self.phase}"

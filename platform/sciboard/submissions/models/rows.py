"""Leaderboard rows that belong to no registered team."""

from django.db import models

from sciboard.competitions.models import Phase
from sciboard.submissions.models.submission import Submission
from sciboard.text import NAME_LENGTH


class ReferenceRow(models.Model):
    """Scored here from its submission, or else reported from a source. It takes no rank."""

    class Kind(models.TextChoices):
        HUMAN = "human"
        BASELINE = "baseline"

    phase = models.ForeignKey(Phase, models.CASCADE, related_name="reference_rows")
    name = models.CharField(max_length=NAME_LENGTH)
    kind = models.CharField(max_length=8, choices=Kind)
    submission = models.OneToOneField(Submission, models.CASCADE, null=True, related_name="reference_row")
    #: Fractions, by the key of the leaderboard's column.
    reported = models.JSONField(default=dict)
    #: Where reported figures come from, or how a scored row was made.
    source = models.CharField(max_length=500, blank=True)

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["phase", "name"], name="unique_reference_row")]

    def __str__(self) -> str:
        return self.name


class ReportedTeam(models.Model):
    """A team's published result, on an archived board."""

    phase = models.ForeignKey(Phase, models.CASCADE, related_name="reported_teams")
    name = models.CharField(max_length=NAME_LENGTH)
    reported = models.JSONField()
    source = models.CharField(max_length=500)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name

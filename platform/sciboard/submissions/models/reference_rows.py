"""Leaderboard rows that belong to no registered team."""

from django.db import models

from sciboard.competitions.models import Part, Phase
from sciboard.submissions.models.evaluation import Evaluation
from sciboard.submissions.models.submission import Submission
from sciboard.text import NAME_LENGTH


class _ReferenceRows(models.Manager["ReferenceRow"]):
    def get_queryset(self) -> models.QuerySet["ReferenceRow"]:
        return super().get_queryset().filter(is_removed=False)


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
    #: Scored on the items that its file answers, and on no others.
    is_sample = models.BooleanField(default=False)
    #: Off the board, and kept for the frozen results and the studies that show its run.
    is_removed = models.BooleanField(default=False)

    objects = _ReferenceRows()

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(
                fields=["phase", "name"], condition=models.Q(is_removed=False), name="unique_reference_row"
            )
        ]

    def __str__(self) -> str:
        return self.name


class Respondent(models.Model):
    """One of the people whose answers make up a human row."""

    row = models.ForeignKey(ReferenceRow, models.CASCADE, related_name="respondents")
    name = models.TextField()
    #: Their prediction, by item id.
    answers = models.JSONField()

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name


class RespondentScore(models.Model):
    respondent = models.ForeignKey(Respondent, models.CASCADE, related_name="scores")
    evaluation = models.ForeignKey(Evaluation, models.CASCADE, related_name="respondent_scores")
    part = models.CharField(max_length=7, choices=Part)
    items = models.PositiveIntegerField()
    metrics = models.JSONField()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["respondent", "evaluation", "part"], name="unique_respondent_score"
            )
        ]

    def __str__(self) -> str:
        return f"{self.respondent}: {self.evaluation}"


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

from django.db import models
from django.urls import reverse

from sciboard.competitions.models.competition import Competition
from sciboard.competitions.models.phase import Phase


class OverallBoard(models.Model):
    """One ranking across a competition's tracks."""

    class Mean(models.TextChoices):
        RANK = "rank", "Mean rank"
        SCORE = "score", "Mean score"

    class Skipped(models.TextChoices):
        WORST = "worst", "It gets the rank after that track’s teams, or the worst of their scores"
        ZERO = "zero", "It scores 0 in that track"
        LAST = "last", "It has no mean, and ranks last"

    competition = models.OneToOneField(Competition, models.CASCADE, related_name="overall_board")
    #: One of each track that counts.
    phases = models.ManyToManyField(Phase, related_name="overall_boards")
    mean = models.CharField(max_length=5, choices=Mean, default=Mean.RANK)
    #: What happens to a team without a score in a track.
    skipped = models.CharField(max_length=5, choices=Skipped, default=Skipped.WORST)

    def __str__(self) -> str:
        return "Overall"

    def get_absolute_url(self) -> str:
        return reverse("overall", args=[self.competition.slug])

    @property
    def rule_for_skipping(self) -> str:
        if self.skipped == self.Skipped.LAST:
            outcome = "has no mean, and ranks last"
        elif self.skipped == self.Skipped.ZERO:
            outcome = "scores 0 in it"
        elif self.mean == self.Mean.RANK:
            outcome = "gets the rank after all the teams that have a score in it"
        else:
            outcome = "gets the worst score that any team has in it"
        return f"A team that skips a track, or whose score there is undefined, {outcome}."

from django.db import models

from sciboard.competitions.models import Competition


class FactSheet(models.Model):
    """What a competition asks about each run. One that has no such row asks the default questions."""

    competition = models.OneToOneField(Competition, models.CASCADE, related_name="+")
    #: Stored `fact_questions.Question`s, in order.
    questions = models.JSONField()

    def __str__(self) -> str:
        return f"Fact sheet of {self.competition}"

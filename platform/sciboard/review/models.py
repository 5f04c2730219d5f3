from django.db import models
from django.utils import timezone

from sciboard.accounts.models import User
from sciboard.competitions.gold_edits import Edit
from sciboard.competitions.models import Split


class Proposal(models.Model):
    """A doubt about one item's gold, with or without a correction."""

    class Status(models.TextChoices):
        OPEN = "open"
        ACCEPTED = "accepted"
        SENT = "sent", "In a gold version"
        DISMISSED = "dismissed"

    split = models.ForeignKey(Split, models.CASCADE, related_name="proposals")
    item_id = models.TextField()
    by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    #: Where it comes from, in words.
    origin = models.TextField()
    #: Names the judgment or report behind it, so that a changed one replaces it.
    source_key = models.CharField(max_length=200)
    comment = models.TextField(blank=True)
    #: In place of the accepted answers.
    answers = models.JSONField(null=True)
    added_answer = models.TextField(blank=True)
    fields = models.JSONField(default=dict)
    status = models.CharField(max_length=9, choices=Status, default=Status.OPEN)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["split", "source_key"], name="unique_proposal")]

    def __str__(self) -> str:
        return f"{self.origin}, on item {self.item_id}"

    @property
    def edit(self) -> Edit:
        added = [self.added_answer] if self.added_answer else []
        return Edit(answers=self.answers, also_accept=added, fields=self.fields)

    @property
    def proposed_answers(self) -> list[str]:
        return [*(self.answers or ()), *self.edit.also_accept]

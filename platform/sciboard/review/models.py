from django.db import models
from django.utils import timezone

from sciboard.accounts.models import User
from sciboard.competitions.models import Split


class Proposal(models.Model):
    """A doubt about one item's gold, with or without a correction. Its words never change."""

    split = models.ForeignKey(Split, models.CASCADE, related_name="proposals")
    item_id = models.TextField()
    by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    #: Where it comes from, in words.
    origin = models.TextField()
    #: Names the judgment or report behind it, so that a changed one withdraws it.
    source_key = models.CharField(max_length=200)
    comment = models.TextField(blank=True)
    #: In place of the accepted answers.
    answers = models.JSONField(null=True)
    added_answer = models.TextField(blank=True)
    fields = models.JSONField(default=dict)
    #: The item should go.
    drops_item = models.BooleanField(default=False)
    #: The item is new, and `fields` has all of it.
    adds_item = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)
    #: When its author changed it or took it back. It then stays only as long as it has a decision.
    withdrawn_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(
                fields=["split", "source_key"], condition=models.Q(withdrawn_at=None), name="unique_proposal"
            )
        ]

    def __str__(self) -> str:
        return f"{self.origin}, on item {self.item_id}"

    @property
    def key(self) -> str:
        """Names it in a form. A suggestion has no row yet."""
        return str(self.pk or self.source_key)

    @property
    def proposed_answers(self) -> list[str]:
        return list(dict.fromkeys(filter(None, [*(self.answers or ()), self.added_answer])))

    @property
    def keeps_gold(self) -> bool:
        return bool(self.added_answer) and not self.answers


class Decision(models.Model):
    """What an organizer made of one proposal. Deciding again replaces the row, and reopening deletes it."""

    proposal = models.OneToOneField(Proposal, models.CASCADE, related_name="decision")
    is_accepted = models.BooleanField()
    #: As the organizer worded them. Empty where only the proposal's fields are accepted.
    answers = models.JSONField(default=list)
    #: Whether they are alternatives to the gold, and do not take its place.
    keeps_gold = models.BooleanField(default=False)
    #: What it was made on: the item's answers, and those of its fields that the proposal changes or drops.
    old_answers = models.JSONField(default=list)
    old_fields = models.JSONField(default=dict)
    #: Whether the organizer knew that the proposal was withdrawn.
    despite_withdrawal = models.BooleanField(default=False)
    by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"{'Accepted' if self.is_accepted else 'Dismissed'}: {self.proposal}"

from django.db import models

from sciboard.accounts.models import User
from sciboard.competitions.models import GoldVersion


class Episode(models.Model):
    """One agent's one try at one item."""

    session_id = models.CharField(max_length=100)
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    #: A correction that is published meanwhile does not change a running episode.
    gold = models.ForeignKey(GoldVersion, models.CASCADE, related_name="+")
    position = models.PositiveIntegerField()
    expires_at = models.DateTimeField(db_index=True)
    #: Of the call that ended it, so that a repeat of that call can be told from a second attempt.
    call_sha256 = models.CharField(max_length=64, blank=True)
    reward = models.FloatField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "session_id"], name="unique_episode")]

    def __str__(self) -> str:
        return self.session_id

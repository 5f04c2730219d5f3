from django.db import models

from sciboard.competitions.models import Split
from sciboard.jobs.models import Job


class StoredReply(models.Model):
    """A line of a journal that every machine can read. It may quote gold, and no page shows it."""

    split = models.ForeignKey(Split, models.CASCADE, related_name="+")
    #: Set where it serves one job, and goes with that.
    job = models.ForeignKey(Job, models.CASCADE, null=True, related_name="+")
    #: Of the journal's settings and the request.
    sha256 = models.CharField(max_length=64, unique=True)
    #: A `Reply` as JSON in ASCII, since a model can write characters that a database refuses.
    reply = models.TextField()

    def __str__(self) -> str:
        return f"Reply {self.pk}"

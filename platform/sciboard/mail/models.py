from django.db import models

from sciboard.jobs.models import Job


class Message(models.Model):
    """Plain text to one address. It is deleted once it is sent, as it may hold a secret link."""

    job = models.ForeignKey(Job, models.CASCADE, related_name="messages")
    to = models.TextField()
    subject = models.TextField()
    body = models.TextField()
    reply_to = models.TextField(blank=True)
    #: Why the last attempt did not reach them, in words.
    problem = models.TextField(blank=True)
    #: For good, so that only somebody's Retry tries it again.
    is_refused = models.BooleanField(default=False)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"Message to {self.to}"

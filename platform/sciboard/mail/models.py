from django.db import models

from sciboard.accounts.models import User
from sciboard.jobs.models import Job


class Message(models.Model):
    """Plain text to one address. It is deleted once it is sent, as it may hold a secret link."""

    job = models.ForeignKey(Job, models.CASCADE, related_name="messages")
    to = models.TextField()
    subject = models.TextField()
    body = models.TextField()
    reply_to = models.TextField(blank=True)
    unsubscribe_url = models.TextField(blank=True, db_default="", default="")
    #: Why the last attempt did not reach them, in words.
    problem = models.TextField(blank=True)
    #: For good, so that only somebody's Retry tries it again.
    is_refused = models.BooleanField(default=False)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"Message to {self.to}"


class Topic(models.TextChoices):
    """A label completes “Mail me when”."""

    ANNOUNCEMENT = "announcement", "Organizers post an announcement"
    RUN_FAILED = "run_failed", "A run of the team fails"
    TEAM_APPROVED = "team_approved", "The team is approved"
    RESULTS_REVEALED = "results_revealed", "Results are revealed"
    SCORE_CORRECTED = "score_corrected", "A correction moves the team’s score"
    TEAM_WAITING = "team_waiting", "A team waits for approval (for organizers)"
    JOB_FAILED = "job_failed", "A job fails (for organizers)"


class OptOut(models.Model):
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    topic = models.CharField(max_length=20, choices=Topic)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["topic", "user"], name="unique_opt_out")]

    def __str__(self) -> str:
        return f"{self.user} wants no {self.topic}"


class Mark(models.Model):
    """A note that something was told, or is yet to be. It holds ids and times, and nobody's text."""

    kind = models.CharField(max_length=20)
    name = models.CharField(max_length=200)
    expires_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["kind", "name"], name="unique_mail_mark")]

    def __str__(self) -> str:
        return f"{self.kind}: {self.name}"

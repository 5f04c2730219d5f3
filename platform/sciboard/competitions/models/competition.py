import uuid

from django.db import models
from django.urls import reverse
from django.utils import timezone

from sciboard.accounts.models import User


class Competition(models.Model):
    class Visibility(models.TextChoices):
        DRAFT = "draft", "Draft: only organizers see it"
        UNLISTED = "unlisted", "Unlisted: anyone with the link sees it"
        LISTED = "listed", "Listed on the home page"

    class Registration(models.TextChoices):
        OPEN = "open", "Open to anyone"
        APPROVED = "approved", "An organizer approves each team"
        ALLOW_LIST = "allow_list", "Only listed addresses and domains"

    slug = models.SlugField(unique=True)
    title = models.CharField(max_length=200)
    summary = models.CharField(
        max_length=400, blank=True, help_text="What the task is, in a sentence or two."
    )
    description = models.TextField(blank=True, help_text="The front page, in Markdown.")
    terms = models.TextField(blank=True, help_text="What every member of a team accepts, in Markdown.")
    visibility = models.CharField(max_length=10, choices=Visibility, default=Visibility.DRAFT)
    registration = models.CharField(max_length=10, choices=Registration, default=Registration.OPEN)
    allow_list = models.TextField(blank=True, help_text="One address or domain on each line.")
    organizers = models.ManyToManyField(User, related_name="organized", blank=True)
    is_sample = models.BooleanField(default=False, help_text="Its data and teams are made up.")
    #: Replaced along with every change that a leaderboard could show, which makes it the cache key.
    revision = models.UUIDField(default=uuid.uuid4, editable=False)
    #: Replaced when an upload joins the queue or fails in it, which changes no row of a board.
    queue_revision = models.UUIDField(default=uuid.uuid4, editable=False)
    created_at = models.DateTimeField(default=timezone.now, editable=False)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("competition", args=[self.slug])

    @property
    def is_draft(self) -> bool:
        return self.visibility == self.Visibility.DRAFT


class AuditEntry(models.Model):
    competition = models.ForeignKey(Competition, models.CASCADE, related_name="audit_log")
    #: Empty for the command line, the site itself and deleted accounts.
    actor = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    at = models.DateTimeField(default=timezone.now)
    action = models.TextField()
    #: The old and the new value of each field that changed.
    changes = models.JSONField(default=dict)

    class Meta:
        ordering = ["-pk"]
        verbose_name_plural = "audit entries"

    def __str__(self) -> str:
        return self.action

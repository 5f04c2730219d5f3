import uuid
from typing import TYPE_CHECKING

from django.core.validators import MaxLengthValidator, RegexValidator, URLValidator
from django.db import models
from django.urls import reverse
from django.utils import timezone

from sciboard.accounts.models import User

if TYPE_CHECKING:
    from sciboard.competitions.models.pages import Picture

_COLOUR = RegexValidator(r"\A#[0-9a-fA-F]{6}\Z", "Write it like #1f5799.")
_BIBTEX = RegexValidator(r"@\w+\s*[{(]", "A BibTeX entry starts like @inproceedings{key,")
_SHORT = MaxLengthValidator(4000)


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
    venue = models.CharField(max_length=200, blank=True, db_default="", default="")
    #: The organizers as the overview credits them, who need no account.
    committee = models.TextField(
        blank=True,
        db_default="",
        default="",
        validators=[_SHORT],
        help_text="Name, affiliation on each line.",
    )
    contact = models.EmailField(blank=True, db_default="", default="")
    forum_url = models.CharField(
        max_length=400, blank=True, db_default="", default="", validators=[URLValidator(["http", "https"])]
    )
    bibtex = models.TextField(blank=True, db_default="", default="", validators=[_SHORT, _BIBTEX])
    accent = models.CharField(max_length=7, blank=True, db_default="", default="", validators=[_COLOUR])
    #: The names of two of its pictures.
    logo = models.CharField(max_length=80, db_default="", default="", editable=False)
    banner = models.CharField(max_length=80, db_default="", default="", editable=False)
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

    @property
    def committee_members(self) -> list[tuple[str, str]]:
        """Each name, with its affiliation."""
        lines = (line.partition(",") for line in self.committee.splitlines() if line.strip())
        return [(name.strip(), affiliation.strip()) for name, _, affiliation in lines]

    @property
    def pictures_url(self) -> str:
        return f"{self.get_absolute_url()}pictures/"

    @property
    def logo_url(self) -> str:
        return self.logo and self.pictures_url + self.logo

    @property
    def banner_url(self) -> str:
        return self.banner and self.pictures_url + self.banner

    @property
    def page_pictures(self) -> "models.QuerySet[Picture]":
        return self.pictures.exclude(name__in=[self.logo, self.banner])


class RevisionStep(models.Model):
    """Says that two consecutive revisions differ only in one team's runs. Without it, anything may differ."""

    competition = models.ForeignKey(Competition, models.CASCADE, related_name="+")
    before = models.UUIDField()
    after = models.UUIDField()
    team_id = models.BigIntegerField()

    def __str__(self) -> str:
        return f"Change to the runs of team {self.team_id}"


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

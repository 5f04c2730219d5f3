from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.urls import reverse
from django.utils import timezone

from sciboard.competitions.models.competition import Competition
from sciboard.competitions.models.data import Split
from scoring import Benchmark, Metric
from scoring.means import with_means


class Part(models.TextChoices):
    """The items of a split over which a score is taken."""

    ALL = "all", "all items"
    PUBLIC = "public", "the public part"
    PRIVATE = "private", "the private part"


class Phase(models.Model):
    class Feedback(models.TextChoices):
        PUBLIC = "public", "Live and public"
        OWN = "own", "Each team sees its own scores"
        BLIND = "blind", "Blind: teams learn only that a file is valid"

    class Selection(models.TextChoices):
        BEST = "best", "The team's best run"
        LATEST = "latest", "The team's latest run"
        PRIMARY = "primary", "The run that the team picks"

    competition = models.ForeignKey(Competition, models.CASCADE, related_name="phases")
    split = models.ForeignKey(Split, models.RESTRICT, related_name="phases")
    slug = models.SlugField()
    title = models.CharField(max_length=200)
    is_archived = models.BooleanField(default=False, help_text="Published results, with no uploads.")

    opens_at = models.DateTimeField(null=True, blank=True)
    closes_at = models.DateTimeField(null=True, blank=True)
    time_zone = models.CharField(
        max_length=64, default="UTC", help_text="A quota day starts at midnight here."
    )
    daily_quota = models.PositiveIntegerField(null=True, blank=True)
    total_quota = models.PositiveIntegerField(null=True, blank=True)
    allows_partial = models.BooleanField(default=False, help_text="Missing items count as wrong.")
    #: The name of the endpoint whose model extracts the answers of whole responses. Empty for the rules.
    extraction_endpoint = models.CharField(max_length=50, blank=True, db_default="", default="")

    feedback = models.CharField(max_length=10, choices=Feedback, default=Feedback.PUBLIC)
    #: From then on, the board is public and the private part decides.
    reveal_at = models.DateTimeField(null=True, blank=True)
    selection = models.CharField(max_length=10, choices=Selection, default=Selection.BEST)
    public_percent = models.PositiveSmallIntegerField(
        null=True, blank=True, validators=[MinValueValidator(1), MaxValueValidator(99)]
    )
    #: A metric's name, or a mean's, such as `mean(accuracy by language)`.
    ranking_metric = models.CharField(max_length=1000)
    #: The breakdowns that teams and visitors see while the gold is hidden.
    shown_breakdowns = models.JSONField(default=list, blank=True)

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["competition", "slug"], name="unique_phase")]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("board", args=[self.competition.slug, self.slug])

    @property
    def benchmark(self) -> Benchmark:
        """With `judged_accuracy` while the boards' version has verdicts, and with the mean that ranks."""
        track = self.split.track
        own = track.judged_benchmark if self.split.verdicts_digest else track.benchmark
        return with_means(own, [self.ranking_metric])

    @property
    def ranking(self) -> Metric:
        return self.benchmark.metric_named(self.ranking_metric)

    @property
    def ranking_label(self) -> str:
        return self.ranking.label

    @property
    def is_revealed(self) -> bool:
        return self.reveal_at is not None and self.reveal_at <= timezone.now()

    @property
    def withholds_scores(self) -> bool:
        """Whether its settings keep anything back until a reveal."""
        return not self.is_archived and (self.feedback != self.Feedback.PUBLIC or bool(self.public_percent))

    @property
    def is_hiding(self) -> bool:
        return self.withholds_scores and not self.is_revealed

    @property
    def parts(self) -> tuple[Part, ...]:
        """What each evaluation is summarized over. The first chooses a team's best run."""
        return (Part.PUBLIC, Part.PRIVATE) if self.public_percent else (Part.ALL,)

    @property
    def state(self) -> str:
        now = timezone.now()
        if self.is_archived:
            return "archived"
        if self.opens_at and now < self.opens_at:
            return "upcoming"
        return "closed" if self.closes_at and now > self.closes_at else "open"

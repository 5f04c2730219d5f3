import secrets
from functools import cached_property

from django.db import models
from django.utils import timezone

from sciboard.accounts.models import User
from sciboard.competitions.models.competition import Competition
from scoring import Benchmark, get_benchmark
from scoring.verdicts import signature_with, with_judged_accuracy


def random_key() -> str:
    return secrets.token_hex(16)


class Track(models.Model):
    competition = models.ForeignKey(Competition, models.CASCADE, related_name="tracks")
    slug = models.SlugField()
    benchmark_name = models.CharField(max_length=100)
    benchmark_options = models.JSONField(default=dict, blank=True)

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["competition", "slug"], name="unique_track")]

    def __str__(self) -> str:
        return self.slug

    @cached_property
    def benchmark(self) -> Benchmark:
        return get_benchmark(self.benchmark_name, self.benchmark_options)

    @cached_property
    def judged_benchmark(self) -> Benchmark:
        return with_judged_accuracy(self.benchmark)


class Split(models.Model):
    track = models.ForeignKey(Track, models.CASCADE, related_name="splits")
    name = models.SlugField()
    #: Boards show the evaluations of this version and this signature alone. An archived split has none.
    gold = models.ForeignKey("GoldVersion", models.RESTRICT, null=True, related_name="+", editable=False)
    signature = models.TextField(editable=False)
    #: That of `gold`, here too so that knowing a board's metrics takes no query.
    verdicts_digest = models.CharField(max_length=64, blank=True, editable=False)
    #: A correction that is being scored, and that only organizers see.
    pending_gold = models.ForeignKey(
        "GoldVersion", models.RESTRICT, null=True, related_name="+", editable=False
    )
    #: The split that this is a part of. Whatever counts a track's items leaves out those with `parts`.
    split_from = models.ForeignKey("self", models.SET_NULL, null=True, related_name="parts", editable=False)
    gold_is_public = models.BooleanField(default=False)
    gives_optional_inputs = models.BooleanField(default=False)
    #: Secret. It shuffles the items and draws the public part.
    seed = models.CharField(max_length=32, default=random_key, editable=False)
    #: Secret where the gold was hidden, as known resamples would tell of its answers. Else the ids give it.
    bootstrap_seed = models.BigIntegerField(null=True, editable=False)

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["track", "name"], name="unique_split")]

    def __str__(self) -> str:
        return self.name

    @property
    def benchmark(self) -> Benchmark:
        return self.track.benchmark

    @property
    def shown_signature(self) -> str:
        """The boards': the grader's, and the version of the verdicts."""
        return self.gold.named_in(self.signature) if self.verdicts_digest and self.gold else self.signature

    def benchmark_on(self, version: "GoldVersion") -> Benchmark:
        """With all the metrics that runs have on that version."""
        return self.track.judged_benchmark if version.verdicts_digest else self.benchmark


class _GoldVersions(models.Manager["GoldVersion"]):
    def get_queryset(self) -> models.QuerySet["GoldVersion"]:
        return super().get_queryset().filter(is_discarded=False)


class GoldVersion(models.Model):
    """Immutable: a correction, or other verdicts, make the next one. A split's versions may share files."""

    split = models.ForeignKey(Split, models.CASCADE, related_name="gold_versions")
    number = models.PositiveIntegerField()
    items_file = models.CharField(max_length=100)
    item_count = models.PositiveIntegerField()
    #: Of the items as read, whatever file they came in.
    sha256 = models.CharField(max_length=64)
    #: What the pool of verdicts decided when it was last fixed. A correction carries it on.
    verdicts_file = models.CharField(max_length=100, blank=True)
    #: Of those that are valid on these items. Empty if there are none.
    verdicts_digest = models.CharField(max_length=64, blank=True)
    note = models.TextField(blank=True)
    warnings = models.JSONField(default=list)
    #: The signature under which its preparation was last queued.
    prepared_for = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    #: A correction that was never published, while its evaluations are being deleted.
    is_discarded = models.BooleanField(default=False)

    objects = _GoldVersions()

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(
                fields=["split", "number"], condition=models.Q(is_discarded=False), name="unique_gold_version"
            )
        ]

    def __str__(self) -> str:
        return f"{self.split}, version {self.number}"

    def named_in(self, signature: str) -> str:
        """By its number: the digest of a few verdicts could be guessed, and would reveal hidden gold."""
        return signature_with(signature, self.verdicts_digest and f"v{self.number}")


class Image(models.Model):
    split = models.ForeignKey(Split, models.CASCADE, related_name="images")
    #: As the gold names it, which can give the answer away.
    name = models.TextField()
    #: The name used in addresses, and in downloads while gold is hidden.
    alias = models.CharField(max_length=40, unique=True)
    file = models.CharField(max_length=100)
    content_type = models.CharField(max_length=20)
    width = models.PositiveIntegerField()
    height = models.PositiveIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["split", "name"], name="unique_image")]

    def __str__(self) -> str:
        return self.name


class GoldViewing(models.Model):
    """Somebody was shown answers of a split, in a study for instance."""

    split = models.ForeignKey(Split, models.CASCADE, related_name="+")
    user = models.ForeignKey(User, models.CASCADE, related_name="gold_viewings")
    was_hidden = models.BooleanField()

    def __str__(self) -> str:
        return f"{self.user} saw gold of {self.split}"

import uuid
from datetime import timedelta

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from sciboard.accounts.models import User


class Lane(models.TextChoices):
    """Each has its own workers, so that cheap scoring never waits behind BERTScore or an import."""

    QUICK = "quick", "Quick scoring"
    MODEL = "model", "BERTScore"
    GENERAL = "general", "Imports, downloads and mail"
    ENDPOINT = "endpoint", "Requests to models"


def lanes_in_use() -> list[str]:
    """A site without endpoints starts no workers for them."""
    return [lane for lane in Lane.values if lane != Lane.ENDPOINT or settings.ENDPOINTS]


class Priority(models.IntegerChoices):
    #: Short, and somebody is waiting for it.
    HIGH = 0
    NORMAL = 1
    #: A backlog, such as rescoring.
    LOW = 2
    #: It only saves time later.
    IDLE = 3


class JobQuerySet(models.QuerySet["Job"]):
    def unfinished(self) -> "JobQuerySet":
        return self.filter(state__in=Job.UNFINISHED)

    def finished(self) -> "JobQuerySet":
        return self.exclude(state__in=Job.UNFINISHED)

    def running(self) -> "JobQuerySet":
        """Those that a worker holds."""
        return self.filter(state=Job.State.RUNNING, lease_until__isnull=False)

    def divided(self) -> "JobQuerySet":
        """Those that have left their work to parts, and wait for them."""
        return self.filter(state=Job.State.RUNNING, lease_until=None)

    def in_line(self, lane: str) -> "JobQuerySet":
        """Those that a worker may start now, in the order in which they are started."""
        queued = self.filter(state=Job.State.QUEUED, lane=lane).exclude(not_before__gt=timezone.now())
        if lane in (Lane.GENERAL, Lane.ENDPOINT):
            long_one = Job.objects.running().filter(is_long=True, lane=lane)
            queued = queued.filter(models.Q(is_long=False) | ~models.Exists(long_one))
        return queued.order_by("priority", "turn", "pk")


class Job(models.Model):
    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"

    UNFINISHED = (State.QUEUED, State.RUNNING)

    #: Names it in addresses.
    key = models.UUIDField(default=uuid.uuid4, unique=True)
    kind = models.CharField(max_length=40, db_index=True)
    arguments = models.JSONField(default=dict)
    #: Stored files that it reads. They are deleted when it is done, or with it.
    input_files = models.JSONField(default=list)
    #: Set where the same work must not be queued twice.
    identity = models.CharField(max_length=200, null=True, unique=True)  # noqa: DJ001  # Nulls may repeat.
    title = models.CharField(max_length=200)
    owner = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    #: What it belongs to, such as `competition:7`, which decides who sees it. Empty for its owner alone.
    scope = models.CharField(max_length=40, blank=True, db_index=True)
    #: The job that it is a part of. A part is deleted when that one ends.
    whole = models.ForeignKey("self", models.CASCADE, null=True, related_name="parts")

    lane = models.CharField(max_length=10, choices=Lane)
    priority = models.PositiveSmallIntegerField(choices=Priority, default=Priority.NORMAL)
    #: Whose it is, where many from one sender must let the others pass.
    sender = models.CharField(max_length=40, blank=True, db_index=True)
    #: Its place in line. It never waits for this time to come.
    turn = models.DateTimeField(default=timezone.now)
    not_before = models.DateTimeField(null=True)
    #: It may take an hour. A lane runs one of these at a time, so that its other jobs can pass.
    is_long = models.BooleanField(default=False)

    state = models.CharField(max_length=10, choices=State, default=State.QUEUED)
    attempts = models.PositiveSmallIntegerField(default=0)
    lease = models.UUIDField(null=True)
    lease_until = models.DateTimeField(null=True)
    is_cancelling = models.BooleanField(default=False)
    step = models.CharField(max_length=200, blank=True)
    percent = models.PositiveSmallIntegerField(null=True)

    #: An `Outcome`. Before the job is done, what an attempt has achieved so far.
    result = models.JSONField(default=dict)
    #: Why the last attempt failed, in words for whoever asked for it.
    error = models.TextField(blank=True)
    #: The exception behind it, whose text can quote gold.
    cause = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    started_at = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)

    objects = JobQuerySet.as_manager()

    class Meta:
        indexes = [models.Index(fields=["state", "lane", "priority", "turn"], name="job_order")]

    def __str__(self) -> str:
        return f"Job {self.pk} ({self.kind})"

    def get_absolute_url(self) -> str:
        return reverse("job", args=[self.key])

    @property
    def is_unfinished(self) -> bool:
        return self.state in self.UNFINISHED


class PartData(models.Model):
    """A part's work and, once that is done, what it found. A whole's is what it had found by itself.

    It can hold gold, so it is apart from the job, which the admin pages show.
    """

    job = models.OneToOneField(Job, models.CASCADE, primary_key=True, related_name="+")
    data = models.BinaryField()

    def __str__(self) -> str:
        return f"Data of job {self.pk}"


class WorkerQuerySet(models.QuerySet["Worker"]):
    def alive(self) -> "WorkerQuerySet":
        return self.filter(seen_at__gte=timezone.now() - timedelta(seconds=settings.LEASE_SECONDS))


class Worker(models.Model):
    """The heartbeat of one worker process."""

    name = models.CharField(max_length=300, primary_key=True)
    lane = models.CharField(max_length=10, choices=Lane)
    seen_at = models.DateTimeField()
    is_busy = models.BooleanField(default=False)
    #: Why it starts no job, such as the model's download.
    delay = models.TextField(blank=True)
    percent = models.PositiveSmallIntegerField(null=True)

    objects = WorkerQuerySet.as_manager()

    class Meta:
        db_table = "submissions_worker"

    def __str__(self) -> str:
        return self.name

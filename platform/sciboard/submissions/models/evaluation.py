from datetime import timedelta

from django.conf import settings
from django.db import models
from django.utils import timezone

from sciboard.competitions.models import GoldVersion, Part
from sciboard.submissions.models.submission import Submission


class Lane(models.TextChoices):
    """Each lane has its own workers, so that cheap evaluations never wait behind BERTScore."""

    QUICK = "quick"
    MODEL = "model"


class Evaluation(models.Model):
    """One scoring of a submission against one gold version under one signature. It is also the job."""

    class Status(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        SCORED = "scored"
        FAILED = "failed"

    UNFINISHED = (Status.QUEUED, Status.RUNNING)

    submission = models.ForeignKey(Submission, models.CASCADE, related_name="evaluations")
    gold = models.ForeignKey(GoldVersion, models.CASCADE, related_name="evaluations")
    signature = models.TextField()
    status = models.CharField(max_length=7, choices=Status, default=Status.QUEUED)

    lane = models.CharField(max_length=5, choices=Lane)
    is_rescoring = models.BooleanField(default=False)
    #: Its place in line. It never waits for this time to come.
    turn = models.DateTimeField()
    attempts = models.PositiveSmallIntegerField(default=0)
    lease = models.UUIDField(null=True)
    lease_until = models.DateTimeField(null=True)
    step = models.CharField(max_length=200, blank=True)
    percent = models.PositiveSmallIntegerField(default=0)

    created_at = models.DateTimeField(default=timezone.now)
    started_at = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)
    #: For the team.
    error = models.TextField(blank=True)
    #: For organizers alone: an exception's text can quote gold.
    cause = models.TextField(blank=True)
    warnings = models.JSONField(default=list)
    method = models.CharField(max_length=200, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["submission", "gold", "signature"], name="unique_evaluation")
        ]
        indexes = [models.Index(fields=["status", "lane", "is_rescoring", "turn"], name="queue_order")]

    def __str__(self) -> str:
        return f"Evaluation {self.pk}"


class ItemResults(models.Model):
    """An evaluation's `scoring.ItemScores`, apart from it so that listing evaluations stays cheap."""

    evaluation = models.OneToOneField(
        Evaluation, models.CASCADE, primary_key=True, related_name="item_results"
    )
    data = models.BinaryField()

    def __str__(self) -> str:
        return f"Item results of evaluation {self.pk}"


class Score(models.Model):
    """An evaluation's figures over one part of the split. Only a scored evaluation has any."""

    evaluation = models.ForeignKey(Evaluation, models.CASCADE, related_name="scores")
    part = models.CharField(max_length=7, choices=Part)
    items = models.PositiveIntegerField()
    metrics = models.JSONField()
    #: The item count and value of each leaderboard column that shows one category of a breakdown.
    category_columns = models.JSONField()
    #: The 95% interval of each metric.
    intervals = models.JSONField(default=dict)
    # The large fields come last, where SQLite need not read past them.
    confusion = models.JSONField(null=True)
    #: A `scoring.statistics.Replicates`.
    replicates = models.BinaryField()
    breakdowns = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["evaluation", "part"], name="unique_score")]

    def __str__(self) -> str:
        return f"Evaluation {self.evaluation_id} on {self.get_part_display()}"


class WorkerQuerySet(models.QuerySet["Worker"]):
    def alive(self) -> "WorkerQuerySet":
        return self.filter(seen_at__gte=timezone.now() - timedelta(seconds=settings.LEASE_SECONDS))


class Worker(models.Model):
    """The heartbeat of one scoring process."""

    name = models.CharField(max_length=300, primary_key=True)
    lane = models.CharField(max_length=5, choices=Lane)
    seen_at = models.DateTimeField()
    #: Why it is not scoring, such as the model's download.
    delay = models.TextField(blank=True)
    percent = models.PositiveSmallIntegerField(null=True)

    objects = WorkerQuerySet.as_manager()

    def __str__(self) -> str:
        return self.name

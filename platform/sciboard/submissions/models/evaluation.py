from django.db import models

from sciboard.competitions.models import GoldVersion, Part
from sciboard.jobs.models import Job, JobQuerySet
from sciboard.submissions.models.submission import Submission


class EvaluationQuerySet(models.QuerySet["Evaluation"]):
    def unfinished(self) -> "EvaluationQuerySet":
        return self.filter(job__state__in=Job.UNFINISHED)

    def scored(self) -> "EvaluationQuerySet":
        return self.filter(job__state=Job.State.DONE)

    def failed(self) -> "EvaluationQuerySet":
        return self.filter(job__state=Job.State.FAILED)

    def jobs(self) -> JobQuerySet:
        return Job.objects.filter(pk__in=self.values("job"))


_Manager = models.Manager.from_queryset(EvaluationQuerySet)


class _WithJobs(_Manager["Evaluation"]):
    def get_queryset(self) -> EvaluationQuerySet:
        return EvaluationQuerySet(self.model, using=self._db).select_related("job")


class Evaluation(models.Model):
    """One scoring of a submission against one gold version under one signature."""

    submission = models.ForeignKey(Submission, models.CASCADE, related_name="evaluations")
    gold = models.ForeignKey(GoldVersion, models.CASCADE, related_name="evaluations")
    signature = models.TextField()
    job = models.OneToOneField(Job, models.CASCADE, related_name="evaluation")
    is_rescoring = models.BooleanField(default=False)
    warnings = models.JSONField(default=list)
    method = models.CharField(max_length=200, blank=True)
    #: By part: the number of `items`, and the `metrics` that need no model. Shown only until it is finished.
    early_scores = models.JSONField(null=True)
    #: By all the workers of the model's lane together.
    seconds_spent = models.FloatField(db_default=0, default=0)

    objects = _WithJobs()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["submission", "gold", "signature"], name="unique_evaluation")
        ]

    def __str__(self) -> str:
        return f"Evaluation {self.pk}"

    @property
    def shown_signature(self) -> str:
        """The grader's, and the version of the verdicts."""
        return self.gold.named_in(self.signature)

    @property
    def status(self) -> str:
        return "scored" if self.job.state == Job.State.DONE else self.job.state

    @property
    def error(self) -> str:
        """For the team. The job's own error is for organizers alone, as it can quote gold."""
        if self.job.state != Job.State.FAILED:
            return ""
        times = "once" if self.job.attempts == 1 else f"{self.job.attempts} times"
        if self.is_rescoring:
            cost = "It is off the leaderboard until they retry it"
        elif self.submission.charge == Submission.Charge.FREE:
            cost = "It costs no quota"
        else:
            cost = "It counts against the quota, as it showed early metrics. Their retry costs nothing more"
        return f"Scoring failed {times} on our side, and the organizers can see why. {cost}."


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
    #: How many items people, a model and the rules decided, if the version has verdicts.
    verdict_sources = models.JSONField(null=True)
    # The large fields come last, where SQLite need not read past them.
    confusion = models.JSONField(null=True)
    #: A `scoring.statistics.Replicates`.
    replicates = models.BinaryField()
    breakdowns = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["evaluation", "part"], name="unique_score")]

    def __str__(self) -> str:
        return f"Evaluation {self.evaluation_id} on {self.get_part_display()}"

"""What the API says of submissions."""

from collections.abc import Callable, Mapping
from dataclasses import asdict
from datetime import datetime
from typing import Literal

from django.db.models import prefetch_related_objects
from django.http import HttpRequest
from ninja import Field, Schema

from sciboard.api.paging import PageOut
from sciboard.competitions.ranking_metric import shown_figures
from sciboard.competitions.rules import can_view_gold
from sciboard.jobs.models import Job
from sciboard.jobs.queueing import Wait, wait_of
from sciboard.submissions.models import Submission
from sciboard.submissions.status import current_evaluation, early_score_shown_to, score_shown_to, status_of
from sciboard.submissions.time_left import seconds_left_of
from sciboard.submissions.waits import waits_of
from sciboard.web.addresses import absolute_url


class ProgressOut(Schema):
    place: int | None = Field(description="In the queue, from 1. Null once scoring has begun.")
    reason: str = Field(description="What holds the queue up, or the step that scoring is at.")
    percent: int | None


class SubmissionOut(Schema):
    id: int
    status: Literal["queued", "running", "scored", "failed", "withdrawn"]
    metrics: dict[str, float | None] | None
    early_metrics: dict[str, float | None] | None = Field(
        description="While it waits for a model: the `metrics` that need none, where the phase shows scores."
    )
    seconds_left: int | None = Field(description="An estimate of that wait. Null where it is unknown.")
    verdicts: dict[str, int] | None = Field(
        description="How many items `person`, `model` and `rules` decided, if you may see the gold."
    )
    warnings: list[str]
    error: str | None
    progress: ProgressOut | None
    competition: str
    phase: str
    number: int
    received_at: datetime
    sha256: str
    id_field: str
    prediction_field: str
    name: str
    description: str
    link: str
    facts: dict[str, str]
    is_primary: bool
    url: str


class UploadOut(SubmissionOut):
    is_repeat: bool = Field(description="Whether the file was the team's latest run already.")


class SubmissionsOut(PageOut):
    rows: list[SubmissionOut]


class QuotaOut(Schema):
    remaining: int | None = Field(description="Uploads that the quota allows now. Null means no limit.")
    left_today: int | None
    left_in_total: int | None
    extras_left: int
    resets_at: datetime
    closes_at: datetime | None = Field(description="The team's own deadline.")


class CheckOut(Schema):
    items: int
    predicted: int
    id_field: str
    prediction_field: str
    warnings: list[str]


def describe_submissions(request: HttpRequest, submissions: list[Submission]) -> list[dict[str, object]]:
    waits, left = waits_of(submissions), seconds_left_of(submissions)
    judged = [one.phase.split for one in submissions if one.phase.split.verdicts_digest]
    prefetch_related_objects(judged, "track__competition__organizers")
    return [_describe(request, one, waits.__getitem__, left) for one in submissions]


def describe_submission(request: HttpRequest, submission: Submission) -> dict[str, object]:
    return _describe(request, submission, wait_of, seconds_left_of([submission]))


def _describe(
    request: HttpRequest, submission: Submission, wait: Callable[[Job], Wait], seconds_left: Mapping[int, int]
) -> dict[str, object]:
    evaluation, status = current_evaluation(submission), status_of(submission)
    score = score_shown_to(request.user, submission) if status == "scored" else None
    early = early_score_shown_to(request.user, submission)
    sources = score.verdict_sources if score else None
    return {
        "id": submission.pk,
        "status": status,
        "metrics": shown_figures(submission.phase, score.metrics) if score else None,
        "early_metrics": {metric.name: value for metric, value in early.figures} if early else None,
        "seconds_left": seconds_left.get(submission.pk),
        "verdicts": sources if sources and can_view_gold(request.user, submission.phase.split) else None,
        "warnings": submission.warnings + (evaluation.warnings if evaluation else []),
        "error": evaluation.error if evaluation and status == "failed" else None,
        "progress": _progress(evaluation.job, wait) if evaluation and status in Job.UNFINISHED else None,
        "competition": submission.phase.competition.slug,
        "phase": submission.phase.slug,
        "number": submission.number,
        "received_at": submission.received_at,
        "sha256": submission.sha256,
        "id_field": submission.id_field,
        "prediction_field": submission.answer_field,
        "name": submission.name,
        "description": submission.description,
        "link": submission.link,
        "facts": submission.facts,
        "is_primary": submission.is_primary,
        "url": absolute_url(request, submission.get_absolute_url()),
    }


def _progress(job: Job, wait: Callable[[Job], Wait]) -> dict[str, object]:
    if job.state == Job.State.QUEUED:
        return asdict(wait(job))
    return {"place": None, "reason": job.step, "percent": job.percent or 0}

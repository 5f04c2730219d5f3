"""Judging a split's undecided answers from the panel: one job counts the requests, and another sends them."""

from django.db import transaction

from sciboard.accounts.models import User
from sciboard.chat.on_site import enqueue_asking, job_asker
from sciboard.competitions.changes import record_change
from sciboard.competitions.editing import lock
from sciboard.competitions.endpoints import endpoint_named
from sciboard.competitions.gold import current_gold, current_version
from sciboard.competitions.loading import SILENT_SECONDS, acting_organizer, split_of_job
from sciboard.competitions.models import Split
from sciboard.competitions.rules import competition_scope
from sciboard.errors import Declined
from sciboard.jobs.attempts import Attempt
from sciboard.jobs.kinds import Outcome, job_kind
from sciboard.jobs.models import Job, JobQuerySet
from sciboard.jobs.queueing import enqueue
from sciboard.judging.judge import judge_cases
from sciboard.verdicts.answers import undecided_cases
from sciboard.verdicts.pool import add_verdicts
from scoring.verdicts import Case


def jobs_on(split: Split) -> JobQuerySet:
    """Of both kinds, the newest first."""
    kinds = (count_requests.name, judge_answers.name)
    return Job.objects.filter(kind__in=kinds, arguments__split_id=split.pk).order_by("-pk")


def counted_requests(job: Job | None) -> int | None:
    """The number that it has found, if it is a finished count."""
    return job.result.get("count") if job else None


@transaction.atomic
def queue_count(*, split: Split, actor: User) -> Job:
    current_version(split)
    _check_none_under_way(split)
    title, scope = f"Counting the undecided answers of {split}", competition_scope(split.track.competition_id)
    return enqueue(count_requests.job(title, scope, split_id=split.pk), owner=actor)


@transaction.atomic
def queue_judging(*, split: Split, count_key: str, endpoint: str, actor: User) -> Job:
    """`count_key` names the count that the organizer has agreed to. No more answers than that are judged."""
    _check_none_under_way(split)
    count, named = jobs_on(split).first(), endpoint_named(endpoint)
    if not (count and str(count.key) == count_key and (most := counted_requests(count))):
        raise Declined("Nothing was sent, because the count that you saw is out of date. Look at it again.")
    competition = split.track.competition
    changes = {"endpoint": (None, named), "requests": (None, most)}
    record_change(
        competition, actor=actor, action=f"Sent the gold of {split} to a model as judge", changes=changes
    )
    job = judge_answers.job(
        f"Judging the answers of {split} with {named.model}",
        competition_scope(competition.pk),
        split_id=split.pk,
        endpoint=endpoint,
        most=most,
    )
    return enqueue_asking(job, owner=actor)


@job_kind("count_judge_requests")
def count_requests(attempt: Attempt, *, split_id: int) -> Outcome:
    count = len(_undecided(attempt, split_of_job(split_id)))
    return {"message": f"Undecided answers: {count:,}.", "count": count}


@job_kind("judge_answers")
def judge_answers(attempt: Attempt, *, split_id: int, endpoint: str, most: int) -> Outcome:
    """The verdicts join the pool together, at the end, so that a cancelled job leaves none."""
    split = split_of_job(split_id)
    actor = acting_organizer(attempt, split.track.competition)
    cases, warnings = _undecided(attempt, split), list[str]()
    if left := len(cases[most:]):
        warnings.append(f"Answers beyond the number that was counted, left undecided: {left:,}.")
    asker = job_asker(attempt, endpoint, split, warn=warnings.append, allows_failed=True)
    judged = judge_cases(split.benchmark, current_gold(split), cases[:most], asker)
    with transaction.atomic():
        outcome = attempt.finish({"message": str(judged), "warnings": warnings})
        add_verdicts(split, judged.verdicts)
        action = f"Added {len(judged.verdicts):,} verdicts by {asker.endpoint.model} to the pool of {split}"
        record_change(split.track.competition, actor=actor, action=action)
    return outcome


def _undecided(attempt: Attempt, split: Split) -> list[Case]:
    attempt.allow_silence(SILENT_SECONDS)
    attempt.progress("Reading the runs")
    return undecided_cases(split)


def _check_none_under_way(split: Split) -> None:
    lock(split.track.competition)
    if job := jobs_on(split).unfinished().first():
        raise Declined(f"“{job.title}” is under way. Wait for it, or cancel it.")

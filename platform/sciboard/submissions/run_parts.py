"""A wordy run's BERTScore, as parts of its scoring job. Their texts and scores go through the database."""

from collections.abc import Iterator
from contextlib import contextmanager

from sciboard.competitions.preparing import grading_context, load_grader
from sciboard.jobs import parts
from sciboard.jobs.attempts import Attempt, Divide, Interrupted, TryLater
from sciboard.jobs.kinds import Outcome, job_kind
from sciboard.jobs.models import Lane
from sciboard.submissions.models import Evaluation
from sciboard.submissions.time_left import counting_time
from scoring import Benchmark, GradingContext
from scoring.benchmarks import is_built_in
from scoring.metrics import bertscore
from scoring.metrics.bertscore.sharing import SharingContext, Wordy, rows_from_bytes, rows_to_bytes

_OTHER_GRADER_SECONDS = 60


def evaluation_of(job_id: int | None) -> Evaluation | None:
    """None if the run has been deleted."""
    related = Evaluation.objects.select_related("gold", "submission__phase__split__track")
    evaluation = related.filter(job=job_id).first()
    if evaluation and evaluation.signature != evaluation.submission.phase.benchmark.signature:
        # The sweeper replaces it, if it is this worker's grader that is the newer one.
        raise TryLater("It waits for a worker with the same version of the grader.", _OTHER_GRADER_SECONDS)
    return evaluation


@contextmanager
def sharing_if_wordy(attempt: Attempt, benchmark: Benchmark) -> Iterator[GradingContext]:
    """The context to grade with. A wordy run's grading is broken off, and begun again after its parts."""
    context = grading_context(attempt.progress)
    # A plugin may catch what breaks it off, or pay twice for what it does before.
    if not (benchmark.needs_bertscore and is_built_in(benchmark)):
        yield context
        return
    found = parts.found_for(attempt.job)
    try:
        yield SharingContext(**vars(context), found=rows_from_bytes(found) if found else None)
    except Wordy as wordy:
        work = []
        for pairs in wordy.parts:
            job = score_part.job("", "", needs_bertscore=True, bertscore_model=benchmark.bertscore_model)
            job.lane = Lane.MODEL
            work.append((job, rows_to_bytes(dict.fromkeys(pairs, ()))))
        raise Divide("BERTScore", work, rows_to_bytes(wordy.found)) from None


@job_kind("score_part", setup=load_grader, is_permanent=True)
def score_part(attempt: Attempt, *, needs_bertscore: bool, bertscore_model: str) -> Outcome:
    if (evaluation := evaluation_of(attempt.job.whole_id)) is None:
        raise Interrupted
    pairs = list(rows_from_bytes([parts.work_of(attempt.job)]))
    context, model = grading_context(attempt.progress), bertscore.model_named(bertscore_model)
    with counting_time(evaluation):
        columns = bertscore.bert_scores(pairs, context, model)
    rows = zip(*(columns[name].tolist() for name in bertscore.NAMES), strict=True)
    return parts.finish_part(attempt, rows_to_bytes(dict(zip(pairs, rows, strict=True))))

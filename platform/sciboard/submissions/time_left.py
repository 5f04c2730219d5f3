"""How long a run will still wait for its model.

It goes by the sizes of files and by the clock. A job's progress, and the work that is really left, would
tell how many answers equal the gold, since those need no model.
"""

import math
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from datetime import datetime
from typing import NamedTuple

from django.db import Error as DatabaseError
from django.db.models import Exists, F, OuterRef, Q
from django.utils import timezone

from sciboard.jobs.models import Job, Lane, Priority, Worker
from sciboard.submissions.models import Evaluation, Submission
from sciboard.submissions.status import current_evaluation
from scoring import Predictions

#: What any run costs besides its text, in bytes of text.
_OVERHEAD = 1_000
#: From about this size, a run is scored in parts that workers share and that shorter runs pass.
_WORDY = 32_000
_RUNS_MEASURED = 30
#: Until a run has been measured: about what BERTScore takes on two cores.
_USUAL_SECONDS_PER_BYTE = 0.0005


class _Run(NamedTuple):
    place: tuple[int, datetime, int]
    has_started: bool
    is_wordy: bool
    #: A worker's seconds: what its size lets one expect, and what it has had.
    expected: float
    spent: float

    @property
    def left(self) -> float:
        return max(0.0, self.expected - self.spent)


def text_size(predictions: Predictions) -> int:
    distinct = {text for repeats in predictions.answers.values() for text in repeats}
    return sum(len(text.encode(errors="replace")) for text in distinct)


@contextmanager
def counting_time(evaluation: Evaluation) -> Iterator[None]:
    """Around any work on its scoring. The figure is not worth failing for."""
    started = time.monotonic()
    try:
        yield
    finally:
        if evaluation.job.lane == Lane.MODEL:
            spent = F("seconds_spent") + (time.monotonic() - started)
            with suppress(DatabaseError):
                Evaluation.objects.filter(pk=evaluation.pk).update(seconds_spent=spent)


def seconds_left_of(submissions: Iterable[Submission]) -> dict[int, int]:
    """By id, for those of which it is known. In three queries at most."""
    waiting = [
        one
        for one in map(current_evaluation, submissions)
        if one and one.job.is_unfinished and one.job.lane == Lane.MODEL and not one.is_rescoring
    ]
    if not waiting or not (workers := Worker.objects.alive().filter(lane=Lane.MODEL, delay="").count()):
        return {}
    line = _line(_seconds_per_byte())
    estimates = {one.submission_id: _estimate(one.pk, line, workers) for one in waiting}
    return {pk: _rounded_up(seconds) for pk, seconds in estimates.items() if seconds is not None}


def in_words(seconds: int | None) -> str:
    if seconds is None:
        return ""
    unit, length = ("seconds", 1) if seconds < 120 else ("minutes", 60) if seconds < 7200 else ("hours", 3600)
    return f"about {math.ceil(seconds / length)} {unit}"


def _seconds_per_byte() -> dict[str, float]:
    """By signature, over the latest runs. A copy of another's answers takes no time, and is left out."""
    earlier_twins = Submission.objects.filter(
        answers_sha256=OuterRef("submission__answers_sha256"), pk__lt=OuterRef("submission")
    )
    measured = Evaluation.objects.filter(
        ~Exists(earlier_twins),
        seconds_spent__gt=0,
        is_rescoring=False,
        item_results__isnull=False,
        submission__text_size__isnull=False,
    )
    seconds, sizes = defaultdict[str, float](float), defaultdict[str, int](int)
    latest = measured.order_by("-pk").values_list("signature", "seconds_spent", "submission__text_size")
    for signature, spent, size in latest[:_RUNS_MEASURED]:
        seconds[signature] += spent
        sizes[signature] += (size or 0) + _OVERHEAD
    # Rounded, or the estimate for a large file would tell to the millisecond how long a small one took.
    return {signature: float(f"{seconds[signature] / size:.2g}") for signature, size in sizes.items()}


def _line(rates: Mapping[str, float]) -> dict[int, _Run]:
    """The lane's first scorings, by evaluation. A rescoring is short, and gives way to them."""
    now, line = timezone.now(), {}
    jobs = Job.objects.unfinished().filter(
        Q(not_before=None) | Q(not_before__lte=now),
        lane=Lane.MODEL,
        priority__lte=Priority.NORMAL,
        evaluation__isnull=False,
    )
    rows = jobs.annotate(
        signature=F("evaluation__signature"),
        spent=F("evaluation__seconds_spent"),
        size=F("evaluation__submission__text_size"),
    ).values_list(
        *(
            "pk",
            "priority",
            "turn",
            "state",
            "lease",
            "started_at",
            "evaluation",
            "signature",
            "spent",
            "size",
        ),
        named=True,
    )
    for row in rows:
        is_known, rate = row.size is not None, rates.get(row.signature, _USUAL_SECONDS_PER_BYTE)
        line[row.evaluation] = _Run(
            place=(row.priority, row.turn, row.pk),
            has_started=row.state == Job.State.RUNNING,
            is_wordy=is_known and row.size > _WORDY,
            expected=rate * (row.size + _OVERHEAD) if is_known else math.inf,
            spent=row.spent + ((now - row.started_at).total_seconds() if row.lease else 0),
        )
    return line


def _estimate(evaluation_id: int, line: Mapping[int, _Run], workers: int) -> float | None:
    """None if it is overdue, or if the size of it or of a run in its way is not known."""
    own = line.get(evaluation_id)
    if own is None or own.spent > 1.25 * own.expected + 5:
        return None
    others = [one for one in line.values() if one is not own]
    if own.is_wordy:
        # It takes turns with other wordy runs, and lets all the rest pass.
        beside = sum(min(one.left, own.left) if one.is_wordy else one.left for one in others)
        seconds = (own.left + beside) / workers
    else:
        ahead = [
            one.left for one in others if not one.is_wordy and (one.has_started or one.place < own.place)
        ]
        has_worker = own.has_started or len(ahead) < workers
        seconds = own.left + (0 if has_worker else sum(ahead) / workers)
    return seconds if math.isfinite(seconds) else None


def _rounded_up(seconds: float) -> int:
    step = 5 if seconds < 60 else 30
    return max(1, math.ceil(seconds / step)) * step

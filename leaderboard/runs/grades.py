"""What the grader made of each of a run's answers. Only for viewers who may see the gold."""

from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from leaderboard.runs.lookup import ShownRun
from sciboard.competitions.gold import current_gold, gold_key
from sciboard.submissions.packed import PackedMapping
from sciboard.submissions.stored import load_item_scores, load_predictions
from sciboard.web.caching import MEGABYTE, cached_by
from scoring.item_scores import Floats
from scoring.verdicts import correctness_in


@dataclass(frozen=True)
class Grades:
    """The arrays are in the order of the gold's items."""

    correctness: Floats
    #: The primary metric, where an item can be partly right.
    primary: Floats | None
    #: False for an item outside the run's sample.
    was_asked: NDArray[np.bool_]
    #: By item id, if the grader takes answers out of the texts.
    extracted: PackedMapping | None

    @property
    def nbytes(self) -> int:
        parts = (self.correctness, self.primary, self.was_asked, self.extracted)
        return sum(part.nbytes for part in parts if part is not None)


def run_key(run: ShownRun) -> Hashable:
    """For caches. A score is replaced, never changed."""
    return run.score.pk, gold_key(run.submission.phase.split)


@cached_by(run_key, 64 * MEGABYTE, lambda grades: grades.nbytes)
def grades_of(run: ShownRun) -> Grades:
    """The run is on the split's current gold."""
    phase, scores = run.submission.phase, load_item_scores(run.score.evaluation)
    benchmark, ids = phase.benchmark, current_gold(phase.split).ids
    primary = None if benchmark.as_percent else scores.columns.get(benchmark.primary)
    was_asked = np.ones(len(ids), dtype=bool)
    if run.is_sample:
        answers = load_predictions(run.submission).answers
        was_asked[:] = [item_id in answers for item_id in ids]
    # Copies, as a column would keep all the others in memory.
    return Grades(
        correctness=correctness_in(scores, benchmark).copy(),
        primary=None if primary is None else primary.copy(),
        was_asked=was_asked,
        extracted=PackedMapping(dict(zip(ids, scores.extracted, strict=True))) if scores.extracted else None,
    )

"""Answers whose score in the ranking metric belies whether they are right. Only where gold is visible."""

from dataclasses import dataclass

import numpy as np

from leaderboard.ranking_comparison import accuracy_beside_ranking
from leaderboard.runs.answers import AnsweredItem, answered_items
from leaderboard.runs.grades import grades_of, run_key
from leaderboard.runs.lookup import ShownRun
from sciboard.competitions.models import Part, Phase
from sciboard.competitions.parts import Positions, current_positions_in
from sciboard.submissions.stored import load_item_scores
from sciboard.web.caching import MEGABYTE, cached_by
from scoring.item_scores import Floats
from scoring.verdicts import rules_metric

#: An item's score is high from here on.
HIGH_SCORE = 0.5
UNDERRATED, OVERRATED = "underrated", "overrated"
KINDS = {UNDERRATED: "Right, but scored low", OVERRATED: "Wrong, but scored high"}
_EXAMPLES = 10


@dataclass(frozen=True)
class Misjudged:
    """The answers of one kind, the most extreme first."""

    positions: Positions
    scores: Floats


@dataclass(frozen=True)
class Examples:
    label: str
    count: int
    #: The first few, each with its score.
    rows: list[tuple[AnsweredItem, float]]


def ranking_statistic(phase: Phase) -> str | None:
    """An item's own score in the ranking metric. None without one, or without an accuracy to differ from."""
    benchmark, name = phase.benchmark, phase.ranking_metric
    if not accuracy_beside_ranking(phase) or not phase.ranking.higher_is_better:
        return None
    if name == rules_metric(benchmark):
        return benchmark.correctness
    return name if name in benchmark.item_metrics else None


@cached_by(
    lambda run, statistic: (run_key(run), statistic),
    8 * MEGABYTE,
    lambda found: 1000 + sum(one.positions.nbytes + one.scores.nbytes for one in found.values()),
)
def misjudged(run: ShownRun, statistic: str) -> dict[str, Misjudged]:
    """By kind, among the items behind its score. The run is on the split's current gold."""
    grades, scores = grades_of(run), load_item_scores(run.score.evaluation).columns[statistic]
    part = current_positions_in(Part(run.score.part), run.submission.phase)
    part = part[grades.was_asked[part]]
    low = part[(grades.correctness[part] == 1) & (scores[part] < HIGH_SCORE)]
    high = part[(grades.correctness[part] == 0) & (scores[part] >= HIGH_SCORE)]
    low, high = low[np.argsort(scores[low], kind="stable")], high[np.argsort(-scores[high], kind="stable")]
    return {UNDERRATED: Misjudged(low, scores[low]), OVERRATED: Misjudged(high, scores[high])}


def misjudged_examples(run: ShownRun, statistic: str) -> dict[str, Examples]:
    def examples(kind: str, found: Misjudged) -> Examples:
        items = answered_items(run.submission.phase.split, found.positions[:_EXAMPLES].tolist(), [run])
        rows = list(zip(items, found.scores[:_EXAMPLES].tolist(), strict=True))
        return Examples(KINDS[kind], len(found.positions), rows)

    return {kind: examples(kind, found) for kind, found in misjudged(run, statistic).items()}

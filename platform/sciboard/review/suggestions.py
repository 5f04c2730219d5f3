"""Items on which the human answer and most of the top runs agree against the gold."""

from collections.abc import Hashable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from sciboard.competitions.gold import current_gold, current_version, gold_key, items_by_id
from sciboard.competitions.gold_checks import newly_unmatchable
from sciboard.competitions.models import Phase, Split
from sciboard.competitions.rules import shown_part
from sciboard.review.models import Proposal
from sciboard.review.proposals import key_for
from sciboard.submissions.models import Evaluation, ReferenceRow, Score
from sciboard.submissions.selection import board_scores, select_runs
from sciboard.submissions.stored import load_item_scores, load_predictions
from sciboard.web.caching import cached_by
from scoring import Benchmark, Item
from scoring.metrics.answer_accuracy import is_right
from scoring.metrics.answer_shortening import short_answer
from scoring.verdicts import correctness_in

TOP_RUNS = 5
_CACHED_AGREEMENTS = 100_000


class _Agreement(NamedTuple):
    source_key: str
    item_id: str
    answer: str
    #: How many of the top runs give the human answer, and how many there are.
    agreeing: int
    runs: int


def suggestions(split: Split) -> list[Proposal]:
    """Not stored until an organizer decides on one, since they change with the board."""
    known = set(split.proposals.values_list("source_key", flat=True))
    phases = split.phases.filter(is_archived=False).select_related("competition")
    found = {one.source_key: (phase, one) for phase in phases for one in _on_board(phase)}
    return [
        Proposal(
            split=split,
            item_id=one.item_id,
            origin=f"The human answer and {one.agreeing} of the top {one.runs} runs of {phase} agree",
            source_key=key,
            answers=[one.answer],
        )
        for key, (phase, one) in found.items()
        if key not in known
    ]


def _size(agreements: list[_Agreement]) -> int:
    return len(agreements) + 10


def _board_key(phase: Phase) -> Hashable:
    return phase.pk, phase.competition.revision, gold_key(phase.split), shown_part(phase)


@cached_by(_board_key, _CACHED_AGREEMENTS, _size)
def _on_board(phase: Phase) -> list[_Agreement]:
    scores = board_scores(phase, shown_part(phase)).select_related("evaluation__submission")
    scores = scores.only("metrics", "evaluation")
    humans = scores.filter(evaluation__submission__reference_row__kind=ReferenceRow.Kind.HUMAN)
    if not humans:
        return []
    counted = scores.filter(evaluation__submission__in=select_runs(phase).counted).order_by("pk")
    best_first = sorted(
        counted, key=lambda score: phase.ranking.sort_key(score.metrics.get(phase.ranking_metric))
    )
    return _between(phase, tuple(humans), tuple(best_first[:TOP_RUNS]))


# Most revisions of a board leave its top runs as they were.
@cached_by(
    lambda phase, *sides: (gold_key(phase.split), *(tuple(score.pk for score in side) for side in sides)),
    _CACHED_AGREEMENTS,
    _size,
)
def _between(phase: Phase, humans: tuple[Score, ...], top: tuple[Score, ...]) -> list[_Agreement]:
    runs, found = [_wrong_answers(phase, score.evaluation) for score in top], []
    benchmark, items = phase.benchmark, items_by_id(current_version(phase.split))
    for human in humans:
        for item_id, text in _wrong_answers(phase, human.evaluation).items():
            others = [run[item_id] for run in runs if item_id in run]
            if 2 * len(others) <= len(runs):
                continue
            answer, agreeing = _agreed_answer(benchmark, items[item_id], text, others)
            if 2 * agreeing > len(runs):
                found.append(_Agreement(key_for("agreement", item_id), item_id, answer, agreeing, len(runs)))
    return _fit_for_gold(phase, found)


def _agreed_answer(benchmark: Benchmark, item: Item, human: str, others: list[str]) -> tuple[str, int]:
    """The human answer in a few words, its own or else a run's, and how many of the others give it."""
    view = benchmark.view(item.fields)
    gives = partial(is_right, question=view.question, options=dict(view.options))
    forms = (short_answer(benchmark, item, text) for text in (human, *others))
    answer = next((form for form in forms if form and gives(human, form)), human)
    return benchmark.as_gold(answer, item), sum(gives(text, answer) for text in others)


def _fit_for_gold(phase: Phase, agreements: list[_Agreement]) -> list[_Agreement]:
    """One for each item, unless no prediction could match its answer."""
    items, by_item = items_by_id(current_version(phase.split)), {one.item_id: one for one in agreements}
    corrected = [replace(items[one.item_id], answers=(one.answer,)) for one in by_item.values()]
    unmatchable = newly_unmatchable(phase.benchmark, corrected, items)
    return [
        one
        for one in by_item.values()
        if one.item_id not in unmatchable and one.answer not in items[one.item_id].answers
    ]


def _wrong_answers(phase: Phase, evaluation: Evaluation) -> dict[str, str]:
    """By item id, as the grader read them, in the spelling of gold. An item that was left blank has none."""
    scores, given = load_item_scores(evaluation), load_predictions(evaluation.submission).answers
    items = current_gold(phase.split).items
    read = scores.extracted or [given.get(item.id, ("",))[0] for item in items]
    rights = correctness_in(scores, phase.benchmark)
    return {
        item.id: phase.benchmark.as_gold(answer.strip(), item)
        for item, answer, right in zip(items, read, rights, strict=True)
        if not right and answer.strip()
    }

"""Gold graded against itself, to find the answers that no prediction can match."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import count

import numpy as np

from scoring.benchmark import Benchmark, GradingContext
from scoring.data import Gold, Item, Predictions


def unmatchable_answers(benchmark: Benchmark, items: Sequence[Item]) -> dict[str, list[str]]:
    """By item id, the accepted answers that count as right neither as written nor through an option.

    It loads no model. A grader that needs one compares texts, so there only a blank answer is unmatchable.
    """
    found: dict[str, list[str]] = {}
    for place in range(max((len(item.answers) for item in items), default=0)):
        for item in _unmatched(benchmark, [item for item in items if place < len(item.answers)], place):
            found.setdefault(item.id, []).append(item.answers[place])
    return {item.id: found[item.id] for item in items if item.id in found}


def _unmatched(benchmark: Benchmark, items: Sequence[Item], place: int) -> list[Item]:
    """The items whose answer at this place no prediction matches."""
    left = {item.id: item for item in items if item.answers[place].strip()}
    matched = set() if benchmark.grades_inline else set(left)
    texts = {item_id: _predictions_to_try(benchmark, item, place) for item_id, item in left.items()}
    for turn in count():
        tried = {one: texts[one][turn] for one in left if one not in matched and turn < len(texts[one])}
        if not tried:
            break
        # Alone, so that no other answer stands in for it. Then with the others, which may decide its type.
        alone = [replace(left[one], answers=(left[one].answers[place],)) for one in tried]
        right = _graded_right(benchmark, alone, tried)
        several = [item for item in left.values() if item.id in right and len(item.answers) > 1]
        matched |= right.difference(item.id for item in several) | _graded_right(benchmark, several, tried)
    return [item for item in items if item.id not in matched]


def _predictions_to_try(benchmark: Benchmark, item: Item, place: int) -> list[str]:
    letters = [letter for letter, _ in benchmark.view(item.fields).options]
    return [benchmark.as_prediction(text) for text in (item.answers[place], *letters)]


def _graded_right(benchmark: Benchmark, items: Sequence[Item], texts: dict[str, str]) -> set[str]:
    """The ids of those that count as right, or get full marks in the primary metric."""
    if not items:
        return set()
    answers = {item.id: (texts[item.id],) for item in items}
    predictions = Predictions(answers, are_responses=benchmark.reads == "responses")
    try:
        columns = benchmark.grade(Gold(tuple(items)), predictions, GradingContext()).columns
    except Exception:
        # A plugin may fail on an answer that it does not expect. That would fail every run too.
        singly = (_graded_right(benchmark, [item], texts) for item in items if len(items) > 1)
        return set().union(*singly)
    marks = [columns[name] for name in (benchmark.correctness, benchmark.primary) if name in columns]
    return {items[at].id for column in marks for at in np.flatnonzero(np.isclose(column, 1)).tolist()}

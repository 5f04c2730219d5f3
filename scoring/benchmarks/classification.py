"""Precision, recall and F1 of each class, from tallies that can be summed over any items."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from scoring.item_scores import Floats

_GOLD = "gold:"
_PREDICTED = "predicted:"
_HIT = "hit:"


class ClassScores(NamedTuple):
    """Arrays whose first axis is the class. A division by zero gives 0."""

    precision: Floats
    recall: Floats
    f1: Floats
    #: The items that have the class in gold, plus those that were given it.
    occurrences: Floats


def class_columns(
    classes: Iterable[str], gold: Sequence[str], predicted: Sequence[Sequence[str]]
) -> dict[str, Floats]:
    """Two statistics for each class. `predicted` holds the class of each repeat of each item."""
    columns = {prefix + name: np.zeros(len(gold)) for name in classes for prefix in (_GOLD, _PREDICTED)}
    for position, (truth, repeats) in enumerate(zip(gold, predicted, strict=True)):
        if _GOLD + truth in columns:
            columns[_GOLD + truth][position] = 1
        for name in set(repeats):
            if _PREDICTED + name in columns:
                columns[_PREDICTED + name][position] = repeats.count(name) / len(repeats)
    return columns


def hit_tallies(columns: Mapping[str, Floats]) -> dict[str, Floats]:
    return {_HIT + name: confused(columns, name, name) for name in _classes(columns)}


def confused(columns: Mapping[str, Floats], gold: str, predicted: str) -> Floats:
    """For each item, how far it falls in this cell of the confusion matrix."""
    return columns[_GOLD + gold] * columns[_PREDICTED + predicted]


def gold_count(sums: Mapping[str, float], name: str) -> float:
    return sums[_GOLD + name]


def class_scores(sums: Mapping[str, Floats]) -> ClassScores:
    hits, gold, predicted = (
        np.array([sums[prefix + name] for name in _classes(sums)]) for prefix in (_HIT, _GOLD, _PREDICTED)
    )
    occurrences = gold + predicted
    return ClassScores(
        _ratio(hits, predicted), _ratio(hits, gold), _ratio(2 * hits, occurrences), occurrences
    )


def _classes(names: Iterable[str]) -> list[str]:
    return [name.removeprefix(_GOLD) for name in names if name.startswith(_GOLD)]


def _ratio(part: Floats, whole: Floats) -> Floats:
    return part / np.where(whole > 0, whole, np.inf)

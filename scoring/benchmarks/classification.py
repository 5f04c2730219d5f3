"""Precision, recall and F1 over classes, from statistics that can be summed over any items."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import product

import numpy as np

from scoring.item_scores import Columns, Floats

_GOLD = "gold:"
_PREDICTED = "predicted:"
_HIT = "hit:"


def class_columns(classes: Iterable[str], gold: Sequence[str], predicted: Sequence[Sequence[str]]) -> Columns:
    """Two statistics for each class. `predicted` holds the class of each repeat of each item."""
    columns = {prefix + name: np.zeros(len(gold)) for name in classes for prefix in (_GOLD, _PREDICTED)}
    for position, (truth, repeats) in enumerate(zip(gold, predicted, strict=True)):
        if _GOLD + truth in columns:
            columns[_GOLD + truth][position] = 1
        for name in set(repeats):
            if _PREDICTED + name in columns:
                columns[_PREDICTED + name][position] = repeats.count(name) / len(repeats)
    return columns


def hits(columns: Columns) -> Columns:
    """For each class, how far each item was rightly given it. The functions below need these sums."""
    return {_HIT + name: columns[_GOLD + name] * columns[_PREDICTED + name] for name in _classes(columns)}


def class_precision(sums: Columns) -> Floats:
    return _ratio(_by_class(sums, _HIT), _by_class(sums, _PREDICTED))


def class_recall(sums: Columns) -> Floats:
    return _ratio(_by_class(sums, _HIT), _by_class(sums, _GOLD))


def class_f1(sums: Columns) -> Floats:
    return _ratio(2 * _by_class(sums, _HIT), _by_class(sums, _GOLD) + _by_class(sums, _PREDICTED))


def macro_f1(sums: Columns, count: Floats) -> Floats:
    """The mean over the gold's classes that these items have or were given."""
    occurs = _by_class(sums, _GOLD) + _by_class(sums, _PREDICTED) > 0
    return np.asarray(class_f1(sums).sum(axis=0) / occurs.sum(axis=0))


def confusion_cells(columns: Columns) -> Columns:
    """`hits`, and how far each item falls in each cell of the confusion matrix. For a few classes only."""
    pairs = product(_classes(columns), repeat=2)
    cells = {f"{gold} as {said}": columns[_GOLD + gold] * columns[_PREDICTED + said] for gold, said in pairs}
    return {**hits(columns), **cells}


def confusion_matrix(sums: Mapping[str, float]) -> dict[str, dict[str, float]]:
    """From the sums of `confusion_cells`. A prediction that is no class counts as `Other`."""
    matrix = {gold: {said: sums[f"{gold} as {said}"] for said in _classes(sums)} for gold in _classes(sums)}
    # Rounding drops the residue of averaged repeats.
    others = {gold: round(sums[_GOLD + gold] - sum(row.values()), 6) for gold, row in matrix.items()}
    if any(others.values()):
        return {gold: {**row, "Other": abs(others[gold])} for gold, row in matrix.items()}
    return matrix


def _classes(names: Iterable[str]) -> list[str]:
    return [name.removeprefix(_GOLD) for name in names if name.startswith(_GOLD)]


def _by_class(sums: Columns, prefix: str) -> Floats:
    """An array whose first axis is the class."""
    return np.array([sums[prefix + name] for name in _classes(sums)])


def _ratio(part: Floats, whole: Floats) -> Floats:
    """A division by zero gives 0."""
    return part / np.where(whole > 0, whole, np.inf)

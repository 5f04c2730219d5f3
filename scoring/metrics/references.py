"""Turn scores of text pairs into scores of items, which may have several references and repeats."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from scoring.benchmark import GradingContext
from scoring.data import Gold, Predictions
from scoring.item_scores import Floats

#: A prediction and a reference.
Pair = tuple[str, str]
PairScorer = Callable[[Sequence[Pair], GradingContext], dict[str, Floats]]


def score_items(
    scorer: PairScorer, gold: Gold, predictions: Predictions, context: GradingContext
) -> dict[str, Floats]:
    """One column for each of the scorer's metrics, in the order of the gold's items.

    `x.precision` and `x.recall` come from the reference with the best `x.f1`, the first on ties; any other
    metric takes its own best. Repeats are averaged, and an item without a prediction scores 0.
    """
    pairs: list[Pair] = []
    # An attempt is one prediction against all of its item's references: a run of `pairs`.
    attempt_starts, attempt_items = [], []
    for position, item in enumerate(gold.items):
        for prediction in predictions.answers.get(item.id, ()):
            attempt_starts.append(len(pairs))
            attempt_items.append(position)
            pairs.extend((prediction, reference) for reference in item.answers or ("",))

    scores = scorer(pairs, context)
    starts, items = np.array(attempt_starts, dtype=np.intp), np.array(attempt_items, dtype=np.intp)
    attempts = np.repeat(np.arange(len(starts)), np.diff(starts, append=len(pairs)))
    repeats = np.bincount(items, minlength=len(gold.items)).clip(min=1)
    columns = {}
    for name, values in scores.items():
        deciding = scores.get(f"{name.partition('.')[0]}.f1", values)
        best = np.lexsort((-deciding, attempts))[starts]
        columns[name] = np.bincount(items, values[best], minlength=len(gold.items)) / repeats
    return columns


def as_columns(
    names: Sequence[str], pairs: Sequence[Pair], rows: Mapping[Pair, Sequence[float]]
) -> dict[str, Floats]:
    """From the scores of each distinct pair to a column for each name, as a `PairScorer` returns."""
    table = np.array([rows[pair] for pair in pairs], dtype=np.float64).reshape(len(pairs), len(names))
    return dict(zip(names, table.T, strict=True))


def with_f1(precision: float, recall: float) -> tuple[float, float, float]:
    """F1, precision and recall, which is the order of the columns."""
    total = precision + recall
    return (2 * precision * recall / total if total else 0.0), precision, recall

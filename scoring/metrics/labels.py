"""Classification metrics over any number of labels, with scikit-learn's values.

An item's statistics hold the numbers of its labels, so they do not grow with the number of classes.
"""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from scoring.item_scores import Columns, Floats
from scoring.metric import Prepared

#: Each costs two statistics for every item.
MOST_LABELS_OF_AN_ITEM = 100

_TRUE, _HIT, _SAID, _SHARE = "label.true.", "label.hit.", "label.said.", "label.share."


class Counts(NamedTuple):
    """For each label: how often it is the gold, is predicted, and is both."""

    true: Floats
    said: Floats
    hits: Floats

    @property
    def f1(self) -> Floats:
        return _ratio(2 * self.hits, self.true + self.said)

    def macro(self, by_label: Floats) -> float:
        """The mean over the labels that these items have or were given."""
        return float(by_label.sum() / np.count_nonzero(self.true + self.said))


def label_columns(
    truths: Sequence[Collection[str]], shares: Sequence[Mapping[str, float]], first: Iterable[str] = ()
) -> Columns:
    """`shares` says in how many of an item's repeats each label is. Those in `first` lead the `Counts`."""
    numbers = {label: number for number, label in enumerate(first, 1)}
    columns: dict[str, Floats] = {}

    def enter(name: str, value_name: str, rows: Iterable[Iterable[tuple[str, float]]]) -> None:
        entries = [
            (slot, position, numbers.setdefault(label, len(numbers) + 1), value)
            for position, row in enumerate(rows)
            for slot, (label, value) in enumerate(islice(row, MOST_LABELS_OF_AN_ITEM))
        ]
        table = np.array(entries, dtype=np.float64).reshape(-1, 4).T
        slots, positions = table[:2].astype(np.intp)
        filled = np.zeros((2, slots.max(initial=0) + 1, len(truths)))
        filled[:, slots, positions] = table[2:]
        for slot, (labels, values) in enumerate(zip(*filled, strict=True)):
            columns.update({f"{name}{slot}": labels, f"{value_name}{slot}": values})

    pairs = zip(truths, shares, strict=True)
    enter(_TRUE, _HIT, ([(label, said.get(label, 0)) for label in truth] for truth, said in pairs))
    enter(_SAID, _SHARE, (said.items() for said in shares))
    return columns


def from_counts(combine: Callable[[Counts], float]) -> Prepared:
    """A metric's function, for statistics from `label_columns`."""

    def prepare(columns: Columns) -> Callable[[Floats], float]:
        from scipy.sparse import csr_array, vstack

        true, hits, said, shares = (
            np.array([column for name, column in columns.items() if name.startswith(prefix)])
            for prefix in (_TRUE, _HIT, _SAID, _SHARE)
        )
        shape = int(max(true.max(initial=0), said.max(initial=0))), true.shape[1]

        def by_label(labels: Floats, values: Floats) -> object:
            at = np.nonzero(values)
            return csr_array((values[at], (labels[at].astype(np.intp) - 1, at[1])), shape)

        matrix = vstack([by_label(true, np.sign(true)), by_label(said, shares), by_label(true, hits)], "csr")
        return lambda weights: combine(Counts(*(matrix @ weights).reshape(3, shape[0])))

    return Prepared(prepare)


def micro_f1(counts: Counts) -> float:
    return float(2 * counts.hits.sum() / (counts.true.sum() + counts.said.sum()))


def macro_f1(counts: Counts) -> float:
    return counts.macro(counts.f1)


def weighted_f1(counts: Counts) -> float:
    return float(counts.f1 @ counts.true / counts.true.sum())


def macro_precision(counts: Counts) -> float:
    return counts.macro(_ratio(counts.hits, counts.said))


def macro_recall(counts: Counts) -> float:
    return counts.macro(_ratio(counts.hits, counts.true))


def first_labels_f1(labels: int, counts: Counts) -> float:
    return float(counts.f1[:labels].sum() / labels)


def mcc(counts: Counts) -> float:
    """Matthews' correlation coefficient. It is 0 where either side has one label only."""
    true, said, hits = counts
    total = true.sum()
    spread = (total**2 - said @ said) * (total**2 - true @ true)
    return float((hits.sum() * total - true @ said) / np.sqrt(spread)) if spread > 0 else 0.0


def _ratio(part: Floats, whole: Floats) -> Floats:
    """A division by zero gives 0."""
    return part / np.where(whole > 0, whole, np.inf)

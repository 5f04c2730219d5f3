"""The steps that every grader of right and wrong answers shares."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from scoring.data import Gold, Item, Predictions, sorted_ids
from scoring.errors import Problem
from scoring.item_scores import Floats, ItemScores

#: Takes the answer out of a text that is not blank; empty where the text holds none.
Read = Callable[[str, Item], str]

_IDS_NAMED = 5
_LONGEST_SHOWN = 200


@dataclass(frozen=True)
class Readings:
    """What a grader read in each repeat of each item. An absent item has no repeats."""

    gold: Gold
    predictions: Predictions
    answers: tuple[tuple[str, ...], ...]

    @classmethod
    def of(cls, gold: Gold, predictions: Predictions, read: Read) -> "Readings":
        answers = tuple(
            tuple(read(text, item) if text.strip() else "" for text in predictions.answers.get(item.id, ()))
            for item in gold.items
        )
        return cls(gold, predictions, answers)

    def share(self, holds: Callable[[str, Item], bool]) -> Floats:
        """For each item, the share of its repeats with an answer for which the test holds."""
        shares = (
            sum(holds(answer, item) for answer in answers if answer) / max(len(answers), 1)
            for item, answers in zip(self.gold.items, self.answers, strict=True)
        )
        return np.fromiter(shares, dtype=np.float64, count=len(self.answers))

    def shown(self) -> tuple[str, ...]:
        return tuple(" | ".join(answer[:_LONGEST_SHOWN] for answer in answers) for answers in self.answers)

    def unreadable(self, complaint: str) -> tuple[str, ...]:
        """A warning about the texts that held no answer. The reader has already counted blank ones."""
        ids = [
            item_id
            for item_id, answers in zip(self.gold.ids, self.answers, strict=True)
            for answer, text in zip(answers, self.predictions.answers.get(item_id, ()), strict=True)
            if text.strip() and not answer
        ]
        count = "1 prediction" if len(ids) == 1 else f"{len(ids):,} predictions"
        return (f"{count} counted as wrong: {complaint} ({name_ids(ids)}).",) if ids else ()


def reads_any(read: Read, predictions: Predictions, items: Iterable[Item]) -> bool:
    return any(
        read(text, item) for item in items for text in predictions.answers.get(item.id, ()) if text.strip()
    )


def grade_labels(gold: Gold, predictions: Predictions, read: Callable[[str], str]) -> ItemScores:
    """Grade a task whose answers come from a fixed set. `read` names the label of a text, gold included."""
    readings = Readings.of(gold, predictions, lambda text, _: read(text))
    return ItemScores(
        {"correct": readings.share(lambda label, item: label in map(read, item.answers))},
        extracted=readings.shown(),
    )


def check_labels(items: Sequence[Item], read: Callable[[str], str], expected: str) -> Iterator[Problem]:
    strays = (item for item in items if any(text.strip() and not read(text) for text in item.answers))
    return items_problem(strays, f"the answer is not {expected}", "Correct those answers.")


def items_problem(items: Iterable[Item], what: str, fix: str) -> Iterator[Problem]:
    """One problem for all these items, if there are any."""
    if ids := [item.id for item in items]:
        yield Problem(f"In {len(ids):,} of the items, {what} ({name_ids(ids)}).", fix)


def name_ids(ids: Sequence[str]) -> str:
    distinct = sorted_ids(ids)
    more = ", …" if len(distinct) > _IDS_NAMED else ""
    return f"{'id' if len(distinct) == 1 else 'ids'} {', '.join(distinct[:_IDS_NAMED])}{more}"


def units_by(gold: Gold, group_of: Callable[[Item], str]) -> list[str]:
    """Resampling units, where an item without a group stands alone."""
    return [f"group:{group}" if (group := group_of(item)) else f"item:{item.id}" for item in gold.items]

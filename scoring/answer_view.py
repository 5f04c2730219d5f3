"""An answer as a page shows it, alone or compared with the gold."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

#: A hit is in both the answer and the gold, a miss only in the gold, and an extra only in the answer.
#: Without gold to compare with, what an answer picks out of a text is `marked`.
Mark = Literal["", "marked", "hit", "miss", "extra"]


@dataclass(frozen=True)
class Piece:
    """An entry of a list, or a stretch of a text."""

    text: str
    mark: Mark = ""
    #: From 1, where the order counts.
    rank: int | None = None
    #: Where the gold grades its entries.
    grade: float | None = None


@dataclass(frozen=True, kw_only=True)
class AnswerView:
    """A page shows whichever of these it has."""

    text: str = ""
    entries: tuple[Piece, ...] = ()
    #: The item's text, whole.
    passage: tuple[Piece, ...] = ()
    #: Such as how far it is from the gold. Never users' text.
    remark: str = ""


def mark_of(*, in_answer: bool, in_gold: bool) -> Mark:
    if in_answer:
        return "hit" if in_gold else "extra"
    return "miss" if in_gold else ""


def tally(marks: Iterable[tuple[Mark, int]]) -> str:
    """As in "2 found, 1 missed", from marks with their sizes."""
    counts = Counter[Mark]()
    for mark, size in marks:
        counts[mark] += size
    words: dict[Mark, str] = {"hit": "found", "miss": "missed", "extra": "extra"}
    return ", ".join(f"{counts[mark]:,} {word}" for mark, word in words.items() if counts[mark])

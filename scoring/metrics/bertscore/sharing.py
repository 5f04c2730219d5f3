"""Cutting a wordy run's pairs into parts, which other processes can score without this one's cache."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, groupby

from scoring.benchmark import GradingContext
from scoring.metrics.references import Pair

#: F1, precision and recall of each pair.
Rows = Mapping[Pair, Sequence[float]]

#: A run whose unscored answers have more is divided. SciVQA's baseline has about 5,000.
WORDY_TOKENS = 8_000


@dataclass(frozen=True, kw_only=True)
class SharingContext(GradingContext):
    """Grading with it may raise `Wordy`. The caller has the parts scored, and grades again with the rows."""

    #: None until the run has been divided.
    found: Rows | None = None


class Wordy(Exception):
    def __init__(self, parts: list[list[Pair]], found: Rows) -> None:
        super().__init__(f"{len(parts)} parts")
        self.parts = parts
        #: What the cache had.
        self.found = found


def parts_of(pairs: Sequence[Pair], tokens: Callable[[str], int], size: int, packs: int) -> list[list[Pair]]:
    """Each is `packs` packs of `size` tokens, and has all the pairs of its answers. A short run has none."""
    answers = {answer: list(own) for answer, own in groupby(sorted(pairs), lambda pair: pair[0])}
    if sum(map(tokens, answers)) <= WORDY_TOKENS:
        return []
    cut: list[list[Pair]] = []
    room = 0
    # Answers of like length make packs that take equally long.
    for answer in sorted(answers, key=tokens, reverse=True):
        if room <= 0:
            cut.append([])
            room = size
        cut[-1] += answers[answer]
        room -= tokens(answer)
    return [list(chain(*cut[start : start + packs])) for start in range(0, len(cut), packs)]


def rows_to_bytes(rows: Rows) -> bytes:
    """An answer is written once, however many references it has. JSON keeps every bit of a float."""
    nested: dict[str, dict[str, Sequence[float]]] = defaultdict(dict)
    for (answer, reference), row in rows.items():
        nested[answer][reference] = row
    return json.dumps(nested).encode()


def rows_from_bytes(pieces: Iterable[bytes]) -> Rows:
    return {
        (answer, reference): row
        for piece in pieces
        for answer, references in json.loads(piece).items()
        for reference, row in references.items()
    }

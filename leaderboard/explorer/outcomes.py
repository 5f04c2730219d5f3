"""Which items the board's runs get right."""

import threading
from collections.abc import Hashable, Iterator, Mapping

import numpy as np
from cachetools import LRUCache
from numpy.typing import NDArray

from leaderboard.cache import VersionedCache
from leaderboard.runs.lookup import scored_rows
from sciboard.accounts.models import Viewer
from sciboard.competitions.gold import current_version, gold_key
from sciboard.competitions.models import Phase
from sciboard.competitions.rules import shown_part
from sciboard.submissions.models import ItemResults
from sciboard.submissions.selection import board_scores
from sciboard.web.caching import MEGABYTE
from scoring import ItemScores
from scoring.verdicts import correctness_in

#: A bit for each item: 25 kB for a run on 200,000 items.
Bits = NDArray[np.uint8]

_RESULTS_AT_A_TIME = 10

_unsolved = VersionedCache[NDArray[np.bool_]](4 * MEGABYTE, len)
#: By gold and score, so that a board with one new run reads only that one. A score is never changed.
_solved = LRUCache[Hashable, Bits](32 * MEGABYTE, lambda bits: 500 + len(bits))
_solved_lock = threading.Lock()


def has_full_run(viewer: Viewer, phase: Phase) -> bool:
    """Without one on the board, an item that nobody gets right may be one that nobody has tried."""
    return any(not row.is_sample for row in scored_rows(viewer, phase).values())


def unsolved(viewer: Viewer, phase: Phase) -> NDArray[np.bool_]:
    """For each item of the gold, whether every run on the board gets it wrong."""
    count = current_version(phase.split).item_count
    if not has_full_run(viewer, phase):
        return np.zeros(count, dtype=bool)
    on_board = board_scores(phase, shown_part(phase)).filter(
        evaluation__submission__in=list(scored_rows(viewer, phase))
    )
    scores = dict(on_board.values_list("evaluation", "pk"))

    def compute() -> NDArray[np.bool_]:
        solved = np.packbits(np.zeros(count, dtype=bool))
        for bits in _solved_by_each(phase, scores):
            solved |= bits
        return ~np.unpackbits(solved, count=count).astype(bool)

    version = gold_key(phase.split), frozenset(scores.values())
    return _unsolved.get(phase.pk, version, compute)


def _solved_by_each(phase: Phase, scores: Mapping[int, int]) -> Iterator[Bits]:
    """`scores` has the key of each one's score by that of its evaluation."""
    gold = gold_key(phase.split)
    with _solved_lock:
        cached = {evaluation: _solved.get((gold, score)) for evaluation, score in scores.items()}
    yield from (bits for bits in cached.values() if bits is not None)
    unread = ItemResults.objects.filter(evaluation__in=[pk for pk, bits in cached.items() if bits is None])
    for evaluation, data in unread.values_list("evaluation", "data").iterator(_RESULTS_AT_A_TIME):
        bits = np.packbits(correctness_in(ItemScores.from_bytes(bytes(data)), phase.benchmark) > 0)
        with _solved_lock:
            _solved[gold, scores[evaluation]] = bits
        yield bits

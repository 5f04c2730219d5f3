"""Which items the board's runs get right."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from leaderboard.runs.lookup import scored_rows
from sciboard.accounts.models import Viewer
from sciboard.competitions.gold import current_version
from sciboard.competitions.models import Phase
from sciboard.competitions.rules import shown_part
from sciboard.submissions.models import Evaluation
from sciboard.submissions.selection import board_scores
from sciboard.submissions.stored import load_item_scores


def unsolved(viewer: Viewer, phase: Phase) -> NDArray[np.bool_]:
    """For each item of the gold, whether every run on the board gets it wrong."""
    version, on_board = current_version(phase.split), scored_rows(viewer, phase)
    scores = board_scores(phase, shown_part(phase))
    solved = np.packbits(np.zeros(version.item_count, dtype=bool))
    for score_id, submission_id in scores.values_list("pk", "evaluation__submission"):
        if submission_id in on_board:
            solved |= _solved_bits(score_id, phase.benchmark.correctness, version.items_file)
    return ~np.unpackbits(solved, count=version.item_count).astype(bool)


# A bit for each item: 2.5 kB for a run on 20,000 items. A score is replaced, never changed.
@lru_cache(maxsize=4096)
def _solved_bits(score_id: int, correctness: str, _gold_file: str) -> NDArray[np.uint8]:
    scores = load_item_scores(Evaluation.objects.get(scores=score_id))
    return np.packbits(scores.columns[correctness] > 0)

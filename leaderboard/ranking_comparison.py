"""Whether a board's ranking is the one that accuracy would give."""

from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

from leaderboard.cache import VersionedCache
from leaderboard.ranking import Row, rank
from leaderboard.standings import Board, board_shown_to
from sciboard.accounts.models import Viewer
from sciboard.competitions.models import Phase
from sciboard.submissions.models import Score
from scoring import Metric
from scoring.statistics import Replicates, difference
from scoring.verdicts import accuracy_metric

_CACHED_TEAMS = 20_000


class RankedTwice(NamedTuple):
    name: str
    evaluation_id: int | None
    score: float
    rank: int
    accuracy: float
    accuracy_rank: int


class Reversal(NamedTuple):
    """`lower` is right more often than `upper`, which the board ranks above it."""

    upper: RankedTwice
    lower: RankedTwice
    is_beyond_chance: bool


@dataclass(frozen=True)
class RankingComparison:
    ranking: Metric
    accuracy: Metric
    #: In the board's order.
    teams: list[RankedTwice]
    reversal: Reversal | None

    @property
    def sentence(self) -> str:
        """Empty while there is only one team."""
        rankings = f"The rankings by {self.ranking.label} and by {self.accuracy.label}"
        if self.reversal:
            upper, lower, is_beyond_chance = self.reversal
            figures = f"{self.accuracy.format(lower.accuracy)} against {self.accuracy.format(upper.accuracy)}"
            return (
                f"{rankings} differ: {lower.name} (rank {lower.rank}) is right more often than "
                f"{upper.name} (rank {upper.rank}), {figures}"
                f"{'' if is_beyond_chance else ', though that gap may be chance'}."
            )
        if any(team.rank != team.accuracy_rank for team in self.teams):
            return f"{rankings} differ only in their ties."
        return f"{rankings} are the same." if len(self.teams) > 1 else ""


_comparisons = VersionedCache[RankingComparison | None](
    _CACHED_TEAMS, lambda found: 1 + len(found.teams if found else ())
)


def accuracy_beside_ranking(phase: Phase) -> Metric | None:
    """None where the phase ranks by that accuracy, or the benchmark has none."""
    name = accuracy_metric(phase.benchmark)
    return phase.benchmark.metric_named(name) if name and name != phase.ranking_metric else None


def comparison_shown_to(viewer: Viewer, phase: Phase) -> RankingComparison | None:
    """Of the whole board, over the part that it shows."""
    if not (accuracy := accuracy_beside_ranking(phase)) or not (board := board_shown_to(viewer, phase)):
        return None
    return _comparisons.get(
        (phase.pk, board.part), phase.competition.revision, lambda: _compare(board, accuracy)
    )


def _compare(board: Board, accuracy: Metric) -> RankingComparison | None:
    """None unless every team has an accuracy: published figures have none. Undefined scores are left out."""
    scored = [row for row in board.ranked if row.ranking_value(board.ranking_metric) is not None]
    if not scored or any(row.ranking_value(accuracy.name) is None for row in scored):
        return None
    ranks = {row.ranking_value(accuracy.name): row.rank for row in rank(scored, accuracy)}

    def ranked_twice(row: Row) -> RankedTwice:
        score, share = (row.values[name] or 0 for name in (board.ranking_metric, accuracy.name))
        by_accuracy = ranks[row.ranking_value(accuracy.name)]
        return RankedTwice(row.name, row.evaluation_id, score, row.rank or 0, share, by_accuracy or 0)

    teams = [ranked_twice(row) for row in scored]
    return RankingComparison(board.ranking, accuracy, teams, _most_telling(teams, board, accuracy))


def _most_telling(teams: list[RankedTwice], board: Board, accuracy: Metric) -> Reversal | None:
    """The one that changes the winner, unless it may be chance. Otherwise the widest."""
    least_accurate = list(accumulate(teams, _less_accurate))
    # A team of rank n has exactly n - 1 teams above it.
    pairs = [(least_accurate[team.rank - 2], team) for team in teams if team.rank > 1]
    pairs = [(upper, lower) for upper, lower in pairs if lower.accuracy_rank < upper.accuracy_rank]
    if not pairs:
        return None
    best = min(teams, key=lambda team: team.accuracy_rank)
    if best.rank > 1 and (at_the_top := _tested(teams[0], best, board, accuracy)).is_beyond_chance:
        return at_the_top
    return _tested(*max(pairs, key=lambda pair: pair[1].accuracy - pair[0].accuracy), board, accuracy)


def _less_accurate(first: RankedTwice, second: RankedTwice) -> RankedTwice:
    return second if second.accuracy_rank > first.accuracy_rank else first


def _tested(upper: RankedTwice, lower: RankedTwice, board: Board, accuracy: Metric) -> Reversal:
    """By the paired test of a comparison of the two runs. Reported figures cannot be tested."""
    shares = {team.evaluation_id: team.accuracy for team in (upper, lower) if team.evaluation_id}
    scores = Score.objects.filter(part=board.part, evaluation__in=list(shares))
    estimates = [
        Replicates.from_bytes(bytes(stored)).estimate(accuracy.name, shares[evaluation_id])
        for evaluation_id, stored in scores.values_list("evaluation", "replicates")
    ]
    return Reversal(upper, lower, len(estimates) == 2 and difference(*estimates).is_real)

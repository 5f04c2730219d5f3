"""From the boards of several tracks to one. Nothing here queries."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from leaderboard.ranking import TEAM, Row, rank
from leaderboard.standings import Board, board_of
from sciboard.competitions.models import OverallBoard
from scoring import Column, Display, Metric
from scoring.means import average, common_display

MEAN = "mean"
_RANK = Metric("rank", "Rank", higher_is_better=False, display=Display("number", 0))


@dataclass(frozen=True)
class TrackBoard:
    #: The track's short name.
    name: str
    board: Board
    display: Display

    @property
    def score_key(self) -> str:
        return f"score:{self.name}"

    @property
    def rank_key(self) -> str:
        return f"rank:{self.name}"

    @cached_property
    def rows(self) -> dict[Hashable, Row]:
        """By whose they are. Of two reported teams of one name, the better."""
        return {_identity(row): row for row in reversed(self.board.rows) if not row.is_contrastive}

    @cached_property
    def scores(self) -> list[float]:
        """The teams' that are defined, best first."""
        return [score for row in self.board.ranked if (score := self.score_of(row)) is not None]

    def score_of(self, row: Row | None) -> float | None:
        return row.values.get(self.board.ranking_metric) if row else None


def combine(overall: OverallBoard, tracks: Sequence[TrackBoard]) -> Board:
    by_rank = overall.mean == OverallBoard.Mean.RANK
    mean = Metric(
        MEAN,
        overall.get_mean_display(),
        higher_is_better=not by_rank and tracks[0].board.ranking.higher_is_better,
        display=Display("number", 2) if by_rank else common_display(one.display for one in tracks),
    )
    metrics, columns = {MEAN: mean}, [Column(MEAN, mean.label, MEAN)]
    for track in tracks:
        for key, metric in [(track.score_key, track.board.ranking), *[(track.rank_key, _RANK)] * by_rank]:
            metrics[key] = metric
            columns.append(Column(key, metric.label, key, track.name))
    rows = sorted(_rows(overall, tracks), key=lambda row: row.name.casefold())
    return board_of(rank(rows, mean), columns, MEAN, metrics.__getitem__)


def _rows(overall: OverallBoard, tracks: Sequence[TrackBoard]) -> Iterator[Row]:
    """Every team, and the reference rows that have a mean score without any rule's help."""
    # A track in which no team has a score yet would add the same to every team, or leave all without a mean.
    counted = [track for track in tracks if track.scores]
    for identity, row in {key: row for track in tracks for key, row in track.rows.items()}.items():
        own = {track.name: track.rows[identity] for track in tracks if identity in track.rows}
        values = {track.score_key: track.score_of(own.get(track.name)) for track in tracks}
        lacking = [track.name for track in counted if values[track.score_key] is None]
        if row.kind != TEAM and (lacking or not counted or overall.mean == OverallBoard.Mean.RANK):
            continue
        figures = {track.rank_key: _counted_figure(overall, track, own.get(track.name)) for track in counted}
        if overall.mean == OverallBoard.Mean.RANK:
            values |= figures
        is_sample = any(one.is_sample for one in own.values())
        combined = Row(
            name=row.name,
            kind=row.kind,
            values={MEAN: average(list(figures.values())), **values},
            team_id=row.team_id,
            method=f"no score in {', '.join(lacking)}" if lacking else "",
            source="; ".join(dict.fromkeys(one.source for one in own.values() if not one.submission_id)),
        )
        yield replace(combined, is_sample=True, method="on a sample of items") if is_sample else combined


def _counted_figure(overall: OverallBoard, track: TrackBoard, row: Row | None) -> float | None:
    """What the track adds to the mean of a row, which it may not have."""
    by_rank = overall.mean == OverallBoard.Mean.RANK
    if row and (score := track.score_of(row)) is not None:
        return row.rank if by_rank else score
    if overall.skipped == OverallBoard.Skipped.WORST:
        return len(track.scores) + 1 if by_rank else track.scores[-1]
    return 0 if overall.skipped == OverallBoard.Skipped.ZERO else None


def _identity(row: Row) -> Hashable:
    """A registered team cannot take a reported team's figures by taking its name."""
    return row.team_id or (row.kind, row.name)

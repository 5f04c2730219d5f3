"""How scores and ranks move from one board to another. Nothing here queries."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace

from leaderboard.ranking import Row
from scoring import Metric
from scoring.metric import written_score


@dataclass(frozen=True)
class Move:
    #: None for a row that joins the board.
    before: Row | None
    #: None for a row that leaves it.
    after: Row | None
    metric: Metric
    #: Shown beside the one that ranks.
    second_metric: Metric | None = None

    @property
    def second(self) -> "Move | None":
        return replace(self, metric=self.second_metric) if self.second_metric else None

    @property
    def row(self) -> Row | None:
        return self.after or self.before

    @property
    def old_score(self) -> str:
        return self._written(self.before)

    @property
    def new_score(self) -> str:
        return self._written(self.after)

    @property
    def gain(self) -> str:
        old, new = self._value(self.before), self._value(self.after)
        if old is None or new is None or old == new:
            return ""
        return ("+" if new > old else "−") + self.metric.format(abs(new - old))

    @property
    def remarks(self) -> list[str]:
        old, new = self.before, self.after
        if old is None or new is None:
            return ["joins the board" if new else "leaves the board"]
        places = old.rank - new.rank if old.rank and new.rank else 0
        remarks = {
            f"{'up' if places > 0 else 'down'} {abs(places)}": places != 0,
            "another run counts": old.submission_id != new.submission_id,
            f"was named {old.name}": old.name != new.name,
        }
        return [remark for remark, applies in remarks.items() if applies]

    @property
    def is_change(self) -> bool:
        return bool(self.remarks) or self._figures(self.before) != self._figures(self.after)

    def _written(self, row: Row | None) -> str:
        is_scored = row and self.metric.name in row.values
        return written_score(self._value(row), self.metric) if is_scored else self.metric.format(None)

    def _value(self, row: Row | None) -> float | None:
        return row.values.get(self.metric.name) if row else None

    @staticmethod
    def _figures(row: Row | None) -> dict[str, float | None]:
        return dict(row.values) if row else {}


def moves(
    before: Sequence[Row], after: Sequence[Row], metric: Metric, second: Metric | None = None
) -> list[Move]:
    """In the new board's order, with the rows that leave it last."""
    old, new = ({_identity(row): row for row in rows} for rows in (before, after))
    return [Move(old.get(key), new.get(key), metric, second) for key in new | old]


def _identity(row: Row) -> Hashable:
    """A team's ranked row is the same row whichever of its runs counts."""
    if row.competes and row.team_id:
        return ("team", row.team_id)
    return row.submission_id or (row.kind, row.name)

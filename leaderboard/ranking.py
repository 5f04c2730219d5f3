"""Rows, and their ranks. Nothing here queries."""

import math
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from functools import lru_cache

from sciboard.submissions.selection import RANKING_DECIMALS
from scoring import Metric

TEAM = "team"


@lru_cache(maxsize=2**15)
def ranking_value(value: float | None) -> float | None:
    """Cached, as rounding to decimals would be the slowest part of ranking a board again."""
    return round(value, RANKING_DECIMALS) if value is not None and math.isfinite(value) else None


@dataclass(frozen=True, kw_only=True)
class Row:
    name: str
    #: `team`, `human` or `baseline`.
    kind: str
    #: Metrics by name, and the board's category columns by key.
    values: Mapping[str, float | None]
    rank: int | None = None
    #: The 95% interval of the ranking metric. A reported row has none.
    interval: tuple[float, float] | None = None
    #: The best and the worst rank that the paired tests allow. Only the leading teams are compared.
    rank_range: tuple[int, int] | None = None
    #: Counted from 1. Every team of a group is significantly better than every team of a later one.
    group: int | None = None
    is_contrastive: bool = False
    #: Scored on some of the items only.
    is_sample: bool = False
    team_id: int | None = None
    #: None on a row that is reported from its source.
    submission_id: int | None = None
    evaluation_id: int | None = None
    run_name: str = ""
    #: Whether the team gave the run that name.
    is_run_named: bool = False
    #: The run's answers to the fact sheet, by key.
    facts: Mapping[str, str] = field(default_factory=dict)
    #: To the system's paper or code.
    link: str = ""
    received_at: datetime | None = None
    method: str = ""
    source: str = ""

    def replace(self, **changes: object) -> "Row":
        """As `dataclasses.replace`, in a tenth of the time: a new leader moves every row of a board."""
        row = object.__new__(Row)
        vars(row).update(vars(self), **changes)
        return row

    def ranking_value(self, key: str) -> float | None:
        return ranking_value(self.values.get(key))

    @property
    def scoring(self) -> Hashable:
        """A cache key for its stored figures, which never change. Another database may have the same id."""
        return self.evaluation_id, self.received_at

    @property
    def label(self) -> str:
        """Its name, where there is no room for its method."""
        return f"{self.name} (sample)" if self.is_sample else self.name

    @property
    def kind_label(self) -> str:
        """`human` or `baseline`, unless the name says so already."""
        return "" if self.kind in {TEAM, *self.name.lower().split()} else self.kind

    @property
    def competes(self) -> bool:
        return self.kind == TEAM and not self.is_contrastive


def rank(rows: Iterable[Row], metric: Metric) -> list[Row]:
    """All rows, best first. Equal values share a rank (1, 2, 2, 4), and keep the order they came in.

    Teams whose value is undefined share the last rank. While no team has a value, none has a rank.
    """
    valued = [(row.ranking_value(metric.name), row) for row in rows]
    valued.sort(key=lambda pair: metric.sort_key(pair[0]))
    first_place_of: dict[float | None, int] = {}
    ranked, competitors = [], 0
    for value, row in valued:
        place = None
        if row.competes and (value is not None or competitors):
            competitors += 1
            place = first_place_of.setdefault(value, competitors)
        ranked.append(row.replace(rank=place))
    return ranked

from typing import Literal

from django.http import HttpRequest
from ninja import Query, Router, Schema

from leaderboard.ranking import Row
from leaderboard.standings import board_shown_to
from sciboard.competitions.lookup import find_phase
from sciboard.web.api_auth import anyone
from sciboard.web.api_errors import errors
from sciboard.web.api_pages import PageOut, Paging

router = Router(auth=anyone, tags=["Leaderboards"])


class RowOut(Schema):
    name: str
    kind: Literal["team", "human", "baseline"]
    rank: int | None
    metrics: dict[str, float | None]
    interval: tuple[float, float] | None
    contrastive: bool
    method: str
    source: str


class BoardOut(PageOut):
    rows: list[RowOut]
    primary: str
    columns: list[str]
    hidden: bool


@router.get(
    "/competitions/{slug}/phases/{phase}/leaderboard", response={200: BoardOut, **errors(401, 404, 422)}
)
def get_leaderboard(request: HttpRequest, slug: str, phase: str, paging: Query[Paging]) -> dict[str, object]:
    """Best first. While the phase hides its board, `hidden` is true and there are no rows."""
    found = find_phase(request.user, slug, phase)
    board = board_shown_to(request.user, found)
    return {
        **paging.of(board.rows if board else [], _describe),
        "primary": found.ranking_metric,
        "columns": [column.key for column in board.columns] if board else [],
        "hidden": board is None,
    }


def _describe(row: Row) -> dict[str, object]:
    return {
        "name": row.name,
        "kind": row.kind,
        "rank": row.rank,
        "metrics": row.values,
        "interval": row.interval,
        "contrastive": row.is_contrastive,
        "method": row.method,
        "source": row.source,
    }

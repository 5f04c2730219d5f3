from typing import Annotated, Literal

from django.http import HttpRequest
from ninja import Query, Router, Schema

from leaderboard.standings import board_shown_to
from sciboard.competitions.lookup import find_phase
from sciboard.web.api_auth import anyone
from sciboard.web.api_errors import errors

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


class BoardOut(Schema):
    rows: list[RowOut]
    count: int
    primary: str
    hidden: bool


@router.get(
    "/competitions/{slug}/phases/{phase}/leaderboard", response={200: BoardOut, **errors(401, 404, 422)}
)
def get_leaderboard(
    request: HttpRequest,
    slug: str,
    phase: str,
    page: Annotated[int, Query(ge=1)] = 1,
    page_size: Annotated[int, Query(ge=1, le=1000)] = 100,
) -> dict[str, object]:
    """Best first. While the phase hides its board, `hidden` is true and there are no rows."""
    found = find_phase(request.user, slug, phase)
    board = board_shown_to(request.user, found)
    rows = board.rows if board else []
    return {
        "rows": [
            {
                "name": row.name,
                "kind": row.kind,
                "rank": row.rank,
                "metrics": row.values,
                "interval": None,
                "contrastive": row.is_contrastive,
                "method": row.method,
                "source": row.source,
            }
            for row in rows[(page - 1) * page_size : page * page_size]
        ],
        "count": len(rows),
        "primary": found.ranking_metric,
        "hidden": board is None,
    }

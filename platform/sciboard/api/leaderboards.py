from typing import Literal

from django.http import HttpRequest, HttpResponse
from ninja import Field, Query, Router, Schema

from leaderboard.freshness import current_phase
from leaderboard.overall.lookup import find_overall, overall_in_view
from leaderboard.ranking import Row
from leaderboard.responses import cached_response, version_of
from leaderboard.standings import Board
from leaderboard.viewing import board_in_view
from sciboard.accounts.api_auth import TOKEN_IS_OPTIONAL, anyone
from sciboard.api.errors import errors
from sciboard.api.paging import PageOut, Paging
from sciboard.competitions.models import OverallBoard, Part, Phase
from sciboard.competitions.rules import shown_part

router = Router(auth=anyone, tags=["Leaderboards"])


class RowOut(Schema):
    name: str
    kind: Literal["team", "human", "baseline"]
    rank: int | None
    metrics: dict[str, float | None]
    interval: tuple[float, float] | None
    rank_range: tuple[int, int] | None = Field(description="The 95% range of its rank, for the top 50.")
    group: int | None = Field(
        description="Every team of a group is significantly better than every team of a later one."
    )
    contrastive: bool
    method: str
    source: str
    run_name: str = Field(description="Empty unless the row is one run of a team.")
    facts: dict[str, str] = Field(description="The run's answers to the fact sheet, by key.")
    link: str = Field(description="To the system's paper or code.")


class SliceOut(Schema):
    key: str
    breakdown: str
    name: str
    items: int | None


class BoardOut(PageOut):
    rows: list[RowOut]
    primary: str
    columns: list[str]
    lower_is_better: list[str] = Field(description="Those of `columns` in which it is.")
    hidden: bool
    part: Part
    selection: Phase.Selection
    slices: list[SliceOut]
    signature: str = Field(description="Names the grader, and the version of the verdicts if there are any.")


class TrackOut(Schema):
    track: str
    phase: str
    primary: str
    part: Part
    signature: str


class OverallOut(PageOut):
    rows: list[RowOut]
    columns: list[str] = Field(description="`mean`, and `score:TRACK` and `rank:TRACK` for each track.")
    lower_is_better: list[str]
    hidden: bool
    mean: OverallBoard.Mean
    skipped: OverallBoard.Skipped
    description: str = Field(description="How it ranks, with the rule for a team that skips a track.")
    tracks: list[TrackOut]


class Listing(Paging):
    q: str = Field("", description="Keep the teams whose names contain this.")
    sort: str = Field("", description="One of `columns`, or `name`. A leading `-` reverses the order.")


class View(Listing):
    slice: str = Field("", description="The `key` of one of `slices`: figures and ranks within it.")


@router.get(
    "/competitions/{slug}/phases/{phase}/leaderboard",
    response={200: BoardOut, 304: None, **errors(401, 404, 422, 429)},
    openapi_extra=TOKEN_IS_OPTIONAL,
)
def get_leaderboard(request: HttpRequest, slug: str, phase: str, view: Query[View]) -> HttpResponse:
    """Best first. While the phase hides its board, `hidden` is true and there are no rows.

    `fact.KEY=VALUE` keeps only the rows with that fact, and ranks them among themselves.

    Send the `ETag` back as `If-None-Match`, and the response is 304 until the board changes.
    """
    found = current_phase(request.user, slug, phase)

    def answer() -> HttpResponse:
        board = board_in_view(request.user, found, request.GET.dict() | view.model_dump())
        described = {
            **_describe_board(board, view),
            "primary": found.ranking_metric,
            "part": shown_part(found),
            "selection": found.selection,
            "slices": board.categories if board else [],
            "signature": found.split.shown_signature,
        }
        return HttpResponse(BoardOut.model_validate(described).model_dump_json(), "application/json")

    return cached_response(request, version_of(found), answer)


@router.get(
    "/competitions/{slug}/overall",
    response={200: OverallOut, 304: None, **errors(401, 404, 422, 429)},
    openapi_extra=TOKEN_IS_OPTIONAL,
)
def get_overall(request: HttpRequest, slug: str, view: Query[Listing]) -> HttpResponse:
    """The board across tracks, best first. It is `hidden` while any of its phases hides its own."""
    overall = find_overall(request.user, slug)

    def answer() -> HttpResponse:
        described = {
            **_describe_board(overall_in_view(request.user, overall, view.model_dump()), view),
            "mean": overall.settings.mean,
            "skipped": overall.settings.skipped,
            "description": overall.description,
            "tracks": [_describe_track(phase) for phase in overall.phases],
        }
        return HttpResponse(OverallOut.model_validate(described).model_dump_json(), "application/json")

    return cached_response(request, overall.version, answer)


def _describe_track(phase: Phase) -> TrackOut:
    return TrackOut(
        track=phase.split.track.slug,
        phase=phase.slug,
        primary=phase.ranking_metric,
        part=shown_part(phase),
        signature=phase.split.shown_signature,
    )


def _describe_board(board: Board | None, paging: Paging) -> dict[str, object]:
    return {
        **paging.of(board.rows if board else [], _describe),
        "columns": [column.key for column in board.columns] if board else [],
        "lower_is_better": [column.key for column in board.lower_is_better] if board else [],
        "hidden": board is None,
    }


def _describe(row: Row) -> dict[str, object]:
    return {
        "name": row.name,
        "kind": row.kind,
        "rank": row.rank,
        "metrics": row.values,
        "interval": row.interval,
        "rank_range": row.rank_range,
        "group": row.group,
        "contrastive": row.is_contrastive,
        "method": row.method,
        "source": row.source,
        "run_name": row.run_name if row.team_id else "",
        "facts": row.facts,
        "link": row.link,
    }

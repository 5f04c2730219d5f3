"""From the parameters in an address to the board that it shows."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from django.http import Http404

from leaderboard.ranking import TEAM, Row
from leaderboard.rules import can_view_category_sizes
from leaderboard.slices import category_board
from leaderboard.standings import Board, board_shown_to
from sciboard.accounts.models import Viewer
from sciboard.competitions.models import Phase

BY_NAME = "name"


class NoSuchView(Http404):
    """Its text is safe to show. A hidden category is refused in the same words as one that does not exist."""


def board_in_view(viewer: Viewer, phase: Phase, query: Mapping[str, Any]) -> Board | None:
    """The board under the parameters `slice`, `q` and `sort`. None while it is hidden from the viewer."""
    board = board_shown_to(viewer, phase)
    if board is None:
        return None
    if key := query.get("slice"):
        category = next((one for one in board.categories if one.key == key), None)
        if category is None:
            raise NoSuchView(f"This leaderboard shows no slice “{key}”.")
        board = category_board(phase, board, category)
    if not can_view_category_sizes(viewer, phase):
        board = _without_category_sizes(board)
    if words := (query.get("q") or "").strip().casefold():
        board = replace(
            board, rows=[row for row in board.rows if row.kind != TEAM or words in row.name.casefold()]
        )
    if sort := query.get("sort"):
        board = replace(board, rows=_sorted(board, sort))
    return board


def _without_category_sizes(board: Board) -> Board:
    board = replace(board, categories=[replace(one, items=None) for one in board.categories])
    return replace(board, items=None, within=replace(board.within, items=None)) if board.within else board


def _sorted(board: Board, sort: str) -> list[Row]:
    """Best first, and names from A to Z. A leading minus reverses that. Rows without a figure are last."""
    key, reverse = sort.removeprefix("-"), sort.startswith("-")
    if key == BY_NAME:
        return sorted(board.rows, key=lambda row: row.name.casefold(), reverse=reverse)
    keys = {column.key: column.metric for column in board.columns}
    if key not in keys:
        raise NoSuchView(f"There is no column “{key}”. Sort by one of: {', '.join([BY_NAME, *keys])}.")

    metric = board.metric_named(keys[key])

    def place(row: Row) -> tuple[bool, float]:
        value = row.ranking_value(key)
        return value is None, metric.sort_key(value) * (-1 if reverse else 1)

    return sorted(board.rows, key=place)

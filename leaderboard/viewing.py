"""From the parameters in an address to the board that it shows."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from django.http import Http404

from leaderboard.fact_filters import filtered_board
from leaderboard.ranking import TEAM, Row
from leaderboard.rules import can_view_category_sizes, slice_rule
from leaderboard.slices import category_board
from leaderboard.standings import Board, board_shown_to, cached_board
from sciboard.accounts.models import Viewer
from sciboard.competitions.models import Phase
from sciboard.submissions.facts import FactRefused, facts_in, question_with
from sciboard.text import single_line
from sciboard.web.folding import folded

BY_NAME = "name"


class NoSuchView(Http404):
    """Its text is safe to show. A hidden category is refused in the same words as one that does not exist."""


def board_in_view(viewer: Viewer, phase: Phase, query: Mapping[str, Any]) -> Board | None:
    """The board under `slice`, `fact.KEY`, `q` and `sort`. None while it is hidden from the viewer."""
    board = board_shown_to(viewer, phase)
    if board is None:
        return None
    sort = query.get("sort") or ""
    if key := query.get("slice"):
        category = next((one for one in board.categories if one.key == key), None)
        if category is None:
            raise NoSuchView(f"This leaderboard shows no slice “{key}”.")
        whole, board = board, category_board(phase, board, category)
        # A reader who has sorted by a category's column may go on to a slice, which has no such columns.
        if sort.removeprefix("-") in _metrics_by_column(whole).keys() - _metrics_by_column(board).keys():
            sort = ""
    if filters := _filters(board, query):
        name = (board.part, slice_rule(viewer, phase), board.within, frozenset(filters.items()))
        board = cached_board(phase, name, partial(filtered_board, board, filters))
    if not can_view_category_sizes(viewer, phase):
        board = _without_category_sizes(board)
    return searched_and_sorted(board, query.get("q"), sort)


def searched_and_sorted(board: Board, search: str | None, sort: str | None) -> Board:
    if words := folded(search or "").strip():
        board = replace(
            board, rows=[row for row in board.rows if row.kind != TEAM or words in folded(row.name)]
        )
    return replace(board, rows=_sorted(board, sort), sort=sort) if sort else board


def _filters(board: Board, query: Mapping[str, Any]) -> dict[str, str]:
    """A menu that is left on "any" sends an empty answer."""
    given = {key: single_line(answer) for key, answer in facts_in(query).items()}
    try:
        return {question_with(board.questions, key).key: answer for key, answer in given.items() if answer}
    except FactRefused as reason:
        raise NoSuchView(str(reason)) from None


def _metrics_by_column(board: Board) -> dict[str, str]:
    return {column.key: column.metric for column in board.columns}


def _without_category_sizes(board: Board) -> Board:
    board = replace(board, categories=[replace(one, items=None) for one in board.categories])
    return replace(board, items=None, within=replace(board.within, items=None)) if board.within else board


def _sorted(board: Board, sort: str) -> list[Row]:
    """Best first, and names from A to Z. A leading minus reverses that. Rows without a figure are last."""
    key, reverse = sort.removeprefix("-"), sort.startswith("-")
    if key == BY_NAME:
        return sorted(board.rows, key=lambda row: folded(row.name), reverse=reverse)
    keys = _metrics_by_column(board)
    if key not in keys:
        raise NoSuchView(f"There is no column “{key}”. Sort by one of: {', '.join([BY_NAME, *keys])}.")

    metric = board.metric_named(keys[key])

    def place(row: Row) -> tuple[bool, float]:
        value = row.ranking_value(key)
        return value is None, metric.sort_key(value) * (-1 if reverse else 1)

    return sorted(board.rows, key=place)

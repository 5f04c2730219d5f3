"""Showing an answer as suits its kind, within a size that a page can take."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from django import template

from sciboard.competitions.item_display import ItemDisplay
from scoring.answer_view import Piece

register = template.Library()

_FIRST_ENTRIES = 20
_MOST_ENTRIES = 60
_MOST_STRETCHES = 200
#: Characters kept at each end of a long stretch.
_MARGIN = 150


@register.inclusion_tag("competitions/answer.html")
def show_answer(item: ItemDisplay, answer: str, gold: str = "") -> dict[str, object]:
    """With `gold` it marks hits and misses, which is only for a viewer who may see the gold."""
    view = item.benchmark.view_answer(answer, item.inputs, gold)
    entries = [one for place, one in enumerate(view.entries) if place < _FIRST_ENTRIES or not _is_filler(one)]
    shown = entries[:_MOST_ENTRIES]
    return {
        "view": view,
        "passage": list(_shortened(view.passage)),
        "entries": shown,
        "unshown": len(view.entries) - len(shown),
    }


def _is_filler(entry: Piece) -> bool:
    """Deep in a ranking, only the relevant entries are of interest."""
    return entry.rank is not None and not entry.mark


def _shortened(passage: Sequence[Piece]) -> Iterator[Piece]:
    for piece in passage[:_MOST_STRETCHES]:
        is_long = len(piece.text) > 3 * _MARGIN
        yield replace(piece, text=f"{piece.text[:_MARGIN]} […] {piece.text[-_MARGIN:]}") if is_long else piece
    if len(passage) > _MOST_STRETCHES:
        yield Piece(" […]")

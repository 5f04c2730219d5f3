"""Parts of a board's page that outlast a new result. Each is cached under all that its template is given."""

from collections.abc import Hashable, Sequence
from typing import Any

from django import template
from django.http import HttpRequest, QueryDict
from django.template.loader import render_to_string
from django.utils.safestring import SafeString, mark_safe

from leaderboard.table import Line
from sciboard.web.caching import MEGABYTE, cached_by

register = template.Library()

_KEY_BYTES = 2000
_SHOWN_OF_A_ROW = (
    "submission_id",
    "name",
    "kind",
    "kind_label",
    "is_contrastive",
    "is_run_named",
    "run_name",
    "link",
)


@register.simple_tag(takes_context=True)
def include_cached(context: template.RequestContext, name: str, **given: Any) -> SafeString:
    """The template sees only what is given, and the query string. Of a model, it may read only the slugs."""
    hashable = {key: tuple(one) if isinstance(one, list) else one for key, one in given.items()}
    return _rendered(name, f"{context.request.path}?{context.request.GET.urlencode()}", **hashable)[1]


@register.simple_tag(takes_context=True)
def board_lines(context: template.Context, lines: Sequence[Line]) -> SafeString:
    """A new result may move every line, so the rank is written apart from the rest."""
    own_team, result = context.get("own_team"), context.get("result")
    settings = {
        "has_intervals": context["table"].has_intervals,
        "is_framed": bool(context.get("is_framed")),
        "result_number": result and result.number,
    }
    written = []
    for line in lines:
        row = line.row
        classes = "own" * bool(own_team and row.team_id == own_team.pk) + " contrastive" * row.is_contrastive
        rank_range = line.open_range and f' <span class="range">({line.open_range})</span>'
        _, cells = _rendered(
            "leaderboard/line.html",
            "",
            **settings,
            **{name: getattr(row, name) for name in _SHOWN_OF_A_ROW},
            key=line.key,
            note=line.note,
            method=line.method,
            cells=tuple(line.cells),
            interval=line.interval,
            facts=tuple(line.facts),
        )
        # Users' text is all in `cells`, where the template has escaped it.
        written.append(
            f'\n<tr class="{classes}">\n<td class="rank">{row.rank or "–"}{rank_range}</td>{cells}</tr>'
        )
    return mark_safe("".join(written))


@cached_by(
    lambda *place, **given: (place, *given.items()),
    6 * MEGABYTE,
    lambda found: _KEY_BYTES + sum(map(len, found)),
)
def _rendered(template_name: str, address: str, /, **given: Hashable) -> tuple[str, SafeString]:
    """With the address, so that a long one counts towards the size."""
    nobodys = HttpRequest()
    nobodys.GET = QueryDict(address.partition("?")[2])
    return address, render_to_string(template_name, given, nobodys)

"""What every request reads before a kept answer is used.

Django takes longer to compile a query than the rest of such a request takes. So these two are compiled
once, and a visitor's other lookups are repeated only when their competition has changed.
"""

from collections.abc import Callable, Hashable
from functools import cache
from typing import Any, TypeVar, cast

from django.db import connection
from django.db.models import Count, QuerySet

from leaderboard.memory import Memory
from sciboard.accounts.models import Viewer
from sciboard.competitions.lookup import find_phase
from sciboard.competitions.models import Competition, Phase
from sciboard.submissions.models import Evaluation

Found = TypeVar("Found")
_Query = Callable[[], QuerySet[Any, Any]]

_LOOKUPS_KEPT = 100
_lookups = Memory[object](_LOOKUPS_KEPT, lambda _: 1)


def looked_up(viewer: Viewer, slug: str | None, key: Hashable, find: Callable[[], Found]) -> Found:
    """What `find` reads of one competition, or of all. Visitors share the result, so leave it as it is."""
    if viewer.is_authenticated:
        return find()
    version = [row for row in _rows(_competitions) if slug in (None, row[0])]
    return cast(Found, _lookups.get((slug, key), tuple(version), find))


def current_phase(viewer: Viewer, slug: str, phase_slug: str) -> Phase:
    return looked_up(viewer, slug, phase_slug, lambda: find_phase(viewer, slug, phase_slug))


def unscored_uploads(phase: Phase) -> int:
    return sum(count for phase_id, count in _rows(_unscored_by_phase) if phase_id == phase.pk)


def _competitions() -> QuerySet[Any, Any]:
    return Competition.objects.values_list("slug", "revision", "visibility")


def _unscored_by_phase() -> QuerySet[Any, Any]:
    unscored = Evaluation.objects.unfinished().filter(is_rescoring=False)
    return unscored.values_list("submission__phase").annotate(Count("pk")).order_by()


def _rows(query: _Query) -> list[tuple[Any, ...]]:
    with connection.cursor() as cursor:
        cursor.execute(*_compiled(query))
        return list(cursor.fetchall())


@cache
def _compiled(query: _Query) -> tuple[str, tuple[Any, ...]]:
    return query().query.sql_with_params()

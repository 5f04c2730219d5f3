"""What every request reads from the database before a cached response is used."""

from collections.abc import Callable, Hashable
from typing import TypeVar, cast

from leaderboard.cache import VersionedCache
from sciboard.accounts.models import Viewer
from sciboard.competitions.lookup import find_phase
from sciboard.competitions.models import Competition, Phase
from sciboard.submissions.models import Evaluation

Found = TypeVar("Found")

# Not filtered by slug: building a queryset costs a request more than reading these few rows.
_REVISIONS = Competition.objects.values_list("slug", "revision", "queue_revision", "visibility").order_by()

_lookups = VersionedCache[object](capacity=100)
_unscored = VersionedCache[int](capacity=1000)


def cached_lookup(viewer: Viewer, slug: str | None, key: Hashable, find: Callable[[], Found]) -> Found:
    """What `find` reads of one competition, or of all. Visitors share the result, so do not modify it."""
    if viewer.is_authenticated:
        return find()
    version = frozenset(row for row in _REVISIONS.all() if slug in (None, row[0]))
    return cast(Found, _lookups.get((slug, key), version, find))


def current_phase(viewer: Viewer, slug: str, phase_slug: str) -> Phase:
    return cached_lookup(viewer, slug, phase_slug, lambda: find_phase(viewer, slug, phase_slug))


def unscored_uploads(phase: Phase) -> int:
    def count() -> int:
        return Evaluation.objects.unfinished().filter(submission__phase=phase, is_rescoring=False).count()

    return _unscored.get(phase.pk, (phase.competition.revision, phase.competition.queue_revision), count)

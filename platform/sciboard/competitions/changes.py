"""Every change to a competition ends with one of these calls, inside its transaction."""

import uuid
from collections.abc import Mapping

from django.db import transaction

from sciboard.accounts.models import User
from sciboard.competitions.models import AuditEntry, Competition, RevisionStep

#: A web process that is further behind builds its boards from nothing.
_STORED_STEPS = 1000


@transaction.atomic(savepoint=False)
def refresh_boards(competition_id: int, *, team_id: int | None = None) -> None:
    """Name a team only if nothing but its runs has changed. The boards then keep every other row."""
    competition, after = Competition.objects.filter(pk=competition_id), uuid.uuid4()
    if team_id:
        before = competition.select_for_update(no_key=True).values_list("revision", flat=True).get()
        steps = RevisionStep.objects.filter(competition=competition_id)
        step = steps.create(competition_id=competition_id, before=before, after=after, team_id=team_id)
        steps.filter(pk__lte=step.pk - _STORED_STEPS).delete()
    competition.update(revision=after)


def teams_changed_between(competition_id: int, one: uuid.UUID, other: uuid.UUID) -> set[int] | None:
    """The ids of those whose runs differ between two revisions, in either order. None if more may differ."""
    steps = RevisionStep.objects.filter(competition=competition_id).order_by("pk")
    since = steps.filter(pk__gte=steps.filter(before__in=[one, other]).values("pk")[:1])
    teams, reached = set(), None
    for before, after, team_id in since.values_list("before", "after", "team_id"):
        if reached not in (None, before):
            break
        teams.add(team_id)
        if (reached := after) in (one, other):
            return teams
    return None


def refresh_queue(competition_id: int) -> None:
    Competition.objects.filter(pk=competition_id).update(queue_revision=uuid.uuid4())


def record_change(
    competition: Competition,
    *,
    actor: User | None,
    action: str,
    changes: Mapping[str, tuple[object, object]] | None = None,
) -> None:
    """Log an organizer's action, with the old and new value of each field that it changed."""
    written = {
        name: ["" if side is None else str(side) for side in pair] for name, pair in (changes or {}).items()
    }
    AuditEntry.objects.create(competition=competition, actor=actor, action=action, changes=written)
    refresh_boards(competition.pk)

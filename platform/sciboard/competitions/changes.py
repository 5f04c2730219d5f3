"""Every change to a competition ends with one of these calls, inside its transaction."""

import uuid
from collections.abc import Mapping

from sciboard.accounts.models import User
from sciboard.competitions.models import AuditEntry, Competition


def refresh_boards(competition_id: int) -> None:
    Competition.objects.filter(pk=competition_id).update(revision=uuid.uuid4())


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

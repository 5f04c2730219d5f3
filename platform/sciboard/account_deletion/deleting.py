"""Deleting an account. Runs belong to their team, so no board and no frozen result changes."""

import json
import re
from collections.abc import Collection
from functools import partial

from django.contrib.admin.models import LogEntry
from django.contrib.auth import SESSION_KEY
from django.contrib.sessions.models import Session
from django.db import transaction
from django.db.models import Q

from sciboard.accounts.models import User
from sciboard.accounts.users import owned_addresses
from sciboard.competitions import track_setup
from sciboard.competitions.changes import record_change
from sciboard.competitions.models import AuditEntry, Competition
from sciboard.errors import Declined
from sciboard.mail.sending import forget_addresses
from sciboard.studies.models import Person
from sciboard.submissions.uploaders import mark_before_deletion
from sciboard.teams.models import Invitation, Team

_NOBODY = "[deleted account]"


def obstacles_to_deletion(user: User) -> list[str]:
    others = User.objects.filter(is_active=True).exclude(pk=user.pk)
    obstacles = [
        f"{user} is the only organizer of “{competition}”. Add another organizer first."
        for competition in user.organized.all()
        if not others.filter(organized=competition).exists()
    ]
    return obstacles + obstacles_to_demotion(user)


def obstacles_to_demotion(user: User) -> list[str]:
    others = User.objects.filter(is_active=True, is_superuser=True, is_staff=True).exclude(pk=user.pk)
    if user.is_superuser and not others.exists():
        return [f"{user} is the site's last staff account. Make somebody else staff and superuser first."]
    return []


@transaction.atomic
def delete_account(*, user: User) -> None:
    lock_with_peers(user)
    if obstacles := obstacles_to_deletion(user):
        raise Declined(" ".join(obstacles))
    for team in Team.objects.select_for_update(of=["self"]).filter(memberships__user=user).order_by("pk"):
        _leave(team, user)
    for competition in user.organized.all():
        record_change(competition, actor=None, action="An organizer deleted their account")
    mark_before_deletion(user)
    _erase_addresses(owned_addresses(user))
    _end_sessions(user)
    track_setup.discard_all_of(user)
    user.delete()


def lock_with_peers(user: User) -> None:
    """So that of two last organizers, or two last staff, who go at the same moment, one is refused."""
    peers = User.objects.filter(Q(pk=user.pk) | Q(is_superuser=True) | Q(organized__organizers=user))
    list(User.objects.select_for_update(no_key=True).filter(pk__in=peers).order_by("pk"))


def _leave(team: Team, user: User) -> None:
    team.memberships.filter(user=user).delete()
    # Every member has seen these links, and could come back through one.
    team.invitations.update(ended=True)
    if not (
        team.memberships.exists() or team.submissions.exists() or team.status == Team.Status.DISQUALIFIED
    ):
        team.delete()


def _erase_addresses(addresses: Collection[str]) -> None:
    forget_addresses(addresses)
    Invitation.objects.filter(email__in=addresses).update(email="")
    Person.objects.filter(email__in=addresses).update(email="")
    for address in addresses:
        for competition in Competition.objects.filter(contact__iexact=address):
            Competition.objects.filter(pk=competition.pk).update(contact="")
            record_change(competition, actor=None, action="Emptied the contact, as its account was deleted")
        # Not where it is only a part of a longer address.
        whole = re.compile(rf"(?<![\w.+-]){re.escape(address)}(?![\w-]|\.\w)", re.IGNORECASE)
        erase = partial(whole.sub, _NOBODY)
        in_json = json.dumps(address)[1:-1]
        naming = Q(action__icontains=address) | Q(changes__icontains=address) | Q(changes__icontains=in_json)
        for entry in AuditEntry.objects.filter(naming):
            changes = {erase(name): list(map(erase, sides)) for name, sides in entry.changes.items()}
            AuditEntry.objects.filter(pk=entry.pk).update(action=erase(entry.action), changes=changes)
        for logged in LogEntry.objects.filter(object_repr__icontains=address):
            LogEntry.objects.filter(pk=logged.pk).update(object_repr=erase(logged.object_repr)[:200])


def _end_sessions(user: User) -> None:
    """They would stop working anyway, but they hold the address."""
    sessions = Session.objects.iterator()
    own = [session.pk for session in sessions if session.get_decoded().get(SESSION_KEY) == str(user.pk)]
    Session.objects.filter(pk__in=own).delete()

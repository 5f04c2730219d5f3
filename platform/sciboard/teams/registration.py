"""Who may enter a competition, by founding a team or by joining one."""

import re
from collections.abc import Mapping

from django.conf import settings
from django.db import transaction
from django.db.models import Q

from sciboard.accounts.models import User
from sciboard.accounts.users import address_digests, addresses_of, confirmed_addresses
from sciboard.competitions.models import Competition
from sciboard.competitions.rules import is_organizer
from sciboard.errors import NotAllowed
from sciboard.teams.membership import create_team, why_kept_from_teams
from sciboard.teams.models import Team
from sciboard.teams.questions import describe_member, save_answers
from sciboard.teams.terms import accept_terms


@transaction.atomic
def register_team(
    *,
    competition: Competition,
    name: str,
    founder: User,
    terms_version: str = "",
    full_name: str = "",
    affiliation: str = "",
    answers: Mapping[int, str] | None = None,
) -> Team:
    if reason := why_not_founder(founder, competition):
        raise NotAllowed(reason)
    team = create_team(competition=competition, name=name, founder=founder)
    accept_terms(competition=competition, user=founder, version=terms_version)
    describe_member(team=team, user=founder, full_name=full_name, affiliation=affiliation)
    save_answers(team=team, answers=answers or {}, by=founder)
    if why_approval_needed(founder, competition):
        team.status = Team.Status.PENDING
        team.save(update_fields=["status"])
    return team


def why_not_member(user: User, competition: Competition) -> str | None:
    if reason := why_kept_from_teams(user, competition):
        return reason
    if competition.registration != Competition.Registration.ALLOW_LIST or is_organizer(user, competition):
        return None
    if _listed(confirmed_addresses(user), competition):
        return None
    if not (unconfirmed := _listed(addresses_of(user), competition)):
        return (
            f"This competition admits only the addresses that its organizers have listed, and {user} is not "
            "one. Ask them to add it, or use an address that they expect."
        )
    how = (
        "Follow the link that we mail to it" if settings.SENDS_MAIL else "Ask the site's staff to confirm it"
    )
    return f"This competition admits only confirmed addresses, and {unconfirmed[0]} is not confirmed. {how}."


def why_not_founder(user: User, competition: Competition) -> str | None:
    """Where no mail can confirm a listed address, an organizer's approval stands in for it."""
    if not settings.SENDS_MAIL and _listed(addresses_of(user), competition):
        return None
    return why_not_member(user, competition)


def why_approval_needed(founder: User, competition: Competition) -> str | None:
    if is_organizer(founder, competition):
        return None
    if competition.registration == Competition.Registration.APPROVED:
        return "An organizer approves each team before it can upload."
    if why_not_member(founder, competition):
        return "Your address is not confirmed, so an organizer has to approve your team before it can upload."
    # Or else one person could fill a board with teams.
    by_address = Q(submissions__uploader_marks__address_digest__in=address_digests(founder))
    if competition.teams.filter(Q(submissions__uploaded_by=founder) | by_address).exists():
        return "You have uploaded for another team, so an organizer has to approve your new one."
    return None


def _listed(addresses: set[str], competition: Competition) -> list[str]:
    entries = [entry.lstrip("*@.") for entry in re.findall(r"[^\s,;<>]+", competition.allow_list.lower())]
    return sorted(address for address in addresses if any(_covers(entry, address) for entry in entries))


def _covers(entry: str, address: str) -> bool:
    """A domain covers its subdomains."""
    domain = address.rpartition("@")[2]
    return entry in {address, domain} or domain.endswith(f".{entry}")

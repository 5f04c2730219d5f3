"""Who accepted which terms, and when."""

import hashlib
from collections import defaultdict

from sciboard.accounts.models import User
from sciboard.competitions.models import Competition
from sciboard.errors import NotAllowed
from sciboard.teams.models import Membership, Team, TermsAcceptance


def acceptance_of(user: User, competition: Competition) -> TermsAcceptance | None:
    """Of the terms as they read now."""
    return current_acceptances(competition, [user]).get(user.pk)


def members_with_acceptances(team: Team) -> list[tuple[Membership, TermsAcceptance | None]]:
    memberships = list(team.memberships.select_related("user"))
    accepted = current_acceptances(team.competition, [one.user for one in memberships])
    return [(one, accepted.get(one.user_id)) for one in memberships]


def acceptances_by_text(competition: Competition) -> list[list[TermsAcceptance]]:
    """The whole record, also of those who left their teams. The text that was accepted last comes first."""
    groups = defaultdict(list)
    for acceptance in competition.acceptances.select_related("user").order_by("-pk"):
        groups[_version(acceptance.text)].append(acceptance)
    return list(groups.values())


def version_to_accept(user: User, competition: Competition) -> str | None:
    """Names the terms that the user has yet to accept. A form sends it back, to show which text was meant."""
    if not competition.terms.strip() or acceptance_of(user, competition):
        return None
    return _version(competition.terms)


def accept_terms(*, competition: Competition, user: User, version: str) -> None:
    """Record the acceptance if one is due, or decline to go on without it."""
    due = version_to_accept(user, competition)
    if due is None:
        return
    if not version:
        raise NotAllowed("Accept the competition's terms first.")
    if version != due:
        raise NotAllowed("The terms changed while this page was open. Read them again, and accept them.")
    competition.acceptances.create(user=user, text=competition.terms)


def current_acceptances(competition: Competition, users: list[User]) -> dict[int, TermsAcceptance]:
    """Each one's first, by the user's key."""
    accepted = competition.acceptances.filter(user__in=users).order_by("-pk")
    return {one.user_id: one for one in accepted if _version(one.text) == _version(competition.terms)}


def _version(text: str) -> str:
    # By words, as saving the terms in a browser can change their line ends and nothing else.
    return hashlib.sha256(" ".join(text.split()).encode()).hexdigest()

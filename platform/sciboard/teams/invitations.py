"""Nobody is put in a team: they accept an invitation."""

from datetime import timedelta

from django.db import transaction
from django.template.loader import render_to_string
from django.utils import timezone

from sciboard.accounts.models import User
from sciboard.accounts.users import clean_address, confirmed_addresses
from sciboard.competitions.models import Competition
from sciboard.errors import Declined, NotAllowed
from sciboard.jobs.models import Job
from sciboard.mail.sending import Letter, send_mail
from sciboard.teams.membership import add_member
from sciboard.teams.models import Invitation, InvitationQuerySet, Team
from sciboard.teams.questions import describe_member
from sciboard.teams.registration import why_not_member
from sciboard.teams.rules import team_scope
from sciboard.teams.terms import accept_terms

_LIFETIME = timedelta(days=14)
#: Keeps the site from being used to send mail in bulk.
_MOST_IN_A_DAY = 30


def invite(*, team: Team, email: str = "") -> Invitation:
    _check_may_grow(team)
    now = timezone.now()
    if team.invitations.filter(created_at__gt=now - timedelta(days=1)).count() >= _MOST_IN_A_DAY:
        raise Declined(f"A team can make {_MOST_IN_A_DAY} invitations in 24 hours. Try again tomorrow.")
    return team.invitations.create(email=clean_address(email) if email else "", expires_at=now + _LIFETIME)


def mail_invitation(*, invitation: Invitation, sender: User, link: str) -> Job:
    subject = f"Invitation to a team in {invitation.team.competition}"
    body = render_to_string(
        "teams/invitation.txt", {"invitation": invitation, "sender": sender, "link": link}
    )
    letter, scope = Letter(invitation.email, subject, body, sender.email), team_scope(invitation.team_id)
    return send_mail([letter], title=f"Invitation to {invitation.email}", scope=scope, owner=sender)


def revoke(*, invitation: Invitation) -> None:
    Invitation.objects.filter(pk=invitation.pk).update(ended=True)


@transaction.atomic
def accept(
    *, invitation: Invitation, user: User, terms_version: str = "", full_name: str = "", affiliation: str = ""
) -> None:
    team = Team.objects.select_for_update(no_key=True).filter(pk=invitation.team_id).first()
    if team is None or not Invitation.objects.open().filter(pk=invitation.pk).update(ended=True):
        raise Declined("This invitation is no longer open. Ask the team for a new one.")
    _check_may_grow(team)
    if reason := why_not_member(user, team.competition):
        raise NotAllowed(reason)
    add_member(team=team, user=user)
    describe_member(team=team, user=user, full_name=full_name, affiliation=affiliation)
    accept_terms(competition=team.competition, user=user, version=terms_version)


def invitations_for(user: User, competition: Competition) -> InvitationQuerySet:
    """Only to confirmed addresses, as anybody can sign up with somebody else's."""
    return Invitation.objects.open().filter(
        team__competition=competition, email__in=confirmed_addresses(user)
    )


def _check_may_grow(team: Team) -> None:
    if team.status == Team.Status.DISQUALIFIED:
        raise NotAllowed("A disqualified team takes no new members.")

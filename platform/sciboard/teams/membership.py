"""Founding, joining and leaving teams."""

from django.db import transaction

from sciboard.accounts.models import User
from sciboard.competitions.editing import lock
from sciboard.competitions.models import Competition
from sciboard.competitions.rules import has_seen_hidden_gold
from sciboard.errors import Declined, NotAllowed
from sciboard.teams.models import Membership, Team
from sciboard.teams.names import clean_team_name
from sciboard.teams.rules import captain_of


@transaction.atomic
def create_team(*, competition: Competition, name: str, founder: User) -> Team:
    Competition.objects.select_for_update().get(pk=competition.pk)
    team = competition.teams.create(name=clean_team_name(name, competition))
    add_member(team=team, user=founder)
    return team


def why_kept_from_teams(user: User, competition: Competition) -> str | None:
    if has_seen_hidden_gold(user, competition):
        return (
            f"{user} has joined a study that shows this competition's hidden gold, and cannot be in a team."
        )
    return None


@transaction.atomic
def add_member(*, team: Team, user: User) -> None:
    lock(team.competition)
    if reason := why_kept_from_teams(user, team.competition):
        raise NotAllowed(reason)
    membership, is_new = Membership.objects.get_or_create(
        competition=team.competition, user=user, defaults={"team": team}
    )
    if not is_new:
        raise Declined(f"{user} is already in the team “{membership.team}” of this competition.")


@transaction.atomic
def remove_member(*, membership: Membership, actor: User) -> None:
    """Anyone may leave, and the member who joined first may remove the others."""
    team = Team.objects.select_for_update().filter(pk=membership.team_id).first()
    if team is None or not team.memberships.filter(pk=membership.pk).exists():
        return
    if actor not in {membership.user, captain_of(team)}:
        raise NotAllowed("Only the member who joined first can remove others.")
    if team.status == Team.Status.DISQUALIFIED:
        raise NotAllowed("The members of a disqualified team cannot change.")
    if team.memberships.count() > 1:
        membership.delete()
        # Every member has seen these links, and could come back through one.
        team.invitations.update(ended=True)
    elif team.submissions.exists():
        raise Declined("A team that has submitted needs a member. Invite somebody before you leave.")
    else:
        team.delete()

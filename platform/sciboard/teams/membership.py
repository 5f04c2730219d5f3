"""Founding and joining teams."""

from django.db import transaction

from sciboard.accounts.models import User
from sciboard.competitions.models import Competition
from sciboard.errors import Declined
from sciboard.teams.models import Membership, Team
from sciboard.text import clean_name


@transaction.atomic
def create_team(*, competition: Competition, name: str, founder: User) -> Team:
    name = clean_name(name)
    Competition.objects.select_for_update().get(pk=competition.pk)
    # Folded here, because SQLite folds the case of ASCII letters only.
    if name.casefold() in {taken.casefold() for taken in competition.teams.values_list("name", flat=True)}:
        raise Declined(f"This competition already has a team named “{name}”. Choose another name.")
    team = competition.teams.create(name=name)
    add_member(team=team, user=founder)
    return team


def add_member(*, team: Team, user: User) -> None:
    membership, is_new = Membership.objects.get_or_create(
        competition=team.competition, user=user, defaults={"team": team}
    )
    if not is_new:
        raise Declined(f"{user} is already in the team “{membership.team}” of this competition.")

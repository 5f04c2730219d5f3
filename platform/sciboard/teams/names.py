"""Renaming a team."""

from django.db import transaction

from sciboard.accounts.models import User
from sciboard.competitions.changes import record_change
from sciboard.competitions.editing import lock
from sciboard.errors import Declined
from sciboard.teams.models import Team
from sciboard.text import clean_name


@transaction.atomic
def rename_team(*, team: Team, name: str, old_name: str, actor: User) -> None:
    lock(team.competition)
    name = clean_name(name)
    if name.casefold() in {other.name.casefold() for other in team.competition.teams.exclude(pk=team.pk)}:
        raise Declined(f"This competition already has a team named “{name}”. Choose another name.")
    Team.objects.filter(pk=team.pk).update(name=name)
    action = f"Renamed the team {old_name} to {name}"
    record_change(team.competition, actor=actor, action=action, changes={"name": (old_name, name)})

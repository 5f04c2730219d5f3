"""What a team may be called, and renaming it."""

from django.db import transaction

from sciboard.accounts.models import User
from sciboard.competitions.changes import record_change
from sciboard.competitions.editing import lock
from sciboard.competitions.models import Competition
from sciboard.errors import Declined, NotAllowed
from sciboard.teams.models import Team
from sciboard.teams.rules import can_rename_team
from sciboard.text import clean_name, comparable, is_invisible

#: They come with pasted text, and only steer line breaks. Joiners stay, as scripts and emoji need them.
_STRAY = str.maketrans("", "", "\u00ad\u200b\u2060\ufeff")


def clean_team_name(text: str, competition: Competition, team: Team | None = None) -> str:
    """As it is stored, for a new team or for `team`. Ask with the competition locked."""
    if is_invisible(text):
        raise Declined("The name is empty, or has nothing that can be seen.")
    name = clean_name(text.translate(_STRAY))
    wanted = comparable(name)
    for other in competition.teams.all():
        if other != team and comparable(other.name) == wanted:
            raise Declined(f"This competition already has a team named “{other}”. Choose another name.")
    return name


@transaction.atomic
def rename_team(*, team: Team, name: str, old_name: str, actor: User) -> None:
    """`old_name` is the one that the actor saw. Frozen results hold the names that they were made with."""
    # The team before the competition, as an upload locks them.
    current = Team.objects.select_for_update().filter(pk=team.pk).first()
    if current is None or not can_rename_team(actor, current):
        raise NotAllowed("Only an organizer, or the member who joined first, can rename a team.")
    if name == current.name:
        return
    if old_name != current.name:
        raise Declined(f"The team was renamed “{current}” after you opened the page. Nothing was saved.")
    lock(team.competition)
    name = clean_team_name(name, team.competition, team)
    Team.objects.filter(pk=team.pk).update(name=name)
    action = f"Renamed the team {old_name} to {name}"
    record_change(team.competition, actor=actor, action=action, changes={"name": (old_name, name)})

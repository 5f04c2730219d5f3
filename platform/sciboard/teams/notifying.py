"""Whom a competition's mail goes to."""

from collections.abc import Iterable, Mapping

from django.conf import settings
from django.db.models import QuerySet

from sciboard.accounts.models import User
from sciboard.competitions.models import Competition
from sciboard.competitions.rules import competition_scope
from sciboard.mail.models import Topic
from sciboard.mail.notifying import Notification, notify, to_each
from sciboard.teams.models import Membership, Team

_MOST_LISTED = 20


def notify_teams(
    topic: Topic,
    competition: Competition,
    subject: str,
    bodies: Mapping[int, str],
    *,
    sender: User | None = None,
) -> None:
    """`bodies` is by the team's id. Replies go to the sender. Teams cannot see a draft, so it tells none."""
    if competition.is_draft or not settings.SENDS_MAIL:
        return
    members = Membership.objects.filter(team__in=teams_taking_part(competition).filter(pk__in=bodies))
    notifications = (
        Notification(
            one.user, f"[{competition}] {subject}", bodies[one.team_id], sender.email if sender else ""
        )
        for one in members.select_related("user")
    )
    notify(topic, notifications, scope=competition_scope(competition.pk), owner=sender)


def notify_organizers(topic: Topic, competition: Competition, subject: str, body: str) -> None:
    """One that a command has made may have none, and is then run by the site's superusers."""
    people = competition.organizers.filter(is_active=True)
    if not people.exists():
        people = User.objects.filter(is_superuser=True)
    notify(
        topic, to_each(people, f"[{competition}] {subject}", body), scope=competition_scope(competition.pk)
    )


def teams_taking_part(competition: Competition) -> QuerySet[Team]:
    return competition.teams.exclude(status=Team.Status.DISQUALIFIED)


def for_all_teams(competition: Competition, body: str) -> dict[int, str]:
    return dict.fromkeys(competition.teams.values_list("pk", flat=True), body)


def listed(lines: Iterable[str]) -> str:
    every = [f"- {line}" for line in lines]
    rest = [f"and {len(every) - _MOST_LISTED:,} more"] if len(every) > _MOST_LISTED else []
    return "\n".join(every[:_MOST_LISTED] + rest)

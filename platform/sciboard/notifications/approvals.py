"""A team that waits for approval, and one that gets it."""

from collections import defaultdict

from django.db import transaction
from django.urls import reverse

from sciboard.competitions.models import Competition
from sciboard.mail.models import Topic
from sciboard.notifications.news import claim, earliest_news, untold
from sciboard.teams.models import Team
from sciboard.teams.notifying import listed, notify_organizers, notify_teams
from sciboard.text import isolated
from sciboard.web.addresses import site_url


def tell_approval(team: Team) -> None:
    link = site_url(reverse("team", args=[team.competition.slug]))
    body = f"The organizers have approved your team “{isolated(team)}”.\n\nYour team's page: {link}"
    notify_teams(Topic.TEAM_APPROVED, team.competition, "Your team is approved", {team.pk: body})


def tell_waiting_teams() -> None:
    waiting = Team.objects.filter(status=Team.Status.PENDING, created_at__gt=earliest_news())
    by_competition: dict[Competition, dict[str, Team]] = defaultdict(dict)
    for name, team in untold(Topic.TEAM_WAITING, {str(one.pk): one for one in waiting}).items():
        by_competition[team.competition][name] = team
    for competition, news in by_competition.items():
        with transaction.atomic():
            if teams := claim(Topic.TEAM_WAITING, news):
                subject = "A team waits" if len(teams) == 1 else f"{len(teams):,} teams wait"
                link = site_url(reverse("organize_teams", args=[competition.slug]))
                body = (
                    f"{subject} for your approval:\n\n{listed(map(isolated, teams))}\n\nDecide here: {link}"
                )
                notify_organizers(Topic.TEAM_WAITING, competition, f"{subject} for approval", body)

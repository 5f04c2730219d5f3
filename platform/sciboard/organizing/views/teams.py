"""Teams: their standing, what they are granted, and mail to them."""

from functools import partial
from typing import Any

from django.conf import settings
from django.db.models import Count, Max, Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.utils import timezone

from sciboard.accounts.requests import SignedInRequest
from sciboard.competitions.models import Competition
from sciboard.jobs.views import show_on_next_page
from sciboard.organizing import moderation
from sciboard.organizing.forms.people import GrantForm, MailForm, ReasonForm
from sciboard.organizing.views.base import (
    address,
    button,
    form_page,
    paged,
    show,
)
from sciboard.submissions.field_choice import FieldChoice
from sciboard.submissions.forms import PredictionsForm
from sciboard.submissions.lookup import upload_of
from sciboard.submissions.quota import deadline_of, quotas_of
from sciboard.teams.forms import TeamForm
from sciboard.teams.models import Team
from sciboard.teams.names import rename_team
from sciboard.teams.questions import answers_of
from sciboard.teams.terms import acceptances_by_text, members_with_acceptances
from sciboard.web.forms import bind
from sciboard.web.templatetags.site import zone_name

_EFFECT_OF_UPLOAD: dict[str, str] = {
    Team.Status.ACTIVE: "It counts as the team's latest run.",
    Team.Status.PENDING: "It is scored, but stays off the leaderboard until you approve the team.",
    Team.Status.DISQUALIFIED: "It is scored, but stays off the leaderboard while the team is disqualified.",
}


def team_list(request: SignedInRequest, competition: Competition) -> HttpResponse:
    teams = competition.teams.annotate(
        submission_count=Count("submissions"), last_upload=Max("submissions__received_at")
    )
    waiting_first = teams.annotate(is_waiting=Q(status=Team.Status.PENDING)).order_by("-is_waiting", "name")
    return show(
        request,
        competition,
        "teams",
        page=paged(request, waiting_first.prefetch_related("memberships__user")),
        accepted_texts=acceptances_by_text(competition),
    )


def team_page(request: SignedInRequest, competition: Competition, pk: int) -> HttpResponse:
    team = get_object_or_404(competition.teams.prefetch_related("grants"), pk=pk)
    quotas = quotas_of(team, list(competition.phases.filter(is_archived=False)), timezone.now())
    standing = [(phase, quota, deadline_of(team, phase)) for phase, quota in quotas.items()]
    members, answers = members_with_acceptances(team), answers_of(team)
    return show(request, competition, "team", team=team, members=members, answers=answers, standing=standing)


@button("organize_teams")
def activate(request: SignedInRequest, competition: Competition, pk: int) -> str:
    team = get_object_or_404(competition.teams, pk=pk)
    moderation.activate_team(team=team, actor=request.user)
    return f"{team} is active."


def rename(request: SignedInRequest, competition: Competition, pk: int) -> HttpResponse:
    team = get_object_or_404(competition.teams, pk=pk)
    return form_page(
        request,
        competition,
        bind(TeamForm, request, initial={"name": team.name}),
        partial(rename_team, team=team, old_name=team.name, actor=request.user),
        heading=f"Rename {team}",
        intro="Live leaderboards show the new name at once. Frozen results keep the old one.",
        submit="Rename the team",
        done="The team's name is saved.",
        back=address("organize_team", competition, pk),
    )


def disqualify(request: SignedInRequest, competition: Competition, pk: int) -> HttpResponse:
    team = get_object_or_404(competition.teams, pk=pk)
    return form_page(
        request,
        competition,
        bind(ReasonForm, request),
        partial(moderation.disqualify_team, team=team, actor=request.user),
        heading=f"Disqualify {team}",
        intro="It leaves the live leaderboards and can no longer upload. "
        "Its runs are kept, so you can activate it again. A frozen result stays: freeze the next one. "
        "The reason goes to the audit log, and the team does not see it.",
        submit="Disqualify the team",
        done=f"{team} is disqualified.",
        back=address("organize_team", competition, pk),
    )


def grant(request: SignedInRequest, competition: Competition, pk: int, phase_slug: str) -> HttpResponse:
    team = get_object_or_404(competition.teams, pk=pk)
    phase = get_object_or_404(competition.phases, slug=phase_slug)
    granted = team.grants.filter(phase=phase).values().first() or {"extra_submissions": 0}
    return form_page(
        request,
        competition,
        bind(GrantForm, request, zone=phase.time_zone, initial=granted),
        partial(moderation.set_grant, team=team, phase=phase, actor=request.user),
        heading=f"Grant {team} more in {phase}",
        intro=f"Type the deadline in the phase's zone: {zone_name(phase.time_zone)}.",
        submit="Save",
        done="The grant is saved.",
        back=address("organize_team", competition, pk),
    )


def upload(request: SignedInRequest, competition: Competition, pk: int, phase_slug: str) -> HttpResponse:
    team = get_object_or_404(competition.teams, pk=pk)
    phase = get_object_or_404(competition.phases, slug=phase_slug)

    def send(file: Any, **chosen: str) -> str:
        return moderation.upload_for_team(
            team=team, phase=phase, upload=upload_of(request, file, FieldChoice(**chosen))
        ).get_absolute_url()

    return form_page(
        request,
        competition,
        bind(PredictionsForm, request),
        send,
        heading=f"Upload for {team} in {phase}",
        intro=f"{_EFFECT_OF_UPLOAD[team.status]} It costs no quota, and no deadline applies.",
        submit="Check and submit",
        done=f"The file is submitted for {team}. {_EFFECT_OF_UPLOAD[team.status]}",
        back=address("organize_team", competition, pk),
    )


def mail(request: SignedInRequest, competition: Competition) -> HttpResponse:
    return form_page(
        request,
        competition,
        bind(MailForm, request),
        lambda **text: show_on_next_page(
            request, moderation.mail_teams(competition=competition, actor=request.user, **text)
        ),
        template="mail",
        heading="Mail all teams",
        submit="Send",
        done="The mail is on its way. The dashboard also shows whom it has reached.",
        back=address("organize_teams", competition),
        addresses=moderation.team_addresses(competition),
        sends_mail=settings.SENDS_MAIL,
    )

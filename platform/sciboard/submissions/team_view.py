"""A team's own page: its runs, members and invitations."""

from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache

from sciboard.accounts.requests import SignedInRequest
from sciboard.competitions.lookup import find_competition
from sciboard.jobs.models import Job
from sciboard.submissions.history import histories_of
from sciboard.teams import terms
from sciboard.teams.questions import answers_of
from sciboard.teams.rules import can_rename_team, captain_of, team_of, team_scope
from sciboard.teams.views import founding_page


@never_cache
@login_required
def team_page(request: SignedInRequest, slug: str) -> HttpResponse:
    competition = find_competition(request.user, slug)
    team = team_of(request.user, competition)
    if team is None:
        return founding_page(request, competition)
    phases = competition.phases.filter(is_archived=False).select_related("split__track", "split__gold")
    answers = answers_of(team)
    context = {
        "competition": competition,
        "team": team,
        "histories": histories_of(request.user, team, list(phases)),
        "members": terms.members_with_acceptances(team),
        "answers": answers,
        "lacks_answers": any(question.is_required and not text for question, text in answers.items()),
        "is_captain": captain_of(team) == request.user,
        "can_rename": can_rename_team(request.user, team),
        "invitations": team.invitations.open(),
        "undelivered": Job.objects.filter(scope=team_scope(team.pk)).exclude(state=Job.State.DONE),
        "terms_version": terms.version_to_accept(request.user, competition),
        "acceptances": competition.acceptances.filter(user=request.user),
    }
    return render(request, "teams/team.html", context)

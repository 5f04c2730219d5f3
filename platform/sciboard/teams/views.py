from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import redirect, render

from sciboard import policy
from sciboard.competitions.lookup import find_competition
from sciboard.teams.membership import create_team
from sciboard.text import NAME_LENGTH
from sciboard.web.forms import errors_shown_on
from sciboard.web.requests import SignedInRequest, next_url


class TeamForm(forms.Form):
    name = forms.CharField(label="Team name", max_length=NAME_LENGTH, help_text="Shown on the leaderboard.")


@login_required
def team_page(request: SignedInRequest, slug: str) -> HttpResponse:
    competition = find_competition(request.user, slug)
    if team := policy.team_of(request.user, competition):
        return render(request, "teams/team.html", {"competition": competition, "team": team})
    form = TeamForm(request.POST or None)
    if form.is_valid():
        with errors_shown_on(form):
            team = create_team(competition=competition, name=form.cleaned_data["name"], founder=request.user)
            messages.success(request, f"Your team “{team}” is ready.")
            return redirect(next_url(request) or request.path)
    return render(request, "teams/create.html", {"competition": competition, "form": form})

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from sciboard.accounts.models import User
from sciboard.accounts.requests import SignedInRequest
from sciboard.competitions.lookup import find_competition
from sciboard.competitions.models import Competition
from sciboard.errors import Declined
from sciboard.teams import invitations, questions, registration, terms
from sciboard.teams.forms import DetailsForm, FoundingForm
from sciboard.teams.membership import remove_member
from sciboard.teams.models import Invitation, Team
from sciboard.teams.names import rename_team
from sciboard.teams.rules import team_of
from sciboard.web.addresses import absolute_url
from sciboard.web.errors import error_response
from sciboard.web.forms import bind, check_not_stale, errors_shown_on, shown_version
from sciboard.web.notices import outcome_shown
from sciboard.web.requests import next_url


def founding_page(request: SignedInRequest, competition: Competition) -> HttpResponse:
    unanswered = dict.fromkeys(competition.questions.all(), "")
    form = FoundingForm(request.POST or None, answers=unanswered, initial=_latest_details(request.user))
    if form.is_valid():
        with errors_shown_on(form):
            team = registration.register_team(
                competition=competition,
                name=form.cleaned_data["name"],
                founder=request.user,
                terms_version=request.POST.get("terms", ""),
                answers=form.answers,
                **form.member,
            )
            messages.success(request, f"Your team “{team}” is registered.")
            return redirect(next_url(request) or request.path)
    context = {
        "competition": competition,
        "form": form,
        "obstacle": registration.why_not_founder(request.user, competition),
        "approval": registration.why_approval_needed(request.user, competition),
        "invitations": invitations.invitations_for(request.user, competition),
        "terms_version": terms.version_to_accept(request.user, competition),
    }
    return render(request, "teams/create.html", context)


@never_cache
@login_required
def details_page(request: SignedInRequest, slug: str) -> HttpResponse:
    team = _own_team(request, slug)
    own = team.memberships.filter(user=request.user).values("full_name", "affiliation").first()
    form = bind(DetailsForm, request, answers=questions.answers_of(team), initial=own)
    if form.is_valid():
        with errors_shown_on(form):
            check_not_stale(request, form)
            questions.save_answers(team=team, answers=form.answers, by=request.user)
            questions.describe_member(team=team, user=request.user, **form.member)
            messages.success(request, "The details are saved.")
            return redirect("team", slug)
    context = {"competition": team.competition, "form": form, "shown": shown_version(request, form)}
    return render(request, "teams/details.html", context | {"is_under_team": True})


@require_POST
@login_required
def rename(request: SignedInRequest, slug: str) -> HttpResponse:
    team = _own_team(request, slug)
    name, old_name = request.POST.get("name", ""), request.POST.get("old_name", team.name)
    with outcome_shown(request, "The team's name is saved."):
        rename_team(team=team, name=name, old_name=old_name, actor=request.user)
    return redirect("team", slug)


@require_POST
@login_required
def accept_new_terms(request: SignedInRequest, slug: str) -> HttpResponse:
    competition = _own_team(request, slug).competition
    with outcome_shown(request, "You have accepted the terms."):
        terms.accept_terms(competition=competition, user=request.user, version=request.POST.get("terms", ""))
    return redirect("team", slug)


@require_POST
@login_required
def remove(request: SignedInRequest, slug: str, pk: int) -> HttpResponse:
    membership = get_object_or_404(_own_team(request, slug).memberships, pk=pk)
    with outcome_shown(request, f"{membership.user} is no longer in “{membership.team}”."):
        remove_member(membership=membership, actor=request.user)
    return redirect("team", slug)


@require_POST
@login_required
def invite(request: SignedInRequest, slug: str) -> HttpResponse:
    team, email = _own_team(request, slug), request.POST.get("email", "").strip()
    by_mail = bool(email) and settings.SENDS_MAIL
    done = (
        f"The invitation is on its way to {email}."
        if by_mail
        else "Copy the link under Invitations, and send it."
    )
    with outcome_shown(request, done):
        invitation = invitations.invite(team=team, email=email)
        if by_mail:
            link = absolute_url(request, invitation.get_absolute_url())
            invitations.mail_invitation(invitation=invitation, sender=request.user, link=link)
    return redirect("team", slug)


@require_POST
@login_required
def revoke(request: SignedInRequest, slug: str, pk: int) -> HttpResponse:
    invitations.revoke(invitation=get_object_or_404(_own_team(request, slug).invitations, pk=pk))
    messages.success(request, "That link no longer works.")
    return redirect("team", slug)


@never_cache
def invitation_page(request: HttpRequest, key: str) -> HttpResponse:
    invitation = Invitation.objects.open().filter(key=key).first()
    if invitation is None:
        own = Team.objects.filter(invitations__key=key, memberships__user=request.user.pk or 0).first()
        if own:
            return redirect("team", own.competition.slug)
        return error_response(
            request, 404, "This invitation was used or revoked, or has expired. Ask the team for a new one."
        )
    competition = find_competition(request.user, invitation.team.competition.slug)
    context: dict[str, object] = {"competition": competition, "invitation": invitation}
    if request.user.is_authenticated:
        form = bind(DetailsForm, request, answers={}, initial=_latest_details(request.user))
        if form.is_valid():
            try:
                version = request.POST.get("terms", "")
                invitations.accept(
                    invitation=invitation, user=request.user, terms_version=version, **form.member
                )
            except Declined as reason:
                context["declined"] = reason
            else:
                messages.success(request, f"You have joined “{invitation.team}”.")
                return redirect("team", competition.slug)
        context |= {
            "form": form,
            "own_team": team_of(request.user, competition),
            "obstacle": registration.why_not_member(request.user, competition),
            "terms_version": terms.version_to_accept(request.user, competition),
        }
    return render(request, "teams/invitation.html", context)


def _latest_details(user: User) -> dict[str, str]:
    """What they gave in another competition, to start from."""
    latest = user.memberships.exclude(full_name="", affiliation="").last()
    return {"full_name": latest.full_name, "affiliation": latest.affiliation} if latest else {}


def _own_team(request: SignedInRequest, slug: str) -> Team:
    if team := team_of(request.user, find_competition(request.user, slug)):
        return team
    raise Http404

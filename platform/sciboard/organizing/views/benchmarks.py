"""Starting a competition or a track: first the benchmark, then its options."""

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.text import slugify

from sciboard.accounts.requests import SignedInRequest
from sciboard.accounts.rules import can_create_competitions
from sciboard.competitions import creation, splits
from sciboard.competitions.models import Competition
from sciboard.organizing.forms.competition import BenchmarkForm, NewCompetitionForm, TrackForm
from sciboard.organizing.views.base import address, button, form_page, show
from sciboard.web.forms import bind
from scoring import get_benchmark
from scoring.setup import starts_from_gold


def new_competition(request: SignedInRequest) -> HttpResponse:
    if not can_create_competitions(request.user):
        raise PermissionDenied
    choice = BenchmarkForm(request.GET or None)
    if not choice.is_valid():
        return show(request, None, "benchmark", form=choice, heading="New competition")
    name = choice.cleaned_data["benchmark"]
    if _goes_to_gold(request, name):
        return redirect("organize_new_from_gold")
    form = bind(NewCompetitionForm, request, benchmark_name=name)

    @transaction.atomic
    def create(slug: str, title: str, **_: object) -> str:
        summary = get_benchmark(name, form.options).description[:400]
        competition = creation.create_competition(slug=slug, title=title, summary=summary, actor=request.user)
        return _add_track(request, competition, slugify(name), name, form)

    return form_page(
        request,
        None,
        form,
        create,
        template="track",
        heading=f"New competition: {get_benchmark(name).title}",
        intro="It starts as a draft, which only you see. Next come the gold, the phases, and publishing.",
        submit="Create the draft",
        done="The draft is made. Now upload its first split.",
        back=reverse("organize_new"),
    )


def new_track(request: SignedInRequest, competition: Competition) -> HttpResponse:
    choice = BenchmarkForm(request.GET or None)
    if not choice.is_valid():
        return show(request, competition, "benchmark", form=choice, heading="New track")
    name = choice.cleaned_data["benchmark"]
    if _goes_to_gold(request, name):
        return redirect(address("organize_new_track_from_gold", competition))
    form = bind(TrackForm, request, benchmark_name=name, initial={"slug": slugify(name)})
    return form_page(
        request,
        competition,
        form,
        lambda slug, **_: _add_track(request, competition, slug, name, form),
        template="track",
        heading=f"New track: {get_benchmark(name).title}",
        submit="Add the track",
        done="The track is added. Now upload its first split.",
        back=address("organize_data", competition),
    )


@button("organize_data")
def remove_track(request: SignedInRequest, competition: Competition, pk: int) -> str:
    splits.remove_track(track=get_object_or_404(competition.tracks, pk=pk), actor=request.user)
    return "The track is removed."


def _goes_to_gold(request: SignedInRequest, benchmark_name: str) -> bool:
    """An address that names only the benchmark still leads to the form of all its options."""
    return "guided" in request.GET and starts_from_gold(get_benchmark(benchmark_name))


def _add_track(
    request: SignedInRequest, competition: Competition, slug: str, benchmark_name: str, form: TrackForm
) -> str:
    track = creation.add_track(
        competition=competition,
        slug=slug,
        benchmark_name=benchmark_name,
        options=form.options,
        actor=request.user,
    )
    return address("organize_new_split", competition, track.pk)

"""Adding, changing, closing, revealing and removing phases."""

from functools import partial
from typing import Any

from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import get_object_or_404

from sciboard.accounts.requests import SignedInRequest
from sciboard.competitions import creation, phases
from sciboard.competitions.models import Competition, Phase, Split
from sciboard.organizing.forms.phase import PhaseForm, RevealForm
from sciboard.organizing.views.base import (
    address,
    confirmation,
    form_page,
    show,
)
from sciboard.organizing.views.data import find_split
from sciboard.submissions.reranking import change_phase, rerankings
from sciboard.web.forms import bind


def phase_list(request: SignedInRequest, competition: Competition) -> HttpResponse:
    all_splits = Split.objects.filter(track__competition=competition).select_related("track")
    listed = competition.phases.select_related("split__track").annotate(submission_count=Count("submissions"))
    listed = listed.order_by("pk")
    has_several_tracks = len({phase.split.track_id for phase in listed}) > 1
    return show(
        request,
        competition,
        "phases",
        phases=listed,
        splits=all_splits,
        has_several_tracks=has_several_tracks,
    )


def new_phase(request: SignedInRequest, competition: Competition, pk: int) -> HttpResponse:
    split = find_split(competition, pk)
    blank = Phase(
        split=split, slug=split.name, title=split.name.capitalize(), **creation.phase_defaults(split)
    )
    if latest := competition.phases.last():
        blank.time_zone = latest.time_zone
    return form_page(
        request,
        competition,
        bind(PhaseForm, request, phase=blank),
        partial(creation.add_phase, split=split, actor=request.user),
        template="phase",
        heading=f"New phase on the split {split}",
        submit="Add the phase",
        done="The phase is added.",
        back=address("organize_phases", competition),
    )


def edit_phase(request: SignedInRequest, competition: Competition, phase_slug: str) -> HttpResponse:
    phase = get_object_or_404(competition.phases, slug=phase_slug)

    def save(**fields: Any) -> str | None:
        job = change_phase(phase=phase, actor=request.user, **fields)
        return job.get_absolute_url() if job else None

    return form_page(
        request,
        competition,
        bind(PhaseForm, request, phase=phase),
        save,
        template="phase",
        reranking=rerankings(phase).unfinished().first(),
        heading=f"Settings of {phase}",
        submit="Save",
        done="The phase is saved.",
        back=address("organize_phases", competition),
    )


def close_phase(request: SignedInRequest, competition: Competition, phase_slug: str) -> HttpResponse:
    phase = get_object_or_404(competition.phases, slug=phase_slug)
    return confirmation(
        request,
        competition,
        partial(phases.close_phase, phase=phase, actor=request.user),
        heading=f"Close {phase} now",
        intro="Its deadline becomes this moment. Teams that were given a later deadline keep it.",
        submit="Close the phase",
        done="The phase is closed.",
        back=address("organize_phases", competition),
    )


def reveal_phase(request: SignedInRequest, competition: Competition, phase_slug: str) -> HttpResponse:
    phase = get_object_or_404(competition.phases, slug=phase_slug)
    return form_page(
        request,
        competition,
        bind(RevealForm, request, phase=phase),
        partial(phases.reveal_phase, phase=phase, actor=request.user),
        heading=f"Reveal {phase}",
        intro="Its leaderboard becomes public at once. If it has a private part, that decides the ranks.",
        submit="Reveal the scores",
        done="The scores are revealed.",
        back=address("organize_phases", competition),
    )


def remove_phase(request: SignedInRequest, competition: Competition, phase_slug: str) -> HttpResponse:
    phase = get_object_or_404(competition.phases, slug=phase_slug)
    return confirmation(
        request,
        competition,
        partial(phases.remove_phase, phase=phase, actor=request.user),
        heading=f"Remove the phase {phase}",
        intro="Its settings and reported rows are deleted. Its split stays.",
        submit="Remove the phase",
        done="The phase is removed.",
        back=address("organize_phases", competition),
    )

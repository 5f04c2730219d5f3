"""Splits: uploading one, what was read from it, and its gold's release."""

from functools import partial

from django.db.models import Count, Exists, OuterRef, Prefetch
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect

from sciboard.accounts.requests import SignedInRequest
from sciboard.competitions import loading, splits
from sciboard.competitions.contents import field_names, image_warnings
from sciboard.competitions.gold import current_gold
from sciboard.competitions.inputs import input_names
from sciboard.competitions.item_display import item_displays
from sciboard.competitions.models import Competition, Split
from sciboard.drafting.models import Figure
from sciboard.drafting.statuses import status_counts
from sciboard.jobs.models import Job
from sciboard.organizing.forms.data import ImagesForm, SplitForm
from sciboard.organizing.views.base import (
    address,
    button,
    confirmation,
    show,
)
from sciboard.organizing.views.following import upload_page
from sciboard.web.uploads import accepts_datasets
from scoring.drafting.questions import has_question_types

_PREVIEWED_ITEMS = 5


def find_split(competition: Competition, pk: int) -> Split:
    return get_object_or_404(
        Split.objects.select_related("track", "gold"), pk=pk, track__competition=competition
    )


def data(request: SignedInRequest, competition: Competition) -> HttpResponse:
    has_figures = Exists(Figure.objects.filter(split=OuterRef("pk")))
    listed = Split.objects.annotate(image_count=Count("images"), is_figure_set=has_figures).order_by("pk")
    tracks = competition.tracks.prefetch_related(Prefetch("splits", listed), "splits__gold", "splits__phases")
    draftable = [track for track in tracks if has_question_types(track.benchmark)]
    return show(request, competition, "data", tracks=tracks, draftable=draftable)


@accepts_datasets
def new_split(request: SignedInRequest, competition: Competition, pk: int) -> HttpResponse:
    track = get_object_or_404(competition.tracks, pk=pk)

    def start(form: SplitForm) -> Job:
        given = {name: form.cleaned_data[name] for name in ("name", "gold", "images", "gold_is_public")}
        return loading.queue_split(track=track, rename=form.rename, actor=request.user, **given)

    return upload_page(
        request,
        "organizing/new_split.html",
        partial(SplitForm, benchmark=track.benchmark),
        start,
        competition=competition,
        heading=f"New split for {track.benchmark.title}",
        submit="Upload and preview",
        back=address("organize_data", competition),
    )


@accepts_datasets
def split_page(request: SignedInRequest, competition: Competition, pk: int) -> HttpResponse:
    split = find_split(competition, pk)
    if not split.gold and split.figures.exists():
        return redirect(address("organize_figures", competition, pk))
    return upload_page(
        request,
        "organizing/split.html",
        ImagesForm,
        lambda form: loading.queue_images(split=split, actor=request.user, **form.cleaned_data),
        competition=competition,
        split=split,
        **(_preview(split) if split.gold else {}),
    )


def release_gold(request: SignedInRequest, competition: Competition, pk: int) -> HttpResponse:
    split = find_split(competition, pk)
    return confirmation(
        request,
        competition,
        partial(splits.update_split, split=split, gold_is_public=True, actor=request.user),
        heading=f"Release the gold of {split}",
        intro="Anybody will be able to download every answer and field, and to see results item by item.",
        submit="Release the gold",
        done="The gold is public.",
        back=address("organize_split", competition, pk),
    )


@button("organize_data")
def hide_gold(request: SignedInRequest, competition: Competition, pk: int) -> str:
    splits.update_split(split=find_split(competition, pk), gold_is_public=False, actor=request.user)
    return "The gold is hidden again. Copies that were downloaded stay out there."


@button("organize_data")
def optional_inputs(request: SignedInRequest, competition: Competition, pk: int) -> str:
    gives = "give" in request.POST
    splits.update_split(split=find_split(competition, pk), gives_optional_inputs=gives, actor=request.user)
    return "Teams now get the optional inputs." if gives else "Teams no longer get the optional inputs."


def remove_split(request: SignedInRequest, competition: Competition, pk: int) -> HttpResponse:
    split = find_split(competition, pk)
    return confirmation(
        request,
        competition,
        partial(splits.remove_split, split=split, actor=request.user),
        heading=f"Remove the split {split}",
        intro="Its gold and images are deleted.",
        submit="Remove the split",
        done="The split is removed.",
        back=address("organize_data", competition),
    )


def _preview(split: Split) -> dict[str, object]:
    present = field_names(split)
    given = present.intersection(input_names(split))
    first = current_gold(split).items[:_PREVIEWED_ITEMS]
    return {
        "first_items": list(zip(first, item_displays(split, first), strict=True)),
        "given_fields": sorted(given),
        "kept_fields": sorted(present - given),
        "image_warnings": image_warnings(split),
        "statuses": status_counts(split) if has_question_types(split.benchmark) else [],
    }

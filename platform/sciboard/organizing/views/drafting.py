"""Figure sets: uploading one, its contact sheet, and drafting a split from it."""

from functools import partial

from django.conf import settings
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from sciboard.accounts.requests import SignedInRequest
from sciboard.competitions.models import Competition
from sciboard.drafting.figure_sets import SELECTIONS, figure_counts, included_figures, set_excluded
from sciboard.drafting.jobs import drafting_jobs, queue_drafting, queue_figures
from sciboard.jobs.models import Job
from sciboard.organizing.forms.drafting import DraftingForm, FiguresForm
from sciboard.organizing.views.base import address, paged
from sciboard.organizing.views.data import find_split
from sciboard.organizing.views.following import outcome_page, upload_page
from sciboard.web.forms import bind, errors_shown_on
from sciboard.web.requests import next_url
from sciboard.web.uploads import accepts_datasets
from scoring.drafting.prompt import DEFAULT_FIGURE_TYPES


@accepts_datasets
def new_figures(request: SignedInRequest, competition: Competition, pk: int) -> HttpResponse:
    track = get_object_or_404(competition.tracks, pk=pk)

    return upload_page(
        request,
        "drafting/upload.html",
        FiguresForm,
        lambda form: queue_figures(track=track, actor=request.user, **form.cleaned_data),
        competition=competition,
        heading="Build a split from figures",
        submit="Upload and check",
        back=address("organize_data", competition),
    )


def contact_sheet(request: SignedInRequest, competition: Competition, pk: int) -> HttpResponse:
    split = find_split(competition, pk)
    shown = request.GET.get("show", "")
    shown = shown if shown in SELECTIONS else "all"
    counts = figure_counts(split)
    context = {
        "competition": competition,
        "split": split,
        "shown": shown,
        "counts": counts,
        "selections": [(name, name.replace("_", " ").capitalize(), count) for name, count in counts.items()],
        "page": paged(request, split.figures.filter(SELECTIONS[shown]).select_related("image", "original")),
    }
    return render(request, "drafting/sheet.html", context)


@require_POST
def exclude(request: SignedInRequest, competition: Competition, pk: int) -> HttpResponse:
    """`exclude` or `include` names a figure or a selection. It is no toggle, so a stale page does no harm."""
    split, is_excluded = find_split(competition, pk), "exclude" in request.POST
    which = request.POST.get("exclude" if is_excluded else "include", "")
    change = partial(set_excluded, split=split, is_excluded=is_excluded, actor=request.user)
    back = next_url(request) or address("organize_figures", competition, pk)
    if which in SELECTIONS:
        count = change(figures=split.figures.filter(SELECTIONS[which]))
        messages.success(request, f"Figures {'excluded' if is_excluded else 'included again'}: {count:,}.")
    elif which.isdecimal() and len(which) < 19:
        change(figures=split.figures.filter(pk=int(which)))
        back += f"#figure-{which}"
    return redirect(back)


def drafting_page(request: SignedInRequest, competition: Competition, pk: int) -> HttpResponse:
    """It shows the set's latest job, and starts from that one's settings."""
    split = find_split(competition, pk)
    job = drafting_jobs(split).first()
    if job and job.state == Job.State.DONE and "url" in job.result and "started" in request.GET:
        return outcome_page(request, job)
    last = {name: value for name, value in (job.arguments if job else {}).items() if value}
    types = ", ".join(last.get("figure_types", DEFAULT_FIGURE_TYPES))
    initial = {
        "name": "drafted",
        "endpoint": next(iter(settings.ENDPOINTS), ""),
        **last,
        "figure_types": types,
    }
    form = bind(DraftingForm, request, initial=initial)
    if form.is_valid():
        with errors_shown_on(form):
            if "trial" not in request.POST:
                form.cleaned_data["limit"] = None
            queue_drafting(figure_set=split, actor=request.user, **form.cleaned_data)
            return redirect(f"{request.path}?started")
    context = {
        "competition": competition,
        "split": split,
        "figure_count": included_figures(split).count(),
        "has_endpoints": bool(settings.ENDPOINTS),
        "job": job,
        "form": form,
    }
    return render(request, "drafting/draft.html", context)

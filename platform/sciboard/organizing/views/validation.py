"""A validation's trial round, and applying its edits to a drafted set."""

from collections import Counter
from dataclasses import replace

from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils import timezone

from sciboard.accounts.requests import SignedInRequest
from sciboard.competitions.item_display import ItemDisplay, item_displays
from sciboard.competitions.models import Competition
from sciboard.errors import Declined
from sciboard.jobs.views import show_on_next_page
from sciboard.organizing.views.base import button
from sciboard.studies import applying
from sciboard.studies.applying import Standing
from sciboard.studies.forms import ApplyingForm
from sciboard.studies.jobs import queue_applying
from sciboard.studies.models import Study
from sciboard.studies.validation_report import trial_results, trial_versions
from scoring import ItemView

_FIGURES_ON_A_PAGE = 10


def trial_page(request: SignedInRequest, competition: Competition, pk: int) -> HttpResponse:
    study = get_object_or_404(competition.studies, pk=pk)
    figures = trial_versions(study)
    page = Paginator(list(figures), _FIGURES_ON_A_PAGE).get_page(request.GET.get("page"))
    displays = _figure_displays(study, list(page))
    context = {
        "competition": competition,
        "study": study,
        "results": trial_results(study, figures),
        "page": page,
        "figures": [(display, figures[key]) for key, display in zip(page, displays, strict=True)],
    }
    return render(request, "studies/trial.html", context)


def edits_page(request: SignedInRequest, competition: Competition, pk: int) -> HttpResponse:
    study, now = get_object_or_404(competition.studies, pk=pk), timezone.now()
    context: dict[str, object] = {"competition": competition, "study": study}
    if study.is_on_drafts:
        figures, unfinished = applying.judged_figures(study)
        ready, counts = applying.ready_versions(figures, now), Counter(one.standing for one in figures)
        shown = request.GET.get("show") if request.GET.get("show") in Standing.values else Standing.READY
        listed = [one for one in figures if one.standing == shown]
        page = Paginator(listed, _FIGURES_ON_A_PAGE).get_page(request.GET.get("page"))
        context |= {
            "ready": len(ready),
            "questions": applying.question_counts(version for _, version in ready),
            "unfinished": unfinished,
            "at_once": applying.publishes_at_once(study),
            "seen": applying.fingerprint(study, ready),
            "as_of": now.isoformat(),
            "tabs": [(standing, counts[standing]) for standing in Standing],
            "shown": shown,
            "page": page,
            "figures": list(zip(_figure_displays(study, [one.key for one in page]), page, strict=True)),
        }
    return render(request, "studies/edits.html", context)


@button("organize_studies")
def apply(request: SignedInRequest, competition: Competition, pk: int) -> str:
    study, form = _on_drafts(competition, pk), ApplyingForm(request.POST)
    if not form.is_valid():
        raise Declined("Nothing was applied. Open the preview again.")
    show_on_next_page(request, queue_applying(study=study, actor=request.user, **form.cleaned_data))
    return "The edits are being applied."


@button("organize_studies")
def choose(request: SignedInRequest, competition: Competition, pk: int) -> str:
    sent = {name: request.POST.get(name, "") for name in ("key", "chosen", "seen")}
    applying.choose_version(study=_on_drafts(competition, pk), actor=request.user, **sent)
    return "That version counts."


def _on_drafts(competition: Competition, pk: int) -> Study:
    study = get_object_or_404(competition.studies, pk=pk)
    if not study.is_on_drafts:
        raise Declined("This study is not on a drafted set, so its edits go through the review queue.")
    return study


def _figure_displays(study: Study, item_ids: list[str]) -> list[ItemDisplay]:
    """The images and captions of these items, without their questions."""
    displays = item_displays(study.split, [study.items[item_id] for item_id in item_ids])
    return [replace(one, view=ItemView(question="", caption=one.view.caption)) for one in displays]

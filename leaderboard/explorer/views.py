from collections.abc import Mapping, Sequence

import numpy as np
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render

from leaderboard.explorer.catalogue import Catalogue, catalogue_shown_to
from leaderboard.explorer.forms import RIGHT, UNSOLVED, FilterForm
from leaderboard.explorer.outcomes import has_full_run, unsolved
from leaderboard.explorer.statistics import statistics_shown_to
from leaderboard.runs.answers import AnsweredItem, answered_items
from leaderboard.runs.forms import chosen_runs
from leaderboard.runs.grades import grades_of
from leaderboard.runs.lookup import ShownRun, listed_runs, own_runs, scored_rows
from leaderboard.runs.misjudged import KINDS, misjudged, ranking_statistic
from leaderboard.runs.views import ITEMS_ON_A_PAGE
from sciboard.accounts.models import Viewer
from sciboard.competitions.gold import current_gold
from sciboard.competitions.item_display import item_displays
from sciboard.competitions.lookup import find_phase, with_access_facts
from sciboard.competitions.models import Phase
from sciboard.competitions.rules import can_explore, can_view_gold
from sciboard.review.rules import can_report_gold

# Each run on a page costs a reading of its file, the first time.
_RUNS_IN_THE_LIST = 4
_RUNS_ON_AN_ITEM_PAGE = 10


def items_page(request: HttpRequest, slug: str, phase_slug: str) -> HttpResponse:
    viewer, phase = request.user, _explored_phase(request, slug, phase_slug)
    catalogue, answering = catalogue_shown_to(viewer, phase.split), _answering_runs(viewer, phase)
    form = FilterForm(
        request.GET,
        catalogue.facets,
        with_runs=can_view_gold(viewer, phase.split),
        with_misjudged=bool(ranking_statistic(phase)),
    )
    run = chosen_runs(form, viewer, phase).get("run")
    if run and not run.is_current:
        form.add_error("run", "This run is not scored on the current gold. Choose another.")
    found = [] if form.errors else _filtered(viewer, phase, catalogue, form, run)
    page = Paginator(found, ITEMS_ON_A_PAGE).get_page(request.GET.get("page"))
    others = [pk for pk in answering if not run or pk != run.submission.pk]
    chosen = [run] if run and not form.errors else []
    runs = chosen + listed_runs(viewer, phase, others[: _RUNS_IN_THE_LIST - len(chosen)])
    context = {
        "form": form,
        "page": page,
        "answered_items": _shown_items(viewer, phase, list(page), runs),
        "has_more_runs": len(answering) > len(runs),
        "has_full_run": bool(answering) and has_full_run(viewer, phase),
        "own_run": next(iter(own_runs(viewer, phase)), None),
        "total": len(catalogue.texts),
    }
    return _render(request, phase, "items", context)


def item_page(request: HttpRequest, slug: str, phase_slug: str) -> HttpResponse:
    viewer, phase = request.user, _explored_phase(request, slug, phase_slug)
    try:
        position = current_gold(phase.split).ids.index(request.GET.get("id", ""))
    except ValueError:
        raise Http404 from None
    page = Paginator(_answering_runs(viewer, phase), _RUNS_ON_AN_ITEM_PAGE).get_page(request.GET.get("page"))
    [answered] = _shown_items(viewer, phase, [position], listed_runs(viewer, phase, list(page)))
    categories = catalogue_shown_to(viewer, phase.split).categories_at(position)
    can_report = can_report_gold(viewer, phase.split)
    context = {"answered": answered, "page": page, "categories": categories, "can_report": can_report}
    return _render(request, phase, "item", context)


def statistics_page(request: HttpRequest, slug: str, phase_slug: str) -> HttpResponse:
    phase = _explored_phase(request, slug, phase_slug)
    statistics = statistics_shown_to(request.user, phase.split)
    return _render(request, phase, "statistics", {"statistics": statistics})


def _explored_phase(request: HttpRequest, slug: str, phase_slug: str) -> Phase:
    phase = find_phase(request.user, slug, phase_slug)
    if not can_explore(request.user, phase):
        raise Http404
    return phase


def _render(request: HttpRequest, phase: Phase, name: str, context: Mapping[str, object]) -> HttpResponse:
    phases = with_access_facts(phase.competition.phases.all())
    shared = {
        "competition": phase.competition,
        "phase": phase,
        "benchmark": phase.benchmark,
        "is_exploring": True,
        "shows_gold": can_view_gold(request.user, phase.split),
        "other_phases": [one for one in phases.exclude(pk=phase.pk) if can_explore(request.user, one)],
    }
    return render(request, f"leaderboard/explorer/{name}.html", {**shared, **context})


def _answering_runs(viewer: Viewer, phase: Phase) -> list[int]:
    """The keys of the runs whose answers are shown beside the gold: the team's newest, then the board's."""
    if not can_view_gold(viewer, phase.split):
        return []
    return list(dict.fromkeys([*list(own_runs(viewer, phase))[:1], *scored_rows(viewer, phase)]))


def _filtered(
    viewer: Viewer, phase: Phase, catalogue: Catalogue, form: FilterForm, run: ShownRun | None
) -> list[int]:
    found = catalogue.matching(form.cleaned_data["q"], form.categories())
    outcome = form.cleaned_data.get("show")
    if outcome == UNSOLVED:
        found = found[unsolved(viewer, phase)[found]]
    elif outcome in KINDS and run and (statistic := ranking_statistic(phase)):
        extreme_first = misjudged(run, statistic)[outcome].positions
        found = extreme_first[np.isin(extreme_first, found)]
    elif outcome and run:
        grades = grades_of(run)
        found = found[grades.was_asked[found] & ((grades.correctness[found] == 1) == (outcome == RIGHT))]
    positions: list[int] = found.tolist()
    return positions


def _shown_items(
    viewer: Viewer, phase: Phase, positions: Sequence[int], runs: Sequence[ShownRun]
) -> list[AnsweredItem]:
    if can_view_gold(viewer, phase.split):
        return answered_items(phase.split, positions, runs)
    items = current_gold(phase.split).items
    return [AnsweredItem(display) for display in item_displays(phase.split, [items[at] for at in positions])]

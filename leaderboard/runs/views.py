import numpy as np
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from leaderboard.rules import can_view_category_sizes, can_view_confusion, slice_rule
from leaderboard.runs import figures
from leaderboard.runs.answers import answered_items, disagreements
from leaderboard.runs.forms import PairForm, chosen_runs
from leaderboard.runs.lookup import ShownRun, find_run
from leaderboard.runs.misjudged import HIGH_SCORE, misjudged_examples, ranking_statistic
from sciboard.competitions.lookup import find_phase
from sciboard.competitions.models import Phase
from sciboard.competitions.rules import SMALLEST_SHOWN_SLICE, can_view_gold
from sciboard.submissions.fact_questions import questions_of
from sciboard.submissions.facts import labelled_facts
from sciboard.submissions.rules import can_view_submission, can_view_warnings

ITEMS_ON_A_PAGE = 20
_DISAGREEMENTS = {
    "a": "Only A is right",
    "b": "Only B is right",
    "neither": "Both are wrong, with different answers",
}


def run_page(request: HttpRequest, pk: int) -> HttpResponse:
    viewer = request.user
    run = find_run(viewer, pk, result=request.GET.get("result", ""))
    submission, phase = run.submission, run.submission.phase
    is_insider = can_view_submission(viewer, submission)
    context = _phase_context(request, phase) | {
        "run": run,
        "submission": submission,
        "evaluation": run.score.evaluation,
        "is_insider": is_insider,
        "shows_description": is_insider or not (submission.hidden_reason or submission.withdrawn_at),
        "facts": labelled_facts(questions_of(phase.competition), submission.facts),
        "figures": figures.metric_figures(phase.benchmark, run.score),
        "gaps": list(figures.reference_gaps(run, phase.ranking_metric)),
        "headings": figures.metric_headings(phase.benchmark),
        "tables": figures.breakdown_tables(phase.benchmark, run.score, slice_rule(viewer, phase)),
        "warnings": [*submission.warnings, *run.score.evaluation.warnings],
        "shows_warnings": can_view_warnings(viewer, submission),
    }
    if can_view_confusion(viewer, phase.split):
        context["confusion"] = figures.confusion_table(run.score)
    if can_view_gold(viewer, phase.split) and run.is_current and (statistic := ranking_statistic(phase)):
        context |= {"misjudged": misjudged_examples(run, statistic), "high_score": HIGH_SCORE}
    return render(request, "leaderboard/runs/run.html", context)


def compare_page(request: HttpRequest, slug: str, phase_slug: str) -> HttpResponse:
    phase = find_phase(request.user, slug, phase_slug)
    form = PairForm(request.GET, label_suffix="")
    runs = chosen_runs(form, request.user, phase)
    context = _phase_context(request, phase) | {"form": form, **runs}
    if any(run.is_sample for run in runs.values()):
        context["has_sample"] = True
    elif len(runs) == len(form.fields) and runs["a"].grading == runs["b"].grading:
        context |= _comparison(request, phase, runs["a"], runs["b"])
        if can_view_gold(request.user, phase.split) and runs["a"].is_current:
            context |= _disagreements(request, phase, runs["a"], runs["b"])
    return render(request, "leaderboard/runs/compare.html", context)


def _phase_context(request: HttpRequest, phase: Phase) -> dict[str, object]:
    return {
        "competition": phase.competition,
        "phase": phase,
        "benchmark": phase.benchmark,
        "metric": phase.ranking,
        "shows_gold": can_view_gold(request.user, phase.split),
        "shows_sizes": can_view_category_sizes(request.user, phase),
        "smallest_slice": SMALLEST_SHOWN_SLICE,
    }


def _comparison(request: HttpRequest, phase: Phase, first: ShownRun, second: ShownRun) -> dict[str, object]:
    benchmark, metric, rule = phase.benchmark, phase.ranking_metric, slice_rule(request.user, phase)
    return {
        "verdict": figures.paired_gap(first, second, metric),
        "gaps": [
            (benchmark.metric_named(one.name), figures.paired_gap(first, second, one.name))
            for one in benchmark.metrics
        ],
        "tables": list(figures.category_gaps(benchmark, first.score, second.score, metric, rule)),
    }


def _disagreements(
    request: HttpRequest, phase: Phase, first: ShownRun, second: ShownRun
) -> dict[str, object]:
    found = disagreements(first, second)
    everything = np.sort(np.concatenate(list(found.values())))
    only = request.GET.get("only", "")
    page = Paginator(found.get(only, everything).tolist(), ITEMS_ON_A_PAGE).get_page(request.GET.get("page"))
    kinds = [(key, label, len(found[key])) for key, label in _DISAGREEMENTS.items()]
    return {
        "kinds": [("", "All", len(everything)), *kinds],
        "only": only,
        "page": page,
        "answered_items": answered_items(phase.split, list(page), (first, second)),
    }

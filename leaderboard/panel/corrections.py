"""The organizer's pages for correcting a split's gold."""

from collections import Counter
from dataclasses import replace
from functools import partial
from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render

from leaderboard.movement import Move, moves
from leaderboard.panel.correction_forms import GoldFileForm, ItemForm
from leaderboard.panel.freezing import retry_chosen
from leaderboard.rules import slice_rule
from leaderboard.standings import board_shown_to, compute_board
from sciboard.accounts.requests import SignedInRequest
from sciboard.competitions.fixed_verdicts import VerdictChanges, files_key, load_verdicts, verdict_changes
from sciboard.competitions.gold import (
    current_gold,
    current_version,
    draft_gold,
    draft_version,
    gold_state,
    items_by_id,
)
from sciboard.competitions.gold_edits import Difference, Edit, ItemChanged, differences
from sciboard.competitions.lookup import find_split_to_correct
from sciboard.competitions.models import Competition, Phase, Split
from sciboard.competitions.preparing import lane_of
from sciboard.competitions.rules import shown_part
from sciboard.competitions.searching import search_gold
from sciboard.errors import Declined
from sciboard.jobs.models import Job
from sciboard.jobs.queueing import lane_wait
from sciboard.organizing.views import following
from sciboard.review.queue import count_statuses, item_reviews, stored_proposals
from sciboard.submissions import corrections
from sciboard.submissions.jobs import queue_correction
from sciboard.submissions.rescoring import are_rescored, obstacle_to_publishing, rescoring_of
from sciboard.web.caching import cached_by
from sciboard.web.forms import errors_shown_on
from sciboard.web.uploads import accepts_datasets
from scoring import Refusal
from scoring.datasets import image_names
from scoring.verdicts import JUDGED

_ITEMS_ON_A_PAGE = 50
_VERSION_ACTIONS = {
    "publish": (corrections.publish, "Published. The live boards now use version {}."),
    "discard": (corrections.discard, "The correction is discarded."),
    "return": (corrections.propose_return, "Version {} is pending. Publish it to go back to it."),
}


def gold_page(request: SignedInRequest, competition: Competition, pk: int) -> HttpResponse:
    split = find_split_to_correct(competition, pk)
    if request.method == "POST":
        try:
            _act(request, split)
        except (Declined, Refusal) as reason:
            messages.error(request, str(reason))
        return redirect(request.path)
    context = {
        "versions": split.gold_versions.exclude(pk=split.pending_gold_id or 0).order_by("-number"),
        "frozen_phases": split.phases.filter(results__isnull=False).distinct(),
        **(_pending(request, split) if split.pending_gold else {}),
    }
    return _render(request, "gold", split, context)


@accepts_datasets
def upload_page(request: SignedInRequest, competition: Competition, pk: int) -> HttpResponse:
    split = find_split_to_correct(competition, pk)

    def start(form: GoldFileForm) -> Job:
        gold = form.cleaned_data.pop("file")
        return queue_correction(split=split, gold=gold, actor=request.user, **form.cleaned_data)

    template = "leaderboard/corrections/gold_upload.html"
    form_class = partial(GoldFileForm, split=split)
    return following.upload_page(request, template, form_class, start, competition=competition, split=split)


def items_page(request: SignedInRequest, competition: Competition, pk: int) -> HttpResponse:
    split = find_split_to_correct(competition, pk)
    words = request.GET.get("q", "")
    found = search_gold(draft_version(split), words)
    page = Paginator(found, _ITEMS_ON_A_PAGE).get_page(request.GET.get("page"))
    items = [(item, split.benchmark.view(item.fields)) for item in page]
    return _render(request, "gold_items", split, {"words": words, "page": page, "items": items})


def item_page(request: SignedInRequest, competition: Competition, pk: int) -> HttpResponse:
    """The id is in the query, since it may hold any character."""
    split = find_split_to_correct(competition, pk)
    item = items_by_id(draft_version(split)).get(request.GET.get("id", ""))
    if item is None and request.method != "POST":
        raise Http404
    if item is None:
        messages.error(request, "The item has been dropped since you opened it. Nothing was saved.")
        return redirect("organize_gold", competition.slug, pk)
    data = request.POST if request.method == "POST" else None
    form, meanwhile = ItemForm(item, data, split.benchmark.answer_shape), None
    if form.is_valid():
        edit = replace(form.edit(), drop=True) if "drop" in request.POST else form.edit()
        with errors_shown_on(form):
            try:
                corrections.propose_edits(
                    split=split, edits={item.id: edit}, note=form.cleaned_data["note"], actor=request.user
                )
                return redirect("organize_gold", competition.slug, pk)
            except ItemChanged:
                meanwhile, form = Difference(item.id, form.item, item), form.moved_to(item)
    images = split.images.filter(name__in=image_names(split.benchmark, item))
    return _render(
        request, "gold_item", split, {"item": item, "images": images, "form": form, "change": meanwhile}
    )


def _render(request: SignedInRequest, page: str, split: Split, context: dict[str, Any]) -> HttpResponse:
    shared = {"competition": split.track.competition, "split": split}
    return render(request, f"leaderboard/corrections/{page}.html", shared | context)


def _act(request: SignedInRequest, split: Split) -> None:
    if "retry" in request.POST:
        retry_chosen(request, rescoring_of(split).failed)
    if item_id := request.POST.get("restore"):
        edits, seen = {item_id: Edit(restore=True)}, request.POST.get("seen")
        corrections.propose_edits(split=split, edits=edits, actor=request.user, seen=seen)
    for button in _VERSION_ACTIONS.keys() & request.POST.keys():
        action, done = _VERSION_ACTIONS[button]
        version = next(
            (one for one in split.gold_versions.all() if str(one.pk) == request.POST[button]), None
        )
        if version is None:
            raise Declined(corrections.CHANGED_MEANWHILE)
        action(version=version, actor=request.user)
        messages.success(request, done.format(version.number))


def _pending(request: SignedInRequest, split: Split) -> dict[str, Any]:
    changes, rescoring = _changes(split), rescoring_of(split)
    obstacle = obstacle_to_publishing(split, rescoring)
    is_provisional = bool(rescoring.waiting and rescoring.done) and are_rescored(
        split, _counted_runs(request, split)
    )
    phases = split.phases.all() if is_provisional or not obstacle else []
    return {
        "page": Paginator(changes, _ITEMS_ON_A_PAGE).get_page(request.GET.get("page")),
        "kinds": dict(Counter(change.kind for change in changes)),
        "verdict_changes": _verdict_changes(split) if _changes_verdicts(split) else None,
        "seen": gold_state(split),
        "counts": count_statuses(item_reviews(split, stored_proposals(split).exclude(decision=None))),
        "rescoring": rescoring,
        "wait": lane_wait(lane_of(split), rescoring.waiting),
        "obstacle": obstacle,
        "is_provisional": is_provisional,
        "previews": [(phase, _preview(request, phase, is_provisional)) for phase in phases],
    }


@cached_by(lambda split: (split.gold.items_file, split.pending_gold.items_file), capacity=2)
def _changes(split: Split) -> list[Difference]:
    return differences(current_gold(split), draft_gold(split))


def _changes_verdicts(split: Split) -> bool:
    return draft_version(split).verdicts_digest != split.verdicts_digest


@cached_by(lambda split: (files_key(split.gold), files_key(split.pending_gold)), capacity=16)
def _verdict_changes(split: Split) -> VerdictChanges:
    before, after = (
        load_verdicts(one, split.benchmark) for one in (current_version(split), draft_version(split))
    )
    return verdict_changes(before, after)


def _counted_runs(request: SignedInRequest, split: Split) -> set[int]:
    """With the reference rows' runs. Once they are rescored, there is a first preview."""
    boards = filter(None, (board_shown_to(request.user, phase) for phase in split.phases.all()))
    return {
        row.submission_id
        for board in boards
        for row in board.rows
        if row.submission_id and not row.is_contrastive
    }


def _preview(request: SignedInRequest, phase: Phase, is_provisional: bool) -> list[Move]:
    part, slices = shown_part(phase), slice_rule(request.user, phase)
    live, corrected = (
        compute_board(phase, part, slices, gold_id) for gold_id in (None, phase.split.pending_gold_id)
    )
    is_judged = phase.split.verdicts_digest or draft_version(phase.split).verdicts_digest
    shows_judged = is_judged and phase.ranking_metric != JUDGED
    second = phase.split.track.judged_benchmark.metric_named(JUDGED) if shows_judged else None
    found = moves(live.rows, corrected.rows, phase.ranking, second)
    # A contrastive run that is not rescored yet would seem to leave the board.
    return [move for move in found if move.after or not is_provisional]

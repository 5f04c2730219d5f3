"""The queue of proposed corrections."""

from collections import defaultdict
from collections.abc import Sequence

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from sciboard.accounts.requests import SignedInRequest
from sciboard.competitions.gold import current_version, items_by_id
from sciboard.competitions.item_display import item_displays
from sciboard.competitions.lookup import find_split_to_correct
from sciboard.competitions.models import Competition, Split
from sciboard.review import decisions
from sciboard.review.models import Proposal
from sciboard.review.suggestions import suggestions
from sciboard.web.notices import outcome_shown
from sciboard.web.requests import next_url

_ITEMS_ON_A_PAGE = 10


_Status = Proposal.Status


def queue_page(request: SignedInRequest, competition: Competition, pk: int | None = None) -> HttpResponse:
    """Of one split: by default, the first that has something open."""
    splits = Split.objects.filter(track__competition=competition, gold__isnull=False).select_related("track")
    busy = splits.filter(proposals__status__in=[_Status.OPEN, _Status.ACCEPTED])
    split = get_object_or_404(splits, pk=pk) if pk else busy.first() or splits.first()
    context: dict[str, object] = {"competition": competition, "splits": splits, "split": split}
    if split:
        lists: dict[str, list[Proposal]] = {status: [] for status in _Status.values}
        for proposal in (*split.proposals.select_related("by"), *suggestions(split)):
            lists[proposal.status].append(proposal)
        shown = request.GET.get("show", "")
        shown = shown if shown in lists else _Status.OPEN
        context |= {
            "counts": [(status, len(lists[status])) for status in _Status],
            "shown": shown,
            "accepted": len(lists[_Status.ACCEPTED]),
            **_page_of(split, lists[shown], request.GET.get("page")),
        }
    return render(request, "review/queue.html", context)


def _page_of(split: Split, proposals: Sequence[Proposal], number: str | None) -> dict[str, object]:
    """The items with the most proposals come first. One that a correction has dropped is left out."""
    items, by_item = items_by_id(current_version(split)), defaultdict(list)
    for proposal in proposals:
        if proposal.item_id in items:
            by_item[proposal.item_id].append(proposal)
    ids = sorted(by_item, key=lambda item_id: -len(by_item[item_id]))
    page = Paginator(ids, _ITEMS_ON_A_PAGE).get_page(number)
    displays = item_displays(split, [items[item_id] for item_id in page])
    return {"page": page, "entries": [(one, items[one.id].answers, by_item[one.id]) for one in displays]}


@require_POST
def decide(request: SignedInRequest, competition: Competition, pk: int) -> HttpResponse:
    split = find_split_to_correct(competition, pk)
    key, decision = request.POST.get("key"), request.POST.get("decision")
    proposal = split.proposals.filter(source_key=key).first() or next(
        (one for one in suggestions(split) if one.source_key == key), None
    )
    if proposal is None:
        messages.error(request, "That proposal has been taken back since you saw it.")
    elif decision in {"replace", "add"}:
        answers = [line.strip() for line in request.POST.get("answers", "").splitlines() if line.strip()]
        with outcome_shown(request, f"Accepted for item {proposal.item_id}."):
            decisions.accept(
                proposal=proposal, answers=answers, keep_gold=decision == "add", actor=request.user
            )
    else:
        status = _Status.DISMISSED if decision == "dismiss" else _Status.OPEN
        decisions.set_status(proposal=proposal, status=status, actor=request.user)
    return redirect(next_url(request) or reverse("organize_review_split", args=[competition.slug, pk]))


@require_POST
def send_accepted(request: SignedInRequest, competition: Competition, pk: int) -> HttpResponse:
    split = find_split_to_correct(competition, pk)
    with outcome_shown(request, "The correction is being scored. Look at the preview, then publish it."):
        decisions.send_accepted(split=split, actor=request.user)
        return redirect("organize_gold", competition.slug, pk)
    return redirect("organize_review_split", competition.slug, pk)

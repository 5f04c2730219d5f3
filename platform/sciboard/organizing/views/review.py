"""The queue of proposed corrections."""

from collections.abc import Sequence

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import F
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from sciboard.accounts.requests import SignedInRequest
from sciboard.competitions.item_display import item_displays
from sciboard.competitions.lookup import find_split_to_correct
from sciboard.competitions.models import Competition, Split
from sciboard.errors import Declined
from sciboard.review import decisions
from sciboard.review.models import Proposal
from sciboard.review.queue import (
    ItemReview,
    Status,
    count_statuses,
    find_alike,
    item_reviews,
    stored_proposals,
)
from sciboard.review.suggestions import suggestions
from sciboard.web.notices import outcome_shown
from sciboard.web.requests import next_url
from scoring import Refusal

_ITEMS_ON_A_PAGE = 10
#: The session's key for the wording of a decision that was refused.
_TYPED = "review_typed"


def queue_page(request: SignedInRequest, competition: Competition, pk: int | None = None) -> HttpResponse:
    """Of one split: by default, the first that has something open, or else that of the latest decision."""
    splits = Split.objects.filter(track__competition=competition, gold__isnull=False).select_related("track")
    busiest = splits.filter(proposals__isnull=False).order_by(
        F("proposals__decision__at").desc(nulls_first=True), "pk"
    )
    split = get_object_or_404(splits, pk=pk) if pk else busiest.first() or splits.first()
    context: dict[str, object] = {"competition": competition, "splits": splits, "split": split}
    if split:
        reviews = item_reviews(split, [*stored_proposals(split), *suggestions(split)])
        find_alike(split.benchmark, reviews)
        counts, shown = count_statuses(reviews), request.GET.get("show", "")
        shown = shown if shown in Status.values else Status.OPEN
        context |= {
            "counts": counts,
            "tabs": [(status, counts[status]) for status in Status],
            "shown": shown,
            "typed": request.session.pop(_TYPED, None),
            **_page_of(split, reviews, shown, request.GET.get("page")),
        }
    return render(request, "review/queue.html", context)


def _page_of(
    split: Split, reviews: Sequence[ItemReview], shown: str, number: str | None
) -> dict[str, object]:
    """The items with the most proposals come first."""
    sizes = {review.item_id: sum(state.status == shown for state in review.states) for review in reviews}
    listed = sorted((one for one in reviews if sizes[one.item_id]), key=lambda one: -sizes[one.item_id])
    page = Paginator(listed, _ITEMS_ON_A_PAGE).get_page(number)
    items = [item for review in page if (item := review.shown)]
    displays = {display.id: display for display in item_displays(split, items)}
    return {"page": page, "entries": [(review, displays.get(review.item_id)) for review in page]}


@require_POST
def decide(request: SignedInRequest, competition: Competition, pk: int) -> HttpResponse:
    split = find_split_to_correct(competition, pk)
    try:
        messages.success(request, _decide(request, split))
    except (Declined, Refusal) as reason:
        messages.error(request, str(reason))
        if "answers" in request.POST:
            request.session[_TYPED] = {"key": request.POST.get("key"), "answers": request.POST["answers"]}
    return redirect(next_url(request) or reverse("organize_review_split", args=[competition.slug, pk]))


def _decide(request: SignedInRequest, split: Split) -> str:
    """Returns what was done, in words."""
    proposal = _proposal(split, request.POST.get("key", ""))
    seen, button, actor = request.POST.get("seen", ""), request.POST.get("decision"), request.user
    if button in {"replace", "add"}:
        answers = [line.strip() for line in request.POST.get("answers", "").splitlines() if line.strip()]
        decisions.accept(
            proposal=proposal, seen=seen, answers=answers, keep_gold=button == "add", actor=actor
        )
        return f"Accepted for item {proposal.item_id}."
    if button == "figure":
        sent = (one.partition(":") for one in request.POST.getlist("alike"))
        others = [(_proposal(split, key), fingerprint) for key, _, fingerprint in sent]
        decisions.accept_alike(proposals=[(proposal, seen), *others], actor=actor)
        return f"Accepted for {len(others) + 1} items of the figure."
    if button not in {"dismiss", "reopen"}:
        raise Declined("Choose one of the buttons.")
    undo, verb = (decisions.dismiss, "Dismissed") if button == "dismiss" else (decisions.reopen, "Reopened")
    undo(proposal=proposal, seen=seen, actor=actor)
    is_taken_out = not Split.objects.filter(pk=split.pk, pending_gold=split.pending_gold_id).exists()
    return f"{verb} for item {proposal.item_id}{', and taken out of the pending version' * is_taken_out}."


def _proposal(split: Split, key: str) -> Proposal:
    candidates = split.proposals.filter(pk=key[:18]) if key.isdecimal() else suggestions(split)
    if (proposal := next((one for one in candidates if one.key == key), None)) is None:
        raise Declined(decisions.CHANGED_MEANWHILE)
    return proposal


@require_POST
def send_accepted(request: SignedInRequest, competition: Competition, pk: int) -> HttpResponse:
    split = find_split_to_correct(competition, pk)
    with outcome_shown(request, "The correction is being scored. Look at the preview, then publish it."):
        decisions.send_accepted(split=split, actor=request.user)
        return redirect("organize_gold", competition.slug, pk)
    return redirect("organize_review_split", competition.slug, pk)

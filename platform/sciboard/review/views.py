from collections import defaultdict
from collections.abc import Sequence

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.http import urlencode
from django.views.decorators.http import require_POST

from sciboard import policy
from sciboard.competitions.gold import current_gold
from sciboard.competitions.gold_edits import by_id
from sciboard.competitions.item_display import item_displays
from sciboard.competitions.lookup import find_organized, find_phase, find_split_to_correct
from sciboard.competitions.models import Split
from sciboard.review import decisions
from sciboard.review.models import Proposal
from sciboard.review.proposals import report
from sciboard.review.suggestions import suggestions
from sciboard.web.forms import errors_shown_on
from sciboard.web.notices import outcome_shown
from sciboard.web.requests import SignedInRequest, next_url

_ITEMS_ON_A_PAGE = 10
_Status = Proposal.Status


class ReportForm(forms.Form):
    comment = forms.CharField(label="What is wrong", max_length=2000, widget=forms.Textarea({"rows": 3}))
    answer = forms.CharField(
        label="The right answer", max_length=2000, required=False, help_text="If you know it."
    )


@login_required
def report_page(request: SignedInRequest, slug: str, phase_slug: str) -> HttpResponse:
    phase = find_phase(request.user, slug, phase_slug)
    if phase.is_archived or not policy.can_report_gold(request.user, phase.split):
        raise Http404
    if (item := by_id(current_gold(phase.split)).get(request.GET.get("id", ""))) is None:
        raise Http404
    form = ReportForm(request.POST or None)
    if form.is_valid():
        with errors_shown_on(form):
            report(split=phase.split, item_id=item.id, by=request.user, **form.cleaned_data)
            messages.success(request, "Thank you. The organizers have your report.")
            return redirect(
                f"{reverse('explorer_item', args=[slug, phase_slug])}?{urlencode({'id': item.id})}"
            )
    [display] = item_displays(phase.split, [item])
    context = {"competition": phase.competition, "form": form, "item": display, "gold": item.answers}
    return render(request, "review/report.html", context)


@login_required
def queue_page(request: SignedInRequest, slug: str, pk: int | None = None) -> HttpResponse:
    """Of one split: by default, the first that has something open."""
    competition = find_organized(request.user, slug)
    splits = Split.objects.filter(track__competition=competition, gold__isnull=False)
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
    items, by_item = by_id(current_gold(split)), defaultdict(list)
    for proposal in proposals:
        if proposal.item_id in items:
            by_item[proposal.item_id].append(proposal)
    ids = sorted(by_item, key=lambda item_id: -len(by_item[item_id]))
    page = Paginator(ids, _ITEMS_ON_A_PAGE).get_page(number)
    displays = item_displays(split, [items[item_id] for item_id in page])
    return {"page": page, "entries": [(one, items[one.id].answers, by_item[one.id]) for one in displays]}


@require_POST
@login_required
def decide(request: SignedInRequest, slug: str, pk: int) -> HttpResponse:
    split = find_split_to_correct(request.user, slug, pk)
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
    return redirect(next_url(request) or reverse("organize_review_split", args=[slug, pk]))


@require_POST
@login_required
def send_accepted(request: SignedInRequest, slug: str, pk: int) -> HttpResponse:
    split = find_split_to_correct(request.user, slug, pk)
    with outcome_shown(request, "The correction is being scored. Look at the preview, then publish it."):
        decisions.send_accepted(split=split, actor=request.user)
        return redirect("organize_gold", slug, pk)
    return redirect("organize_review_split", slug, pk)

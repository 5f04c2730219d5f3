from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import urlencode

from sciboard.accounts.requests import SignedInRequest
from sciboard.competitions.gold import current_version, items_by_id
from sciboard.competitions.item_display import item_displays
from sciboard.competitions.lookup import find_phase
from sciboard.review.proposals import report
from sciboard.review.rules import can_report_gold
from sciboard.web.forms import errors_shown_on


class ReportForm(forms.Form):
    comment = forms.CharField(label="What is wrong", max_length=2000, widget=forms.Textarea({"rows": 3}))
    answer = forms.CharField(
        label="The right answer", max_length=2000, required=False, help_text="If you know it."
    )


@login_required
def report_page(request: SignedInRequest, slug: str, phase_slug: str) -> HttpResponse:
    phase = find_phase(request.user, slug, phase_slug)
    if phase.is_archived or not can_report_gold(request.user, phase.split):
        raise Http404
    if (item := items_by_id(current_version(phase.split)).get(request.GET.get("id", ""))) is None:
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

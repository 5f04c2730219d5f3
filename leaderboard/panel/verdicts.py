"""The organizer's page for a split's pool of verdicts."""

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from sciboard.accounts.requests import SignedInRequest
from sciboard.competitions.gold import gold_state
from sciboard.competitions.lookup import find_split_to_correct
from sciboard.competitions.models import Competition
from sciboard.jobs.models import Job
from sciboard.organizing.views.base import address, form_page
from sciboard.organizing.views.following import order_download, upload_page
from sciboard.verdicts.jobs import pool_download, queue_import, queue_proposal
from sciboard.verdicts.overview import overview_of
from sciboard.verdicts.pool import remove_judge, state_of
from sciboard.web.forms import bind
from sciboard.web.uploads import accepts_datasets

_JUDGES_ON_A_PAGE = 50


class VerdictsForm(forms.Form):
    file = forms.FileField(
        label="File of verdicts",
        allow_empty_file=True,
        help_text="In any format of predictions, with the fields id, prediction, correct (true or false) and "
        "optionally by, such as person:Ada or model:NAME. "
        "A verdict replaces its judge's earlier one on that answer.",
    )


class RemovalForm(forms.Form):
    #: Only its initial value is used: `form_page` refuses the form once that has changed.
    state = forms.CharField(widget=forms.HiddenInput, required=False)


@accepts_datasets
def pool_page(request: SignedInRequest, competition: Competition, pk: int) -> HttpResponse:
    split = find_split_to_correct(competition, pk)
    overview = overview_of(split)

    def start(form: VerdictsForm) -> Job:
        return queue_import(split=split, file=form.cleaned_data["file"], actor=request.user)

    return upload_page(
        request,
        "verdicts/pool.html",
        VerdictsForm,
        start,
        competition=competition,
        split=split,
        overview=overview,
        page=Paginator(overview.judges, _JUDGES_ON_A_PAGE).get_page(request.GET.get("page")),
        seen=gold_state(split),
    )


@require_POST
def use(request: SignedInRequest, competition: Competition, pk: int) -> HttpResponse:
    split = find_split_to_correct(competition, pk)
    job = queue_proposal(split=split, actor=request.user, seen=request.POST.get("seen"))
    return redirect(f"{address('organize_verdicts', competition, pk)}?job={job.key}")


def export(request: SignedInRequest, competition: Competition, pk: int) -> HttpResponse:
    return order_download(request, pool_download(find_split_to_correct(competition, pk)))


def remove(request: SignedInRequest, competition: Competition, pk: int) -> HttpResponse:
    """The judge is in the query, since a name may hold any character."""
    split, by = find_split_to_correct(competition, pk), request.GET.get("by", "")
    own, back = split.verdicts.filter(by=by), address("organize_verdicts", competition, pk)
    if not (count := own.count()):
        messages.error(request, "The pool has no verdicts of that judge.")
        return redirect(back)
    return form_page(
        request,
        competition,
        bind(RemovalForm, request, initial={"state": state_of(own)}),
        lambda state: remove_judge(split=split, by=by, actor=request.user),
        is_final=True,
        heading=f"Remove the verdicts by {by}",
        intro=f"The pool of {split} has {count:,} of them. No board changes until you publish a new version.",
        submit="Remove the verdicts",
        done="The verdicts are removed from the pool.",
        back=back,
    )

"""Starting a competition or a track from its gold: the file, its fields, the metrics, and a check.

The choices travel in the address, so that going back loses none.
"""

from dataclasses import dataclass
from typing import Any

from django import forms
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import HttpResponse, QueryDict
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.http import urlencode

from sciboard.accounts.requests import SignedInRequest
from sciboard.accounts.rules import can_create_competitions
from sciboard.competitions import creation, track_setup
from sciboard.competitions.models import Competition
from sciboard.jobs.models import Job
from sciboard.jobs.rules import job_with_key
from sciboard.jobs.sweeper import LIFETIME
from sciboard.organizing.forms.track_setup import (
    FieldsForm,
    GoldForm,
    MetricsForm,
    SaveCompetitionForm,
    SaveTrackForm,
)
from sciboard.organizing.views.base import address, show
from sciboard.text import single_line
from sciboard.web.forms import bind, errors_shown_on
from scoring import get_benchmark
from scoring.benchmarks.kinds import KINDS
from scoring.setup import BENCHMARK
from scoring.setup.preview import Table

_STEPS = {"file": "Gold", "fields": "Fields", "metrics": "Metrics", "check": "Check and save"}


@dataclass(frozen=True)
class _Setup:
    request: SignedInRequest
    competition: Competition | None
    upload: Job
    #: What the forms have sent so far.
    choices: QueryDict

    @property
    def tables(self) -> list[Table]:
        tables: list[Table] = self.upload.result["findings"]["tables"]
        return tables[::-1] if "other_layout" in self.choices else tables

    def url(self, step: str, choices: QueryDict | None = None) -> str:
        query = (self.choices if choices is None else choices).urlencode()
        return f"{self.request.path}?upload={self.upload.key}&step={step}&{query}".rstrip("&")

    def form(self, form_class: Any, *, once_sent: str, **keywords: Any) -> Any:
        """It shows the earlier choices if they have the field `once_sent`, and suggestions otherwise."""
        blank = form_class(self.choices, **keywords)
        earlier = {field.name: field.data for field in blank} if once_sent in self.choices else {}
        return bind(form_class, self.request, initial=earlier, **keywords)

    def with_sent(self, form: forms.Form) -> QueryDict:
        choices = self.choices.copy()
        for name in form.fields:
            choices.setlist(name, self.request.POST.getlist(name))
        return QueryDict(choices.urlencode(), mutable=True)

    def show(self, step: str, **context: object) -> HttpResponse:
        earlier = list(_STEPS)[1 : list(_STEPS).index(step)]
        links = {name: self.url(name) for name in earlier}
        return _show(self.request, self.competition, step, links, upload=self.upload, **context)


def from_gold(request: SignedInRequest, competition: Competition | None = None) -> HttpResponse:
    if not (competition or can_create_competitions(request.user)):
        raise PermissionDenied
    if "upload" not in request.GET:
        return _file_step(request, competition)
    upload = job_with_key(request.GET["upload"], request.user)
    if not upload or not track_setup.uploads(competition, request.user).filter(pk=upload.pk).exists():
        messages.warning(
            request, "That file is no longer here. It was saved as a track, discarded, or too old."
        )
        return redirect(request.path)
    if "discard" in request.POST:
        track_setup.discard(upload)
        messages.success(request, "The file is discarded.")
        return redirect(request.path)
    if upload.state != Job.State.DONE:
        return _show(request, competition, "file", {}, upload=upload, job=upload)
    choices = request.GET.copy()
    del choices["upload"]
    step, check = choices.pop("step", [""])[0], track_setup.last_check(upload)
    if check and step not in ("fields", "metrics"):
        return _check_step(_Setup(request, competition, upload, QueryDict(check.arguments["choices"])), check)
    setup = _Setup(request, competition, upload, choices)
    fields = FieldsForm(choices, table=setup.tables[0])
    return _metrics_step(setup, fields) if step == "metrics" and fields.is_valid() else _fields_step(setup)


def _file_step(request: SignedInRequest, competition: Competition | None) -> HttpResponse:
    form = bind(GoldForm, request)
    if form.is_valid():
        gold = form.cleaned_data["gold"]
        name = single_line(gold.name)[:100]
        upload = track_setup.upload_gold(competition=competition, gold=gold, name=name, actor=request.user)
        return redirect(f"{request.path}?upload={upload.key}")
    start = address("organize_new_track", competition) if competition else reverse("organize_new")
    return _show(
        request,
        competition,
        "file",
        {},
        form=form,
        unsaved=track_setup.uploads(competition, request.user).order_by("-pk"),
        by_hand=f"{start}?benchmark={BENCHMARK}",
    )


def _fields_step(setup: _Setup) -> HttpResponse:
    table = setup.tables[0]
    form = setup.form(FieldsForm, once_sent="kind", table=table)
    if form.is_valid():
        choices = setup.with_sent(form)
        if any(choices.get(name) != setup.choices.get(name) for name in ("answer", "kind")):
            choices.pop("rank_by", None)
        return redirect(setup.url("metrics", choices))
    other_layout = QueryDict("" if "other_layout" in setup.choices else "other_layout=1")
    return setup.show(
        "fields",
        form=form,
        table=table,
        problem=setup.upload.result["findings"]["problem"],
        other_layout=len(setup.tables) > 1 and setup.url("fields", other_layout),
    )


def _metrics_step(setup: _Setup, fields: FieldsForm) -> HttpResponse:
    kind, answers = fields.cleaned_data["kind"], fields.answers
    form = setup.form(MetricsForm, once_sent="rank_by", kind=kind, answers=answers)
    if form.is_valid():
        with errors_shown_on(form):
            track_setup.queue_check(
                upload=setup.upload,
                options=fields.options | form.options,
                choices=setup.with_sent(form).urlencode(),
                actor=setup.request.user,
            )
            return redirect(setup.url("check", QueryDict()))
    return setup.show("metrics", form=form, kind=KINDS[kind].label, likely_kind=KINDS[answers["kind"]].label)


def _check_step(setup: _Setup, check: Job) -> HttpResponse:
    form = bind(SaveTrackForm if setup.competition else SaveCompetitionForm, setup.request)
    if form.is_valid():
        with errors_shown_on(form):
            return redirect(_save(setup, check, **form.cleaned_data))
    findings = check.result.get("findings", {})
    short = [score for score in findings.get("scores", ()) if score["is_short"]]
    explained: dict[str, list[str]] = {}
    for score in short:
        for reason in score["reasons"]:
            explained.setdefault(reason, []).append(score["label"])
    return setup.show(
        "check", form=form, job=check, findings=findings, short=short, explained=explained.items()
    )


@transaction.atomic
def _save(
    setup: _Setup, check: Job, *, title: str, slug: str, description: str, split: str, gold_is_public: bool
) -> str:
    actor = setup.request.user
    options = {**check.arguments["options"], "title": single_line(title), "description": description}
    competition = setup.competition or creation.create_competition(
        slug=slug, title=title, summary=get_benchmark(BENCHMARK, options).description, actor=actor
    )
    track = creation.add_track(
        competition=competition, slug=slug, benchmark_name=BENCHMARK, options=options, actor=actor
    )
    job = track_setup.queue_first_split(
        upload=setup.upload,
        check=setup.request.POST.get("check", ""),
        track=track,
        name=split,
        is_public=gold_is_public,
        actor=actor,
    )
    return f"{address('organize_new_split', competition, track.pk)}?{urlencode({'job': str(job.key)})}"


def _show(
    request: SignedInRequest,
    competition: Competition | None,
    step: str,
    links: dict[str, str],
    **context: object,
) -> HttpResponse:
    return show(
        request,
        competition,
        f"setup/{step}",
        heading="New track" if competition else "New competition",
        steps=[(label, links.get(name), name == step) for name, label in _STEPS.items()],
        links=links,
        days_stored=LIFETIME.days,
        **context,
    )

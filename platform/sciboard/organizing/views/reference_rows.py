"""A phase's human and baseline rows."""

from functools import partial
from typing import Any, cast

from django.http import HttpResponse
from django.shortcuts import get_object_or_404

from sciboard.accounts.requests import SignedInRequest
from sciboard.baselines import on_site as baselines
from sciboard.competitions.models import Competition
from sciboard.organizing.forms.reference_rows import ReportedRowForm, ScoredRowForm
from sciboard.organizing.views.base import (
    address,
    button,
    confirmation,
    form_page,
    show,
)
from sciboard.submissions import references
from sciboard.submissions.field_choice import FieldChoice
from sciboard.submissions.lookup import upload_of
from sciboard.submissions.models import ReferenceRow, ReportedTeam
from sciboard.submissions.status import status_of
from sciboard.web.forms import bind

_QUEUED = "The row is added. It appears on the leaderboard once it is scored."


def row_list(request: SignedInRequest, competition: Competition, phase_slug: str) -> HttpResponse:
    phase = get_object_or_404(competition.phases, slug=phase_slug)
    rows = [
        (row, status_of(row.submission) if row.submission else "reported")
        for row in phase.reference_rows.prefetch_related(
            "submission__evaluations", "submission__phase__split"
        )
    ]
    return show(
        request,
        competition,
        "rows",
        phase=phase,
        rows=rows,
        without_items=references.rows_without_items(phase),
        published=references.published_rows_lacking(phase),
        counted_split=baselines.split_to_count(phase.split),
    )


def add_scored(request: SignedInRequest, competition: Competition, phase_slug: str) -> HttpResponse:
    phase = get_object_or_404(competition.phases, slug=phase_slug)

    def add(file: Any, id_field: str, prediction_field: str, **fields: Any) -> None:
        upload = upload_of(request, file, FieldChoice(id_field, prediction_field))
        references.add_scored_reference(phase=phase, upload=upload, **fields)

    return form_page(
        request,
        competition,
        bind(ScoredRowForm, request),
        add,
        heading=f"Score a row for {phase}",
        intro="The file is scored like a team's, and again whenever the gold is corrected.",
        submit="Add the row",
        done=_QUEUED,
        back=address("organize_rows", competition, phase_slug),
    )


def add_reported(request: SignedInRequest, competition: Competition, phase_slug: str) -> HttpResponse:
    phase = get_object_or_404(competition.phases, slug=phase_slug)
    form = bind(ReportedRowForm, request, benchmark=references.reportable(phase))

    def add(name: str, kind: str, source: str, **_: object) -> None:
        references.add_reported_reference(
            phase=phase, name=name, kind=kind, source=source, values=form.fractions, actor=request.user
        )

    return form_page(
        request,
        competition,
        form,
        add,
        heading=f"Report a row for {phase}",
        intro="Copy the figures from their source. Leave out those that it does not give.",
        submit="Add the row",
        done="The row is added.",
        back=address("organize_rows", competition, phase_slug),
    )


@button("organize_phases")
def add_published(request: SignedInRequest, competition: Competition, phase_slug: str) -> str:
    phase = get_object_or_404(competition.phases, slug=phase_slug)
    return f"Published rows added: {references.add_published_rows(phase=phase, actor=request.user)}."


@button("organize_phases")
def add_random(request: SignedInRequest, competition: Competition, phase_slug: str) -> str:
    phase = get_object_or_404(competition.phases, slug=phase_slug)
    baselines.add_random_row(phase=phase, actor=request.user)
    return _QUEUED


@button("organize_phases")
def add_most_frequent(request: SignedInRequest, competition: Competition, phase_slug: str) -> str:
    phase = get_object_or_404(competition.phases, slug=phase_slug)
    baselines.add_most_frequent_row(phase=phase, actor=request.user)
    return _QUEUED


def remove_row(
    request: SignedInRequest, competition: Competition, pk: int, model: type[ReferenceRow | ReportedTeam]
) -> HttpResponse:
    row = cast(ReferenceRow | ReportedTeam, get_object_or_404(model, pk=pk, phase__competition=competition))
    return confirmation(
        request,
        competition,
        partial(references.remove_row, row=row, actor=request.user),
        heading=f"Remove the row {row}",
        intro=f"It leaves the leaderboard of {row.phase}. If it was scored from a file, that is deleted, "
        "unless a frozen result or an error analysis shows it.",
        submit="Remove the row",
        done="The row is removed.",
        back=address("organize_rows", competition, row.phase.slug),
    )

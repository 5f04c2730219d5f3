from datetime import datetime
from functools import partial
from typing import Any, Literal

from django.db.models import Exists, OuterRef, Prefetch, Q, prefetch_related_objects
from django.http import HttpRequest, HttpResponseBase
from django.urls import reverse
from ninja import Field, Query, Router, Schema

from sciboard.accounts.api_auth import TOKEN_IS_OPTIONAL, anyone
from sciboard.api.errors import errors
from sciboard.api.paging import PageOut, Paging
from sciboard.competitions import downloads
from sciboard.competitions.lookup import find_competition, with_access_facts
from sciboard.competitions.models import Competition, Image, Phase, Split
from sciboard.competitions.rules import can_view_competition, inputs_are_out
from sciboard.submissions.fact_questions import questions_by_competition
from sciboard.submissions.quota import is_open_to_team
from sciboard.teams.models import Team
from sciboard.teams.rules import teams_of
from sciboard.web.addresses import absolute_url
from scoring import Benchmark, Column

router = Router(auth=anyone, tags=["Competitions"])

_PHASE = "/competitions/{slug}/phases/{phase}"


def file_route(media_type: str) -> dict[str, Any]:
    return {
        "response": {200: None, **errors(401, 403, 404, 429)},
        "openapi_extra": TOKEN_IS_OPTIONAL | {"responses": {200: {"content": {media_type: {}}}}},
    }


class DownloadsOut(Schema):
    template: str
    inputs: str
    images: str | None


class ColumnOut(Schema):
    label: str
    higher_is_better: bool
    as_percent: bool
    digits: int


class PhaseOut(Schema):
    slug: str
    title: str
    benchmark: str
    state: Literal["upcoming", "open", "closed", "archived"]
    is_open_to_team: bool = Field(description="Whether it is open, or the caller's team has time left in it.")
    opens_at: datetime | None
    closes_at: datetime | None
    daily_quota: int | None
    total_quota: int | None
    feedback: Phase.Feedback
    selection: Phase.Selection
    primary: str = Field(description="The metric that ranks.")
    as_percent: bool = Field(description="Whether the benchmark's habit is to show 0.803 as 80.3.")
    columns: dict[str, ColumnOut] = Field(
        description="How to read each metric, and each column of its board."
    )
    downloads: DownloadsOut | None = Field(description="Null until the split's inputs are released.")


class QuestionOut(Schema):
    key: str = Field(description="An upload answers it in the field `fact.KEY`.")
    label: str
    choices: list[str] = Field(description="Empty where the answer is free text.")
    is_required: bool
    is_on_board: bool


class CompetitionOut(Schema):
    slug: str
    title: str
    summary: str
    url: str
    team: str | None = Field(description="The name of the caller's team.")
    phases: list[PhaseOut]
    fact_sheet: list[QuestionOut]


class CompetitionsOut(PageOut):
    rows: list[CompetitionOut]


@router.get(
    "/competitions", response={200: CompetitionsOut, **errors(401, 422, 429)}, openapi_extra=TOKEN_IS_OPTIONAL
)
def list_competitions(request: HttpRequest, paging: Query[Paging]) -> dict[str, object]:
    """The listed competitions, and those that the caller takes part in or organizes."""
    wanted = Q(visibility=Competition.Visibility.LISTED)
    if request.user.is_authenticated:
        wanted |= Q(pk__in=request.user.organized.all())
        wanted |= Q(pk__in=request.user.memberships.values("competition"))
    found = Competition.objects.filter(wanted).prefetch_related("organizers")
    visible = [one for one in found if can_view_competition(request.user, one)]
    return paging.described_together(visible, partial(_describe_all, request))


@router.get(
    "/competitions/{slug}",
    response={200: CompetitionOut, **errors(401, 404, 429)},
    openapi_extra=TOKEN_IS_OPTIONAL,
)
def get_competition(request: HttpRequest, slug: str) -> dict[str, object]:
    return _describe_all(request, [find_competition(request.user, slug)])[0]


@router.get(f"{_PHASE}/template.csv", **file_route("text/csv"))
def get_template(request: HttpRequest, slug: str, phase: str) -> HttpResponseBase:
    """Every id of the split, each with an empty answer."""
    return downloads.template_file(request, slug, phase)


@router.get(f"{_PHASE}/inputs.json", **file_route("application/json"))
def get_inputs(request: HttpRequest, slug: str, phase: str) -> HttpResponseBase:
    """The split's items, without their answers while the gold is hidden."""
    return downloads.inputs_file(request, slug, phase)


@router.get(f"{_PHASE}/images.zip", **file_route("application/zip"))
def get_images(request: HttpRequest, slug: str, phase: str) -> HttpResponseBase:
    """The images, under the names that the inputs give them."""
    return downloads.images_file(request, slug, phase)


def _describe_all(request: HttpRequest, competitions: list[Competition]) -> list[dict[str, object]]:
    prefetch_related_objects(competitions, Prefetch("phases", with_access_facts(Phase.objects.all())))
    splits = Split.objects.filter(track__competition__in=competitions)
    with_images = set(splits.filter(Exists(Image.objects.filter(split=OuterRef("pk")))))
    teams = teams_of(request.user)
    prefetch_related_objects(list(teams.values()), "grants")
    questions = questions_by_competition(competitions)
    return [
        _describe(request, one, teams.get(one.pk), with_images) | {"fact_sheet": questions[one.pk]}
        for one in competitions
    ]


def _describe(
    request: HttpRequest, competition: Competition, team: Team | None, with_images: set[Split]
) -> dict[str, object]:
    return {
        "slug": competition.slug,
        "title": competition.title,
        "summary": competition.summary,
        "url": absolute_url(request, competition.get_absolute_url()),
        "team": team.name if team else None,
        "phases": [
            _describe_phase(request, one, team, one.split in with_images) for one in competition.phases.all()
        ],
    }


def _describe_phase(
    request: HttpRequest, phase: Phase, team: Team | None, has_images: bool
) -> dict[str, object]:
    return {
        "slug": phase.slug,
        "title": phase.title,
        "benchmark": phase.split.track.benchmark_name,
        "state": phase.state,
        "is_open_to_team": is_open_to_team(phase, team),
        "opens_at": phase.opens_at,
        "closes_at": phase.closes_at,
        "daily_quota": phase.daily_quota,
        "total_quota": phase.total_quota,
        "feedback": phase.feedback,
        "selection": phase.selection,
        "primary": phase.ranking_metric,
        "as_percent": phase.benchmark.as_percent,
        "columns": _columns(phase.benchmark),
        "downloads": _downloads(request, phase, has_images),
    }


def _columns(benchmark: Benchmark) -> dict[str, ColumnOut]:
    def described(column: Column) -> ColumnOut:
        display = benchmark.display_of(column.metric)
        return ColumnOut(
            label=f"{column.group} {column.label}".strip(),
            higher_is_better=benchmark.metric_named(column.metric).higher_is_better,
            as_percent=display.style == "percent",
            digits=display.digits,
        )

    metrics = (Column(one.name, one.label, one.name) for one in benchmark.metrics)
    return {column.key: described(column) for column in (*benchmark.columns, *metrics)}


def _downloads(request: HttpRequest, phase: Phase, has_images: bool) -> dict[str, str | None] | None:
    if phase.is_archived or not inputs_are_out(request.user, phase.split):
        return None

    def address(name: str) -> str:
        return absolute_url(request, reverse(f"api:get_{name}", args=[phase.competition.slug, phase.slug]))

    return {
        "template": address("template"),
        "inputs": address("inputs"),
        "images": address("images") if has_images else None,
    }

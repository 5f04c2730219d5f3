"""The pages that a visitor meets first: what the task is, who leads, and how to take part."""

from collections.abc import Hashable
from dataclasses import dataclass
from itertools import groupby

from django.contrib.auth.models import AnonymousUser
from django.db.models import QuerySet, prefetch_related_objects
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse

from leaderboard.freshness import cached_lookup, unscored_uploads
from leaderboard.headline import Headline
from leaderboard.introduction import example_split, examples_of, timeline
from leaderboard.ranking import Row
from leaderboard.responses import cached_response, version_of
from leaderboard.rules import can_view_archive
from leaderboard.standings import board_shown_to
from sciboard.accounts.models import Viewer
from sciboard.competitions.lookup import find_competition
from sciboard.competitions.models import Competition, Phase
from sciboard.teams.rules import team_of
from scoring.metric import written_score

_LEADERS = 3
_STATES_BY_INTEREST = ("open", "closed", "archived", "upcoming")


@dataclass(frozen=True)
class Glance:
    phase: Phase
    is_hidden: bool = True
    teams: int = 0
    #: The uploads that wait for a score, counted only while no team has one.
    unscored: int = 0
    #: The leading teams and the best human and baseline rows, best first, each with its written figure.
    leaders: tuple[tuple[Row, str], ...] = ()
    headline: Headline | None = None


def home(request: HttpRequest) -> HttpResponse:
    competitions, phases = cached_lookup(request.user, None, home, _listed)

    def page() -> HttpResponse:
        glances = {
            pk: _glance(request.user, _foremost(list(own)))
            for pk, own in groupby(phases, lambda phase: phase.competition_id)
        }
        cards = [(competition, glances.get(competition.pk)) for competition in competitions]
        return render(request, "leaderboard/home.html", {"cards": cards})

    return cached_response(request, _version(competitions, phases), page)


def competition_page(request: HttpRequest, slug: str) -> HttpResponse:
    competition, phases = cached_lookup(
        request.user, slug, competition_page, lambda: _one(request.user, slug)
    )

    def page() -> HttpResponse:
        team = team_of(request.user, competition)
        prefetch_related_objects([team] if team else [], "grants")
        foremost = _foremost(phases) if phases else None
        split = example_split(request.user, competition)
        examples = examples_of(split) if split else []
        image = next((image for one in examples for image in one.item.images if image), None)
        context = {
            "competition": competition,
            "glances": [_glance(request.user, phase) for phase in phases],
            "foremost": foremost,
            "takes_teams": foremost and foremost.state in ("open", "upcoming"),
            "example_split": split,
            "examples": examples,
            "example_image_url": image and reverse("image", args=[image.alias]),
            "timeline": timeline(phases),
            "announcement": competition.announcements.order_by("posted_at").last(),
            "own_team": team,
            "archive_is_public": bool(phases) and can_view_archive(AnonymousUser(), competition),
        }
        return render(request, "leaderboard/competition.html", context)

    return cached_response(request, _version([competition], phases), page)


def _version(competitions: list[Competition], phases: list[Phase]) -> Hashable:
    return *((one.revision, one.queue_revision) for one in competitions), *map(version_of, phases)


def _listed() -> tuple[list[Competition], list[Phase]]:
    listed = Competition.objects.filter(visibility=Competition.Visibility.LISTED)
    return list(listed), _with_splits(
        Phase.objects.filter(competition__in=listed).order_by("competition", "pk")
    )


def _one(viewer: Viewer, slug: str) -> tuple[Competition, list[Phase]]:
    competition = find_competition(viewer, slug)
    return competition, _with_splits(competition.phases.all())


def _with_splits(phases: QuerySet[Phase]) -> list[Phase]:
    related = phases.select_related("competition", "split__track", "split__gold")
    return list(related.prefetch_related("competition__organizers"))


def _foremost(phases: list[Phase]) -> Phase:
    """The first open phase, or else the last that has results, or else the next to open."""
    state = min((phase.state for phase in phases), key=_STATES_BY_INTEREST.index)
    alike = [phase for phase in phases if phase.state == state] or phases
    return alike[-1] if state == "closed" else alike[0]


def _glance(viewer: Viewer, phase: Phase) -> Glance:
    board = board_shown_to(viewer, phase)
    if board is None:
        return Glance(phase)
    metric = board.ranking_metric
    rows = sorted(
        [*board.ranked[:_LEADERS], *board.foremost_references],
        key=lambda row: board.ranking.sort_key(row.ranking_value(metric)),
    )
    leaders = tuple((row, written_score(row.values.get(metric), board.ranking)) for row in rows)
    unscored = 0 if board.ranked else unscored_uploads(phase)
    return Glance(
        phase,
        is_hidden=False,
        teams=len(board.ranked),
        unscored=unscored,
        leaders=leaders,
        headline=board.headline,
    )

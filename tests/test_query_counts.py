"""No page's number of queries grows with its rows."""

from datetime import timedelta
from itertools import count
from types import SimpleNamespace

import pytest
from django.contrib import admin
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from leaderboard.frozen.snapshots import take_snapshot, to_stored
from sciboard.accounts.models import User
from sciboard.accounts.tokens import issue_token
from sciboard.accounts.users import vouch_for
from sciboard.competitions.changes import record_change
from sciboard.competitions.creation import add_split, add_track
from sciboard.competitions.gold import current_gold
from sciboard.competitions.models import Competition, OverallBoard, Phase, Split
from sciboard.review.proposals import propose
from sciboard.studies.people import invite
from sciboard.submissions.models import Submission
from sciboard.submissions.references import add_reported_reference, add_scored_reference
from sciboard.teams.membership import add_member, create_team
from tests.support.builders import (
    api_url,
    client_of,
    fresh,
    make_organizer,
    make_phase,
    make_team,
    make_user,
    member_of,
    prediction_bytes,
    send,
    upload_of,
    work,
    work_with_a_broken_grader,
)
from tests.support.studies import make_study
from tests.support.verdicts import judge, publish_pool

pytestmark = pytest.mark.django_db

#: These compute something for each board or run that they show, once. So only a second request is compared.
COMPUTED_FOR_EACH = {
    "home",
    "competition",
    "organize_review",
    "data",
    "api:get_data",
    "explorer",
    "explorer_item",
    "organize_phase",
    "organize_publishing",
    "team",
}


class GrowingSite:
    def __init__(self, public_gold):
        self.serial = count(1)
        self.phase = phase = make_phase(public_gold=public_gold)
        self.competition = phase.competition
        Competition.objects.update(terms="Be fair")
        OverallBoard.objects.create(competition=self.competition).phases.add(phase)
        self.team, self.organizer = make_team(phase, "Ours"), make_organizer(phase)
        self.member = member_of(self.team)
        vouch_for(self.organizer)
        self.runs = [send(phase, self.team, 9), send(phase, make_team(phase, "Theirs"), 8)]
        judge(phase, "B", "q9")
        self.phase = phase = publish_pool(phase)
        self.study, _ = make_study(phase, "validation", [self.organizer], trial_figures=2)
        self.token = issue_token(user=self.member, label="agent")
        self.clients = {
            "visitor": Client(),
            "member": client_of(self.member),
            "organizer": client_of(self.organizer),
            "staff": client_of(User.objects.create_superuser("staff@example.org")),
        }

    def grow(self, rows):
        numbers = [next(self.serial) for _ in range(rows)]
        for n in numbers:
            self._add_competition(n)
            self._add_phases(n)
            self._add_people(n)
            self._add_runs(n)
            self._add_studies(n)
            self._add_figure(n)
            judge(self.phase, "B", f"q{n}", by=f"person:{n}")
            self.competition.pages.create(slug=f"page{n}", title="Page")
            self.competition.announcements.create(title="News")
            record_change(self.competition, actor=make_organizer(self.phase), action="Did something")
        Submission.objects.exclude(team=None).update(facts={"open_weights": "yes"})
        work()
        for n in numbers:
            snapshot = to_stored(take_snapshot(fresh(self.phase)))
            self.phase.results.create(number=n, part="all", snapshot=snapshot)
            send(self.phase, self.team, n, wrong="C")
        work_with_a_broken_grader(self.phase)
        for n in numbers:
            send(self.phase, self.team, n, wrong="D")

    def _add_competition(self, n):
        for visibility, fields in [("listed", {"feedback": "blind"}), ("draft", {"public_gold": True})]:
            competition = make_phase(f"{visibility}{n}", **fields).competition
            create_team(competition=competition, name="Ours", founder=self.member)
            competition.organizers.add(self.organizer)
            Competition.objects.filter(pk=competition.pk).update(visibility=visibility)

    def _add_phases(self, n):
        track = add_track(
            competition=self.competition, slug=f"track{n}", benchmark_name="verisciqa", options={}, actor=None
        )
        split = add_split(track=track, name=f"split{n}", gold=current_gold(self.phase.split), actor=None)
        Split.objects.filter(pk=split.pk).update(gold_is_public=self.phase.split.gold_is_public)
        shared = {"competition": self.competition, "title": "More", "ranking_metric": "accuracy"}
        tomorrow = timezone.now() + timedelta(days=1)
        Phase.objects.create(slug=f"later{n}", split=split, opens_at=tomorrow, feedback="blind", **shared)
        closed = Phase.objects.create(
            slug=f"closed{n}", split=self.phase.split, closes_at=timezone.now(), **shared
        )
        self.team.grants.create(phase=closed, closes_at=tomorrow)
        send(closed, self.team, n)

    def _add_people(self, n):
        mate = make_user()
        add_member(team=self.team, user=mate)
        self.competition.acceptances.create(user=mate, text="Be fair")
        question = self.competition.questions.create(text="Why?")
        self.team.answers.create(question=question, text="For fun", given_by=mate)
        self.competition.attachments.create(name=f"kit{n}.zip", size=1, needs_terms=True)
        self.team.invitations.create(expires_at="2100-01-01T00:00Z")
        issue_token(user=self.member, label=f"Token {n}")

    def _add_runs(self, n):
        send(self.phase, self.team, n)
        send(self.phase, make_team(self.phase, f"Team {n}"), n)
        upload = upload_of(prediction_bytes(n))
        add_scored_reference(phase=fresh(self.phase), name=f"People {n}", kind="human", upload=upload)
        add_reported_reference(
            phase=self.phase,
            name=f"Paper {n}",
            kind="baseline",
            values={"accuracy": 0.5},
            source="A paper",
            actor=None,
        )

    def _add_studies(self, n):
        make_study(self.phase, "validation", [self.organizer])
        unjoined, _ = make_study(self.phase, "human", 1)
        invite(study=unjoined, addresses=[self.organizer.email], actor=None)
        self.study.people.create(number=100 + n, user=make_user(), has_joined=True)
        self.study.assignments.filter(item_id=f"q{n}").update(
            judged_at=timezone.now(), judgment={"answers": ["B"], "fields": {}, "comment": ""}
        )
        propose(split=self.phase.split, item_id=f"q{n}", by=make_user(), origin="A test", source_key=str(n))

    def _add_figure(self, n):
        split, _ = self.phase.split.track.splits.get_or_create(name="figures")
        image = split.images.create(name=f"{n}.png", alias=f"{n}.png", width=1, height=1)
        split.figures.create(name=image.name, details={}, image=image, original=image)
        self.figure_set = split

    def pages(self):
        """Each one's viewer, name and address."""
        slug, phase, (ours, theirs) = self.competition.slug, self.phase, self.runs
        of_phase, result = [slug, phase.slug], phase.results.last()

        def routes(keys, *names, query=""):
            return [(name, reverse(name, args=keys) + query) for name in names]

        public = [
            *routes([], "home", "api:list_competitions"),
            *routes([slug], "competition", "announcements", "api:get_competition"),
            *routes([slug], "data", "api:get_data"),
            *routes([slug], "overall", "api:get_overall"),
            *routes(of_phase, "board", "embed", "charts", "explorer", "explorer_statistics"),
            *routes(of_phase, "explorer_item", query="?id=q1"),
            *routes(of_phase, "compare", query=f"?a={ours.pk}&b={theirs.pk}"),
            *routes([*of_phase, "csv"], "board_file", "systems_file"),
            ("filtered", phase.get_absolute_url() + "?fact.open_weights=yes"),
            *routes([slug, phase.split.track_id], "track_statistics"),
            *routes([ours.pk], "run"),
            *routes([result.pk], "result"),
            ("unsolved", reverse("explorer", args=of_phase) + "?show=unsolved&q=absent"),
            ("leaderboard", api_url(phase, "leaderboard")),
        ]
        members = [
            *routes([], "tokens", "environments:list_environments"),
            *routes([slug], "team", "team_details"),
            *routes(of_phase, "upload", "api:list_submissions"),
        ]
        sections = (
            "log",
            "data",
            "data_page",
            "questions",
            "phases",
            "overall",
            "teams",
            "mail",
            "runs",
            "facts",
            "studies",
            "review",
            "texts",
            "settings",
        )
        organizers = [
            *routes([], "organize_home", "studies"),
            *routes([slug], "organize", *(f"organize_{name}" for name in sections)),
            *routes(of_phase, "organize_phase", "organize_rows", "organize_results"),
            *routes([*of_phase, "errors"], "organize_new_study"),
            *routes([slug, self.team.pk], "organize_team"),
            *((name, reverse("organize_export", args=[slug, name, "csv"])) for name in ("teams", "members")),
            *routes([slug, phase.split.track_id], "organize_publishing"),
            *routes([slug, self.study.pk], "organize_study", "organize_study_csv"),
            *routes([slug, self.study.pk], "organize_study_trial"),
            *routes([slug, phase.split_id], "organize_split", "organize_gold", "organize_gold_items"),
            *routes([slug, phase.split_id], "organize_splitting"),
            *routes([slug, phase.split_id], "organize_verdicts"),
            *routes([slug, self.figure_set.pk], "organize_figures", "organize_drafting"),
            *routes([self.study.pk], "study"),
        ]
        models = [model._meta for model in admin.site._registry]
        staff = routes([], *(f"admin:{one.app_label}_{one.model_name}_changelist" for one in models))
        lists = {
            "visitor": public,
            "member": public + members,
            "organizer": public + organizers,
            "staff": staff,
        }
        return [(viewer, *page) for viewer, pages in lists.items() for page in pages]

    def query_counts(self):
        """Of a first and a second request for each page."""
        return {
            (viewer, name): [self._queries(viewer, address) for _ in range(2)]
            for viewer, name, address in self.pages()
        }

    def _queries(self, viewer, address):
        with CaptureQueriesContext(connection) as queries:
            response = self.clients[viewer].get(address, headers={"X-API-Key": self.token})
        assert response.status_code == 200, address
        return len(queries)


@pytest.mark.parametrize("public_gold", [False, True])
def test_no_page_makes_more_queries_for_more_rows(public_gold, monkeypatch):
    # Visitors' pages are cached by the minute, and that must not turn between two requests.
    now = timezone.now()
    monkeypatch.setattr("leaderboard.responses.timezone", SimpleNamespace(now=lambda: now))
    site = GrowingSite(public_gold)
    site.grow(1)
    few = site.query_counts()
    site.grow(2)
    many = site.query_counts()
    grown = {
        page: (few[page], counts)
        for page, counts in many.items()
        if counts[1] != few[page][1] or (counts[0] > few[page][0] and page[1] not in COMPUTED_FOR_EACH)
    }
    assert not grown, "\n".join(f"{page}: {counts}" for page, counts in grown.items())

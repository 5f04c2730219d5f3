import csv
import io
import json
import zipfile
from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from leaderboard.exports.archive import write_archive
from leaderboard.overall import lookup
from sciboard.bundles.exporting import write_bundle
from sciboard.bundles.importing import import_bundle
from sciboard.competitions.creation import add_phase, add_split, add_track, read_split
from sciboard.competitions.models import Competition, OverallBoard, Phase
from sciboard.competitions.overall import set_overall_board
from sciboard.competitions.phases import remove_phase, update_phase
from sciboard.errors import Declined
from sciboard.submissions.references import add_reported_reference
from scoring import Display, FromSums, Metric, Refusal
from scoring.benchmarks.verisciqa import VeriSciQA
from tests.support import builders as build
from tests.support.pages import words_of
from tests.support.panel import Panel

pytestmark = pytest.mark.django_db
PAGE, API = "/competitions/task/overall/", "/api/v1/competitions/task/overall"
#: Right answers out of ten in each track.
RIGHT = {"Both": (8, 6), "Also": (6, 8), "First": (9, None), "Weak": (6, 2)}
ODDS = Metric(
    "odds",
    "Misses per hit",
    compute=FromSums(lambda sums, count: count / sums["correct"] - 1),
    higher_is_better=False,
    display=Display("number", 2),
)


@pytest.fixture(autouse=True)
def _plugin_metric(monkeypatch):
    monkeypatch.setattr(VeriSciQA, "metrics", (*VeriSciQA.metrics, ODDS))


def add_second_track(first, **fields):
    track = add_track(
        competition=first.competition, slug="two", benchmark_name="verisciqa", options={}, actor=None
    )
    gold = read_split(track.benchmark, io.BytesIO(build.gold_bytes().replace(b"Question", b"Other")))
    return add_phase(
        split=add_split(track=track, name="other", gold=gold, actor=None), slug="other", actor=None, **fields
    )


def tracks(right=RIGHT, metrics=("accuracy", "accuracy"), **second):
    first = build.make_phase(ranking_metric=metrics[0])
    phases = first, add_second_track(first, ranking_metric=metrics[1], **second)
    for name, counts in right.items():
        team = build.make_team(first, name)
        for phase, count in zip(phases, counts, strict=True):
            if count is not None:
                build.send(phase, team, count)
    build.work()
    return phases


def set_up(phases, mean="rank", skipped="worst"):
    return set_overall_board(
        competition=phases[0].competition, phases=phases, actor=None, mean=mean, skipped=skipped
    )


def standings(client=None, **query):
    rows = (client or Client()).get(API, query).json()["rows"]
    return [
        (row["name"], row["rank"], row["metrics"]["mean"] and round(row["metrics"]["mean"], 6))
        for row in rows
    ]


@pytest.mark.parametrize(
    ("mean", "skipped", "expected", "rule"),
    [
        (
            "rank",
            "worst",
            [("Also", 1, 2), ("Both", 1, 2), ("First", 3, 2.5), ("Weak", 4, 3)],
            "gets the rank after all",
        ),
        (
            "rank",
            "last",
            [("Also", 1, 2), ("Both", 1, 2), ("Weak", 3, 3), ("First", 4, None)],
            "has no mean, and ranks last",
        ),
        (
            "score",
            "worst",
            [("Also", 1, 0.7), ("Both", 1, 0.7), ("First", 3, 0.55), ("Weak", 4, 0.4)],
            "gets the worst score",
        ),
        (
            "score",
            "zero",
            [("Also", 1, 0.7), ("Both", 1, 0.7), ("First", 3, 0.45), ("Weak", 4, 0.4)],
            "scores 0 in it",
        ),
    ],
)
def test_each_rule_is_applied_and_stated(client, mean, skipped, expected, rule):
    set_up(tracks(), mean, skipped)
    assert standings() == expected
    page = words_of(client.get(PAGE))
    assert f"A team that skips a track, or whose score there is undefined, {rule}" in page
    assert "First · no score in two" in page


def test_ranks_follow_each_tracks_direction_and_an_undefined_score_counts_as_skipped():
    set_up(tracks({"A": (9, 0), "B": (8, 2), "C": (7, 8)}, ("accuracy", "odds")))
    assert standings() == [("A", 1, 2), ("B", 1, 2), ("C", 1, 2)]
    assert [name for name, *_ in standings(sort="score:two")] == ["C", "B", "A"]
    assert standings(q="b") == [("B", 1, 2)]


def test_the_lowest_mean_of_errors_wins_and_a_skipped_track_is_no_gain(client):
    set_up(tracks({"A": (5, 2), "B": (8, 5), "C": (10, None)}, ("odds", "odds")), "score")
    assert standings() == [("B", 1, 0.625), ("C", 2, 2), ("A", 3, 2.5)]
    assert "<b>0.63</b>" in client.get(PAGE).text


def test_a_track_without_any_score_does_not_count_yet():
    set_up(tracks({"A": (5, None), "B": (8, None)}), "score", "last")
    assert standings() == [("B", 1, 0.8), ("A", 2, 0.5)]


@pytest.mark.parametrize(
    ("metrics", "mean", "skipped", "reason"),
    [
        (
            ("accuracy", "odds"),
            "score",
            "worst",
            r"Higher is better in verisciqa \(Accuracy\) and lower in two \(Misses",
        ),
        (("odds", "odds"), "score", "zero", "a 0 would reward skipping"),
        (("accuracy", "accuracy"), "rank", "zero", "a 0 would reward skipping"),
    ],
)
def test_settings_that_make_no_sense_are_refused(metrics, mean, skipped, reason):
    with pytest.raises(Declined, match=reason):
        set_up(tracks({}, metrics), mean, skipped)
    assert not OverallBoard.objects.exists()


def test_it_takes_one_phase_of_each_of_its_own_tracks():
    first, second = tracks({})
    again = add_phase(split=first.split, slug="again", actor=None)
    for phases in ([first], [first, again], [first, second, again], [first, build.make_phase("foreign")]):
        with pytest.raises(Declined, match="one phase of each"):
            set_up(phases)


def test_its_phases_cannot_turn_round_or_go():
    _, second = phases = tracks({})
    set_up(phases, "score")
    with pytest.raises(Declined, match=r"counts on the overall board\. Higher is better"):
        update_phase(phase=second, actor=None, ranking_metric="odds")
    with pytest.raises(Declined, match="counts on the overall board"):
        remove_phase(phase=second, actor=None)


def test_it_is_hidden_while_any_phase_is_and_appears_when_time_reveals_that(client):
    phases = tracks(feedback="own")
    set_up(phases)
    member = build.client_of(build.member_of(phases[0].competition.teams.first()))
    assert len(standings(build.client_of(build.make_organizer(phases[0])))) == 4
    for viewer in (client, member):
        assert (viewer.get(API).json()["hidden"], standings(viewer)) == (True, [])
        assert "hidden until the organizers reveal other" in (page := words_of(viewer.get(PAGE)))
        assert "Weak" not in page
        assert viewer.get("/competitions/task/overall.csv").status_code == 404
    Competition.objects.update(visibility="draft")
    assert client.get(PAGE).status_code == client.get(API).status_code == 404


def test_each_track_counts_with_the_part_that_its_board_shows(client, monkeypatch):
    tomorrow = timezone.now() + timedelta(days=1)
    phases = tracks({"A": (4, 5)}, public_percent=50, closes_at=tomorrow, reveal_at=tomorrow)
    set_up(phases, "score")
    seen = []
    for part, now in [("public", timezone.now()), ("private", tomorrow)]:
        monkeypatch.setattr(timezone, "now", lambda now=now: now)
        seen.append(build.board_rows(phases[1])[0]["metrics"]["accuracy"])
        assert standings() == [("A", 1, round((0.4 + seen[-1]) / 2, 6))]
        assert [one["part"] for one in client.get(API).json()["tracks"]] == ["all", part]
    assert sum(seen) == pytest.approx(1) and seen[0] != seen[1]


def test_it_is_computed_once_for_each_revision(client, monkeypatch):
    phases, calls, combine = tracks(), [], lookup.combine
    set_up(phases)
    monkeypatch.setattr(lookup, "combine", lambda *arguments: calls.append(1) or combine(*arguments))
    tag = client.get(API)["ETag"]
    build.client_of(build.make_user()).get(PAGE)
    assert (client.get(API, headers={"If-None-Match": tag}).status_code, len(calls)) == (304, 1)
    build.send(phases[1], phases[0].competition.teams.get(name="First"), 10)
    build.work()
    assert standings()[0] == ("First", 1, 1)


def test_a_reference_row_needs_a_score_in_every_track():
    phases = tracks({"A": (5, 5)})
    set_up(phases, "score")
    for phase, name, value in [
        (phases[0], "People", 0.9),
        (phases[1], "People", 0.7),
        (phases[0], "Chance", 0.2),
    ]:
        add_reported_reference(
            phase=phase, name=name, kind="human", values={"accuracy": value}, source="A paper", actor=None
        )
    assert standings() == [("People", None, 0.8), ("A", 1, 0.5)]


def test_exports_state_the_rule_and_each_tracks_grader(client, tmp_path):
    phases = tracks()
    set_up(phases)
    files = {
        one: client.get(f"/competitions/task/overall.{one}").text for one in ("csv", "json", "md", "tex")
    }
    [first, *_] = csv.DictReader(io.StringIO(files["csv"].lstrip("\ufeff")))
    assert [first[key] for key in ("name", "mean", "score:two", "rank:verisciqa")] == [
        "Also",
        "2.0",
        "0.8",
        "3",
    ]
    assert json.loads(files["json"])["tracks"]["two"]["signature"] == phases[1].split.signature
    assert "| 3 | First (no score in two) | 2.50 | **90.0** | **1** | – | 4 |" in files["md"]
    assert all("skips a track" in files[one] and "Gold version 1" in files[one] for one in ("md", "tex"))
    write_archive(competition=phases[0].competition, target=tmp_path / "archive.zip")
    assert zipfile.ZipFile(tmp_path / "archive.zip").read("overall.md").decode() == files["md"]


def test_the_organizer_sets_it_up_and_removes_it(client):
    first, second = tracks()
    panel, link = Panel.of(first), f'href="{PAGE}"'
    assert client.get(PAGE).status_code == 404 and link not in client.get("/competitions/task/").text
    assert "Add a board across tracks" in panel.get("organize_phases")
    stale = panel.client.get(panel.url("organize_overall")).context["shown"]
    chosen = {f"track_{one.split.track_id}": one.slug for one in (first, second)} | {"mean": "score"}
    assert "scores 0 in it" in panel.post("organize_overall", skipped="zero", **chosen)
    assert "changed elsewhere" in panel.post("organize_overall", skipped="last", shown=stale, **chosen)
    assert standings()[2] == ("First", 3, 0.45)
    assert all(link in client.get(page).text for page in ("/competitions/task/", first.get_absolute_url()))
    panel.post("organize_remove_overall")
    assert client.get(PAGE).status_code == 404
    assert Phase.objects.count() == 2


def test_a_bundle_carries_it(tmp_path):
    phases = tracks({})
    set_up(phases, "score", "last")
    write_bundle(competition=phases[0].competition, target=tmp_path / "out")
    copy = import_bundle(source=tmp_path / "out", actor=None, slug="copy").competition.overall_board
    assert (copy.mean, copy.skipped, [one.slug for one in copy.phases.all()]) == (
        "score",
        "last",
        ["test", "other"],
    )
    manifest = tmp_path / "out/sciboard.yaml"
    manifest.write_text(manifest.read_text().replace("  - other\n", "  - absent\n"))
    with pytest.raises(Refusal, match="`overall`: There is no phase 'absent'"):
        import_bundle(source=tmp_path / "out", actor=None, slug="second")

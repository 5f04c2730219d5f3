"""A plugin's metric for which lower is better, and which is no fraction, on every page that ranks."""

import json
from datetime import timedelta

import pytest
from click.testing import CliRunner
from django.utils import timezone

from leaderboard.charts.drawing import score_axis
from leaderboard.frozen.results import freeze
from leaderboard.frozen.snapshots import from_stored
from leaderboard.rules import SliceRule
from sciboard.bundles.exporting import write_bundle
from sciboard.bundles.importing import import_bundle
from sciboard.cli import main
from sciboard.client.output import print_board
from sciboard.competitions.gold_edits import Edit
from sciboard.competitions.models import Phase
from sciboard.errors import Declined
from sciboard.submissions.corrections import propose_edits, publish
from sciboard.submissions.references import add_reported_reference
from scoring import Display, FromSums, Metric
from scoring.benchmarks.verisciqa import VeriSciQA
from tests.support.builders import (
    api_url,
    board_rows,
    client_of,
    fresh,
    gold_bytes,
    make_phase,
    make_team,
    member_of,
    prediction_bytes,
    ranks,
    send,
    work,
)
from tests.support.pages import phase_page, words_of
from tests.support.panel import Panel

pytestmark = pytest.mark.django_db
MISTAKES = Metric(
    "mistakes",
    "Mistakes",
    compute=FromSums(lambda sums, count: count - sums["correct"]),
    higher_is_better=False,
    display=Display("number", 2),
)
#: Undefined for a run with no right answer.
ODDS = Metric(
    "odds",
    "Odds",
    compute=FromSums(lambda sums, count: count / sums["correct"] - 1),
    higher_is_better=False,
    display=Display("number", 2),
)


@pytest.fixture
def odds(monkeypatch):
    """Makes a phase, with each team's runs by their number of right answers."""
    monkeypatch.setattr(VeriSciQA, "metrics", (*VeriSciQA.metrics, ODDS))

    def make(selection="best", **runs):
        phase = make_phase(ranking_metric="odds", selection=selection, public_gold=True)
        for name, rights in runs.items():
            team = make_team(phase, name)
            for right in rights:
                send(phase, team, right)
        work()
        return fresh(phase)

    return make


@pytest.fixture
def phase(monkeypatch):
    monkeypatch.setattr(VeriSciQA, "metrics", (*VeriSciQA.metrics, MISTAKES))
    phase = make_phase(gold=gold_bytes(100), ranking_metric="mistakes")
    good, poor = make_team(phase, "Good"), make_team(phase, "Poor")
    for team, right in [(poor, 20), (good, 93), (good, 10)]:
        send(phase, team, right, items=100)
    work()
    return fresh(phase)


def test_the_lowest_run_counts_and_ranks_first(phase, client):
    rows = [
        (row["name"], row["rank"], row["rank_range"], row["metrics"]["mistakes"]) for row in board_rows(phase)
    ]
    assert rows == [("Good", 1, [1, 1], 7), ("Poor", 2, [2, 2], 80)]
    by_column = client.get(api_url(phase, "leaderboard?sort=mistakes")).json()["rows"]
    assert [row["name"] for row in by_column] == ["Good", "Poor"]


def test_pages_and_exports_show_it_in_its_own_way(phase, client):
    run = phase.submissions.get(team__name="Good", number=1)
    for address in ("/", phase.get_absolute_url(), f"/runs/{run.pk}/", f"{phase.get_absolute_url()}charts/"):
        page = client.get(address).text
        assert "7.00" in page and "700.0" not in page, address
    table = client.get(f"{phase.get_absolute_url()}board.md").text
    assert "**7.00**" in table
    assert "**93.0**" in table


def test_a_frozen_result_keeps_both(phase):
    Phase.objects.update(closes_at=timezone.now() - timedelta(hours=1))
    board = from_stored(freeze(phase=fresh(phase), actor=None).snapshot).board(SliceRule(()))
    assert (board.best["mistakes"], board.best["accuracy"]) == (7, 0.93)
    assert [board.metric_named(name).format(0.5) for name in ("mistakes", "accuracy")] == ["0.50", "50.0"]


def test_the_table_and_its_exports_say_which_way_is_better(phase, client):
    page = phase_page("board", phase)
    assert "Ranked by Mistakes (lower is better)" in words_of(page)
    assert 'aria-sort="ascending"' in page.text and 'aria-sort="descending"' not in page.text
    assert 'aria-sort="descending"' in phase_page("board", phase, sort="accuracy").text
    for suffix in ("md", "tex", "json"):
        assert "Lower is better in Mistakes." in client.get(f"{phase.get_absolute_url()}board.{suffix}").text
    assert client.get(api_url(phase, "leaderboard")).json()["lower_is_better"] == ["mistakes"]


def test_a_comparison_calls_the_lower_run_better(phase):
    poor, good = (run.pk for run in phase.submissions.order_by("pk")[:2])
    for a, b in [(poor, good), (good, poor)]:
        page = phase_page("compare", phase, a=a, b=b).text
        verdict = " ".join(page.split('id="verdict">')[1].split("</p>")[0].split())
        assert verdict.index("Good") < verdict.index("significantly better") < verdict.index("Poor")


def test_charts_and_the_sentence_on_accuracy_follow_the_direction(phase):
    charts = phase_page("charts", phase).context["charts"]
    assert [line[1:] for line in charts["progress"].table[1:]] == [["Poor", "80.00"], ["Good", "7.00"]]
    assert charts["accuracy"].finding == "The rankings by Mistakes and by Accuracy are the same."
    assert all("(lower is better)" in chart.title for chart in charts.values())


@pytest.mark.parametrize("values", [[3e6, 9e9], [1e30], [-40, 0.5]])
def test_an_axis_takes_in_errors_of_any_size(values):
    axis = score_axis(values, 0, 100)
    assert all(0 <= axis.place(value) <= 100 for value in values)


def test_the_client_shows_each_metric_in_its_own_way(odds, client, capsys):
    phase = odds(Good=[8], Blank=[0])
    [described] = client.get("/api/v1/competitions/task").json()["phases"]
    print_board(client.get(api_url(phase, "leaderboard")).json(), described, ["odds", "accuracy"])
    printed = " ".join(capsys.readouterr().out.split())
    assert "1 Good 0.25 80.0 0.00 to" in printed
    assert "2 Blank undefined 0.0" in printed
    assert printed.endswith("Lower is better in odds.")


def test_a_reported_error_may_be_above_one(phase, tmp_path):
    row = {"name": "Paper", "kind": "baseline", "source": "Table 1"}
    Panel.of(phase).post(
        "organize_reported_row", "test", figure_mistakes="12.5", figure_accuracy="87.5", **row
    )
    write_bundle(competition=phase.competition, target=tmp_path / "out")
    copy = import_bundle(source=tmp_path / "out", actor=None, slug="copy").competition.phases.get()
    assert board_rows(copy)[0]["metrics"] == {"mistakes": 12.5, "accuracy": 0.875}
    for values in ({"accuracy": 12.5}, {"mistakes": float("inf")}):
        with pytest.raises(Declined, match="and not as"):
            add_reported_reference(phase=phase, values=values, actor=None, **row)


def test_an_undefined_score_is_shown_and_ranks_last(odds, client):
    phase = odds(Blank=[0], Mixed=[0, 5], Good=[8])
    assert ranks(phase) == [("Good", 1), ("Mixed", 2), ("Blank", 3)]
    last = board_rows(phase)[-1]
    assert (last["metrics"]["odds"], last["interval"], last["rank_range"]) == (None, None, None)
    page = words_of(phase_page("board", phase))
    assert "3 Blank undefined 0.0" in page and "An undefined score ranks last." in page
    assert "by Odds and by Accuracy are the same" in page
    assert "Blank" in words_of(phase_page("charts", phase))
    worst_first = client.get(api_url(phase, "leaderboard?sort=-odds")).json()["rows"]
    assert [row["name"] for row in worst_first] == ["Mixed", "Good", "Blank"]
    blank, *_, good = phase.submissions.order_by("pk")
    member = client_of(member_of(blank.team))
    assert "Undefined Odds (lower is better) on 10 items Rank 3 of 3" in words_of(
        member.get(blank.get_absolute_url())
    )
    assert "Undefined Odds" in words_of(client.get(f"/runs/{blank.pk}/"))
    assert "cannot be compared" in words_of(phase_page("compare", phase, a=blank.pk, b=good.pk))
    Phase.objects.update(closes_at=timezone.now() - timedelta(hours=1))
    result = freeze(phase=fresh(phase), actor=None)
    assert "| 3 | Blank | 0.0 | undefined |" in client.get(f"{result.get_absolute_url()}board.md").text


@pytest.mark.parametrize("selection", ["latest", "primary"])
def test_the_latest_run_counts_even_if_it_is_undefined(odds, selection):
    phase = odds(selection, Fallen=[9, 0], Steady=[2])
    assert [entry for entry in ranks(phase) if entry[1]] == [("Steady", 1), ("Fallen", 2)]


def test_a_preview_shows_a_score_that_becomes_undefined(odds):
    phase = odds(One=[1], Two=[2])
    version = propose_edits(split=phase.split, edits={"q0": Edit(answers=("C",))}, actor=None)
    work()
    panel = Panel.of(phase)
    preview = words_of(panel.client.get(panel.url("organize_gold", phase.split_id)))
    assert "Odds (lower is better)" in preview
    assert "Two 1 1 4.00 9.00 +5.00 One 2 2 9.00 undefined" in preview
    publish(version=version, actor=None)
    version = propose_edits(split=fresh(phase.split), edits={"q1": Edit(answers=("C",))}, actor=None)
    work()
    with pytest.raises(Declined, match="give no Odds"):
        publish(version=version, actor=None)


def test_the_commands_put_the_lowest_first_and_the_undefined_last(odds, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "gold").write_bytes(gold_bytes())
    for name, right in {"blank": 0, "poor": 2, "good": 8}.items():
        (tmp_path / name).write_bytes(prediction_bytes(right))

    def printed(words):
        command, *more = words.split()
        arguments = [command, "verisciqa", "--gold", "gold", "--metric", "odds", *more]
        return " ".join(CliRunner().invoke(main, arguments, catch_exceptions=False).stdout.split())

    report = json.loads(printed("compare blank poor good --json"))
    assert [(run["name"], run["value"]) for run in report["runs"]] == [
        ("good", 0.25),
        ("poor", 4),
        ("blank", None),
    ]
    assert [(pair["first"], pair["second"]) for pair in report["differences"]] == [("good", "poor")]
    assert "undefined for every run but good" in printed("compare blank good")
    assert "odds (primary) (lower is better) undefined" in printed("score --predictions blank")

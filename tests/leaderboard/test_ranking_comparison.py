"""The ranking metric against accuracy: in a sentence, in a chart, and on a run's page."""

import re
from xml.etree import ElementTree

import pytest
from django.test import Client

from leaderboard.ranking_comparison import accuracy_beside_ranking
from sciboard.competitions.models import Part
from sciboard.competitions.parts import current_positions_in
from scoring import get_benchmark
from scoring.verdicts import accuracy_metric
from tests.support.builders import client_of, make_organizer, make_phase, make_team, member_of, send, work
from tests.support.free_text import WORDY, answers, enter, free_text_phase
from tests.support.pages import listed_ids, phase_page, words_of
from tests.support.verdicts import judge, publish_pool

pytestmark = pytest.mark.django_db
RANKINGS = "The rankings by Average F1 and by Answer accuracy"


def chart_file(phase, client=None):
    return (client or Client()).get(f"{phase.get_absolute_url()}charts/accuracy.svg")


def listed(response, kind):
    table = re.search(rf'id="{kind}".*?</table>', response.text, re.DOTALL)
    return re.findall(r"\?id=(\w+)", table[0]) if table else []


def test_a_reversal_is_named_and_drawn(monkeypatch):
    phase = free_text_phase(monkeypatch)
    enter(phase, "Terse", answers(24))
    enter(phase, "Poor", answers(16))
    enter(phase, "<Wordy>", answers(38, WORDY))
    sentence = (
        f"{RANKINGS} differ: <Wordy> (rank 3) is right more often than Terse (rank 1), 0.9500 against 0.6000."
    )
    for route in ("board", "charts"):
        assert sentence in words_of(page := phase_page(route, phase))
        assert "<Wordy>" not in page.text
    assert re.search(r"Terse \S+ 1 0.6000 2 Poor \S+ 2 0.4000 3 <Wordy> \S+ 3 0.9500 1", words_of(page))
    svg = ElementTree.fromstring(chart_file(phase).content)
    texts = [text.text for text in svg.findall(".//{*}text")]
    assert texts[2::3] == ["1. Terse", "2. Poor", "3. <Wordy>"]
    assert texts[4::3] == ["0.6000, rank 2 ↓1", "0.4000, rank 3 ↓1", "0.9500, rank 1 ↑2"]
    assert [bar.get("width") for bar in svg.findall(".//{*}g/{*}rect")][1::2] == ["14.4%", "9.6%", "22.8%"]


@pytest.mark.parametrize(
    ("rights", "finding"),
    [
        ((30, 20), "are the same."),
        ((30, 30), "differ only in their ties."),
        ((30, 31), "than Team 0 (rank 1), 0.7750 against 0.7500, though that gap may be chance."),
        ((30, 16, 31), "Team 2 (rank 3) is right more often than Team 1 (rank 2), 0.7750 against 0.4000."),
    ],
)
def test_the_sentence_claims_no_more_than_the_figures_show(monkeypatch, rights, finding):
    phase = free_text_phase(monkeypatch)
    for n, right in enumerate(rights):
        assert RANKINGS not in phase_page("board", phase).text or n > 1
        enter(phase, f"Team {n}", answers(right, WORDY) if n == len(rights) - 1 else answers(right))
    assert finding in words_of(phase_page("board", phase))


def test_only_organizers_are_told_while_the_board_is_hidden(monkeypatch):
    phase = free_text_phase(monkeypatch, feedback="own")
    enter(phase, "Terse", answers(24))
    run = enter(phase, "Wordy", answers(38, WORDY))
    organizer, member = client_of(make_organizer(phase)), client_of(member_of(run.team))
    for address in (phase.get_absolute_url(), "/organize/task/", "/organize/task/phases/test/results/"):
        assert words_of(organizer.get(address)).count(f"{RANKINGS} differ: Wordy") == 1
    for route in ("board", "charts"):
        assert RANKINGS not in words_of(phase_page(route, phase, member))
    assert (chart_file(phase, organizer).status_code, chart_file(phase, member).status_code) == (200, 404)
    assert "misjudges" not in words_of(member.get(f"/runs/{run.pk}/"))
    assert listed_ids(phase_page("explorer", phase, member, run=run.pk, show="underrated")) == listed_ids(
        phase_page("explorer", phase, member)
    )


def test_a_run_lists_what_the_ranking_metric_misjudges(monkeypatch, client):
    phase = free_text_phase(monkeypatch, public_gold=True, ranking_metric="rouge1.f1")
    wordy, negative = (
        enter(phase, "Wordy", answers(12, WORDY)),
        enter(phase, "Sign", answers(38, wrong="-{}")),
    )
    page = client.get(f"/runs/{wordy.pk}/")
    assert "12 right answers score below 0.5000, and 0 wrong answers" in words_of(page)
    # One of the answer's eight words is the gold.
    assert "3 The value of the red line is 3. 0.2222" in words_of(page)
    assert (listed(page, "underrated"), listed(page, "overrated")) == ([f"q{n}" for n in range(10)], [])
    assert listed(client.get(f"/runs/{negative.pk}/"), "overrated") == ["q38", "q39"]
    everything = phase_page("explorer", phase, run=wordy.pk, show="underrated")
    assert listed_ids(everything) == [f"q{n}" for n in range(12)]
    assert "Choose whose answers" in words_of(phase_page("explorer", phase, show="overrated"))


def test_the_private_part_stays_out(monkeypatch):
    phase = free_text_phase(monkeypatch, public_percent=20)
    run, organizer = enter(phase, "Wordy", answers(40, WORDY)), client_of(make_organizer(phase))
    public = {f"q{n}" for n in current_positions_in(Part.PUBLIC, phase)}
    assert {*listed(organizer.get(f"/runs/{run.pk}/"), "underrated")} == public


def test_nothing_is_shown_where_accuracy_ranks(monkeypatch, client):
    phase = free_text_phase(monkeypatch, public_gold=True)
    phase.ranking_metric = accuracy_beside_ranking(phase).name
    phase.save()
    enter(phase, "Terse", answers(24))
    run = enter(phase, "Wordy", answers(38, WORDY))
    assert "The rankings" not in words_of(phase_page("board", phase))
    assert "misjudges" not in words_of(client.get(f"/runs/{run.pk}/"))
    assert chart_file(phase).status_code == 404


def test_verdicts_take_the_place_of_the_rules(client):
    phase = make_phase(public_gold=True)
    send(phase, make_team(phase, "Alpha"), 9)
    run = send(phase, make_team(phase, "Beta"), 8, wrong="C")
    work()
    judge(phase, "C", "q8", "q9")
    phase = publish_pool(phase)
    assert "by Judged accuracy differ: Beta (rank 2)" in words_of(phase_page("board", phase))
    assert listed(client.get(f"/runs/{run.pk}/"), "underrated") == ["q8", "q9"]
    assert listed_ids(phase_page("explorer", phase, run=run.pk, show="wrong")) == []


@pytest.mark.parametrize(("metrics", "accuracy"), [("rouge,numeric_match", "numeric_match"), ("rouge", None)])
def test_a_custom_benchmarks_accuracy_is_its_first_match(metrics, accuracy):
    assert accuracy_metric(get_benchmark("custom", {"metrics": metrics})) == accuracy

"""A plugin's metric for which lower is better, and which is no fraction, on every page that ranks."""

from datetime import timedelta

import pytest
from django.utils import timezone

from leaderboard.frozen.results import freeze
from leaderboard.frozen.snapshots import from_stored
from leaderboard.rules import SliceRule
from sciboard.competitions.models import Phase
from scoring import Display, FromSums, Metric
from scoring.benchmarks.verisciqa import VeriSciQA
from tests.support.builders import api_url, board_rows, fresh, gold_bytes, make_phase, make_team, send, work

pytestmark = pytest.mark.django_db
MISTAKES = Metric(
    "mistakes",
    "Mistakes",
    compute=FromSums(lambda sums, count: count - sums["correct"]),
    higher_is_better=False,
    display=Display("number", 2),
)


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

import json

import pytest
from click.testing import CliRunner

from sciboard.cli import main
from tests.support.builders import board_rows, gold_bytes, make_phase, make_team, prediction_bytes, send, work

RIGHT = {"strong": 90, "twin": 90, "close": 89, "weak": 40}


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "gold").write_bytes(gold_bytes(100))
    (tmp_path / "short").write_bytes(prediction_bytes(5, 10))
    for name, right in RIGHT.items():
        (tmp_path / name).write_bytes(prediction_bytes(right, 100))

    def invoke(more, command="compare"):
        arguments = f"{command} verisciqa --gold gold {more}".split()
        return CliRunner().invoke(main, arguments, catch_exceptions=False)

    return invoke


def test_only_a_wide_gap_separates_runs(run):
    report = json.loads(run("weak strong twin --predictions close --json").stdout)
    assert [(one["name"], one["rank_range"], one["group"]) for one in report["runs"]] == [
        ("strong", [1, 3], 1),
        ("twin", [1, 3], 1),
        ("close", [1, 3], 1),
        ("weak", [4, 4], 2),
    ]
    same, close, far = report["differences"][:3]
    assert (same["value"], same["interval"], same["p_value"]) == (0, [0, 0], 1)
    assert (close["significant"], far["significant"]) == (False, True)
    # 50 wins in 100 items have a standard error of 0.05.
    assert far["interval"] == pytest.approx([0.4, 0.6], abs=0.011)
    assert "cannot tell strong from twin or close" in report["conclusion"]
    assert "strong beats weak by more than chance" in run("weak strong").stdout


@pytest.mark.django_db
def test_the_site_and_both_commands_give_one_interval(run):
    phase, hidden = make_phase(gold=gold_bytes(100), public_gold=True), make_phase("h", gold=gold_bytes(100))
    for one in (phase, hidden):
        send(one, make_team(one, "Sample team A"), RIGHT["strong"], items=100)
    work()
    seeded = run(f"--predictions strong --json --bootstrap-seed {hidden.split.bootstrap_seed}", "score")
    assert json.loads(seeded.stdout)["interval"] == board_rows(hidden)[0]["interval"]
    [row] = board_rows(phase)
    assert json.loads(run("strong weak --json").stdout)["runs"][0]["interval"] == row["interval"]
    assert json.loads(run("--predictions strong --json", "score").stdout)["interval"] == row["interval"]


@pytest.mark.parametrize(
    ("more", "status", "said"),
    [
        ("strong", 2, "at least two"),
        ("strong weak --metric f1", 2, "Choose from accuracy"),
        ("strong short", 1, "The short file: Predictions are missing"),
        ("strong short --allow-partial", 0, "short: Missing items"),
    ],
)
def test_mistakes_are_named(run, more, status, said):
    result = run(more)
    assert result.exit_code == status and said in result.stderr

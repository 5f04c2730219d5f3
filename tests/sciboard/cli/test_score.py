import csv
import json

import pytest
from click.testing import CliRunner

from sciboard.cli import main
from sciboard.cli.progress import progress_bars
from sciboard.client.terminal import warn
from scoring import ModelUnavailable, get_benchmark
from tests.needs import shared_data

GOLD = "id,answer,domain\n1,A,[bold]x[/y]\n=2,B,z\n"


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "gold").write_text(GOLD)
    (tmp_path / "run").write_text("id,prediction\n1,A\n=2,C\n9,A\n")

    def invoke(command, *more):
        return CliRunner().invoke(main, [*command.split(), *map(str, more)], catch_exceptions=False)

    return invoke


def test_json_alone_goes_to_standard_output(run):
    result = run("score verisciqa --gold gold --predictions run --json")
    report = json.loads(result.stdout)
    assert (report["benchmark"], report["items"], report["primary"]) == ("verisciqa", 2, "accuracy")
    assert report["metrics"] == {"accuracy": 0.5}
    assert report["breakdowns"]["domain"]["z"] == {"items": 1, "metrics": {"accuracy": 0.0}}
    assert report["fields"] == {"id": "id", "prediction": "prediction"}
    assert "unknown ids" in report["warnings"][0] and "unknown ids" in result.stderr


def test_tables_and_items_keep_text_as_text(run, tmp_path):
    result = run("score verisciqa --gold gold --predictions run --items out/items.csv")
    assert "[bold]x[/y]" in result.stdout and "50.0" in result.stdout
    rows = csv.reader((tmp_path / "out/items.csv").read_text().splitlines())
    assert [row[:2] for row in rows] == [["id", "correct"], ["1", "1"], ["'=2", "0"]]


def test_a_missing_item_is_refused_or_stays_in_the_denominator(run, tmp_path):
    (tmp_path / "run").write_text("id,prediction\n1,A\n")
    refused = run("score verisciqa --gold gold --predictions run --json")
    assert (refused.exit_code, refused.stdout) == (1, "")
    assert "Predictions file: Predictions are missing for 1 of 2" in refused.stderr
    partial = run("score verisciqa --gold gold --predictions run --json --allow-partial")
    assert json.loads(partial.stdout)["metrics"] == {"accuracy": 0.5}


def test_gold_fields_can_be_mapped(run, tmp_path):
    (tmp_path / "gold").write_text(GOLD.replace("id,answer", "key,letter"))
    result = run("score verisciqa --gold gold --predictions run --json --map key=id --map letter=answer")
    assert json.loads(result.stdout)["metrics"] == {"accuracy": 0.5}


@pytest.mark.parametrize(
    "arguments", ["nothing", "verisciqa --map id", "verisciqa --option no=such", "verisciqa --items gold"]
)
def test_wrong_usage(run, tmp_path, arguments):
    assert run(f"score {arguments} --gold gold --predictions run").exit_code == 2
    assert (tmp_path / "gold").read_text() == GOLD


def test_an_unavailable_model_is_explained(run, monkeypatch):
    def grade(*arguments):
        raise ModelUnavailable("The hub cannot be reached.")

    monkeypatch.setattr(type(get_benchmark("verisciqa")), "grade", grade)
    result = run("score verisciqa --gold gold --predictions run")
    assert (result.exit_code, result.stderr) == (1, "Error: The hub cannot be reached.\n")


def test_validate_needs_no_answers(run, tmp_path):
    (tmp_path / "inputs").write_text('[{"instance_id": "1", "question": "Why?"}]')
    valid = run("validate scivqa --inputs inputs --predictions run")
    assert valid.exit_code == 0 and "1 of 1 items" in valid.stdout
    (tmp_path / "run").write_text("id,prediction\n2,A\n")
    assert run("validate scivqa --inputs inputs --predictions run").exit_code == 1


def test_the_confusion_matrix_is_in_the_json(run):
    gold, predictions = (
        shared_data(f"sciclaimeval/task1_{name}.json") for name in ("dev_60", "dev_predictions")
    )
    report = json.loads(
        run("score sciclaimeval-task1 --json --gold", gold, "--predictions", predictions).stdout
    )
    assert report["confusion"]["Supported"]["Supported"] + report["confusion"]["Refuted"]["Refuted"] == 51


@pytest.mark.model
def test_the_scivqa_organizers_flags(run, tmp_path):
    (tmp_path / "gold").write_text("instance_id,answer\na,red line\nb,None\n")
    (tmp_path / "run").write_text("instance_id,answer_pred\nb,None\na,red\n")
    assert run("score scivqa --gold_file gold --pred_file run --output_file_path out").exit_code == 0
    scores = dict(line.split(": ") for line in (tmp_path / "out/scores.txt").read_text().splitlines())
    assert " ".join(scores) == (
        "rouge1.f1 rouge1.precision rouge1.recall rougeL.f1 rougeL.precision rougeL.recall "
        "bertS.f1 bertS.precision bertS.recall"
    )
    assert (scores["rouge1.precision"], scores["rouge1.recall"]) == ("1.0", "0.75")


def test_progress_without_a_terminal_is_a_few_lines(capsys):
    with progress_bars() as progress:
        for done in range(1001):
            progress("[red]Scoring", done, 1000)
    assert capsys.readouterr().err == "[red]Scoring: 0 of 1,000\n[red]Scoring: 1,000 of 1,000\n"


def test_a_warning_cannot_steer_the_terminal(capsys):
    warn("\x1b[2J[/x]")
    assert capsys.readouterr().err == "Warning: \\x1b[2J[/x]\n"


def test_the_fields_can_be_chosen(run, tmp_path):
    (tmp_path / "run").write_text("nr,prediction,mine\n1,C,A\n=2,C,B\n")
    chosen, fields = "--id-field nr --prediction-field mine --json", {"id": "nr", "prediction": "mine"}
    scored = json.loads(run(f"score verisciqa --gold gold --predictions run {chosen}").stdout)
    assert (scored["metrics"], scored["fields"]) == ({"accuracy": 1}, fields)
    checked = json.loads(run(f"validate verisciqa --inputs gold --predictions run {chosen}").stdout)
    assert checked["fields"] == fields
    compared = json.loads(run(f"compare verisciqa --gold gold run run {chosen}").stdout)
    assert [(one["value"], one["fields"]) for one in compared["runs"]] == [(1, fields)] * 2

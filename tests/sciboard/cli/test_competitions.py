import pytest
from click.testing import CliRunner
from django.test import Client
from PIL import Image

from sciboard.cli import main
from sciboard.competitions.models import Competition
from tests.needs import shared_data
from tests.support.builders import board_rows, gold_bytes, prediction_bytes, work

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture(autouse=True)
def _files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "gold.jsonl").write_bytes(gold_bytes())
    (tmp_path / "run.csv").write_bytes(prediction_bytes(6))
    (tmp_path / "bad.csv").write_text("a,b\n1,2\n")


def run(line, *more):
    return CliRunner().invoke(main, [*line.split(), *map(str, more)], catch_exceptions=False)


def test_a_reference_row_is_read_from_the_chosen_field(tmp_path):
    (tmp_path / "two.csv").write_text("id,prediction,mine\n" + "".join(f"q{n},B,A\n" for n in range(10)))
    run("competition create task --benchmark verisciqa --split test=gold.jsonl")
    line = "reference add task test --name R --kind baseline --prediction-field mine --predictions"
    assert "answers from 'mine'" in run(line, tmp_path / "two.csv").stderr


def test_the_three_commands_set_up_a_competition():
    run("competition create task --benchmark verisciqa --split dev=gold.jsonl --split test=gold.jsonl")
    run("reference add task test --name Chance --kind baseline --predictions run.csv")
    token = run("team add task Alpha --email Alpha@example.org").stdout.splitlines()[-1]
    with open("run.csv") as file:  # noqa: PTH123
        client = Client(headers={"Authorization": f"Bearer {token}"})
        assert (
            client.post("/api/v1/competitions/task/phases/test/submissions", {"file": file}).status_code
            == 202
        )
    work()
    dev, test = Competition.objects.get(visibility="listed").phases.all()
    assert (dev.slug, dev.feedback, dev.selection, dev.split.gold_is_public) == (
        "dev",
        "public",
        "best",
        False,
    )
    assert [(row["name"], row["kind"], row["rank"]) for row in board_rows(test)] == [
        ("Chance", "baseline", None),
        ("Alpha", "team", 1),
    ]


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("competition create task --benchmark verisciqa --split a=gold.jsonl", "already is a competition"),
        ("competition create a/b --benchmark verisciqa --split a=gold.jsonl", "cannot name a competition"),
        (
            "competition create new --benchmark verisciqa --split a=gold.jsonl --split b?=gold.jsonl",
            "cannot name",
        ),
        ("competition create new --benchmark verisciqa --split a=gold.jsonl --split b=bad.csv", "answer"),
        ("competition create new --benchmark verisciqa --split a=gold.jsonl --images bad.csv", "zip"),
        ("reference add task other --name R --kind human --predictions run.csv", "It has: test"),
        ("team add other Beta --email beta@example.org", "It has: task"),
        ("team add task ALPHA --email beta@example.org", "already has a team"),
        ("team add task Beta --email alpha@example.org", "already in the team"),
        ("team add task Beta --email beta", "not an email address"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(line, reason):
    run("competition create task --benchmark verisciqa --split test=gold.jsonl")
    run("team add task Alpha --email alpha@example.org")
    result = run(line)
    assert result.exit_code == 1
    assert reason in result.stderr
    assert [team.name for team in Competition.objects.get().teams.all()] == ["Alpha"]


def test_missing_and_damaged_images_are_warnings(tmp_path):
    (tmp_path / "gold.csv").write_text("id,image,answer\n1,a.png,A\n2,b.png,B\n3,c.png,C\n")
    (tmp_path / "images").mkdir()
    Image.new("RGB", (30, 20)).save(tmp_path / "images" / "a.png")
    (tmp_path / "images" / "b.png").write_text("<html>")
    result = run("competition create task --benchmark verisciqa --split test=gold.csv --images images")
    assert result.exit_code == 0
    assert "cannot be used" in result.stderr
    assert "missing: b.png; c.png" in result.stderr
    assert list(Competition.objects.get().phases.get().split.images.values_list("name", "width")) == [
        ("a.png", 30)
    ]


def test_mathvista_on_the_site_has_the_authors_figures_beside_the_published_rows():
    run(
        "competition create mv --benchmark mathvista --published-rows --public-gold --split",
        f"mini={shared_data('mathvista/testmini.json')}",
    )
    run(
        "reference add mv mini --name Bard --kind baseline --predictions",
        shared_data("mathvista/output_bard.json"),
    )
    work()
    rows = {row["name"]: row["metrics"] for row in board_rows(Competition.objects.get().phases.get())}
    assert (rows["Human"]["accuracy"], rows["Bard"]["accuracy"]) == (0.603, 0.348)
    assert rows["Bard"]["GPS"] == 98 / 208

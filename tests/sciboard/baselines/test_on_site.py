import io
import json
from pathlib import Path

import pytest
from django.urls import reverse
from PIL import Image

from sciboard.competitions.creation import create_open_competition, read_split
from sciboard.competitions.models import Phase, Split
from sciboard.jobs.models import Job
from scoring import get_benchmark
from tests.support.builders import board_rows, gold_bytes, make_phase, work
from tests.support.chat_server import fails
from tests.support.panel import Panel

pytestmark = pytest.mark.django_db(transaction=True)
ON_PHASE = "--competition task --phase test"


def only_row(phase):
    work()
    [row] = board_rows(phase)
    assert (row["kind"], row["rank"]) == ("baseline", None)
    return row


def test_a_model_answers_a_phase_and_becomes_a_row(ask, run, server):
    Path("images").mkdir()
    Image.new("RGB", (40, 30)).save("images/f.png")
    Path("gold.jsonl").write_bytes(gold_bytes().replace(b'"answer"', b'"image": "f.png", "answer"'))
    run("competition create task --benchmark verisciqa --split test=gold.jsonl --images images")
    assert "trial" in ask("--row", "Model", "--limit", 2, on=ON_PHASE, status=2).stderr
    ask("--row", "Model", "--seed", 5, on=ON_PHASE)
    row = only_row(Phase.objects.get())
    assert (row["name"], row["metrics"]["accuracy"]) == ("Model", 1)
    assert row["source"].startswith("Model sample-model, prompt general-1, seed 5, zero-shot")
    assert "already has a row" in ask("--row", "Model", "--output", "b.csv", on=ON_PHASE, status=1).stderr
    assert [request.images[0].size for request in server.requests] == [(40, 30)] * 10


def test_a_model_is_told_question_types_only_if_teams_are(ask, server):
    item = {"instance_id": "1", "question": "Why?", "qa_pair_type": "some binary type", "answer": "Yes"}
    make_phase(benchmark="scivqa", gold=json.dumps([item]).encode())
    ask(on=ON_PHASE)
    Split.objects.update(gives_optional_inputs=True)
    ask("--output", "typed.csv", on=ON_PHASE)
    assert ["some binary type" in request.text for request in server.requests] == [False, True]


def test_the_random_row_is_one_click():
    phase = make_phase(gold=gold_bytes(400))
    panel = Panel.of(phase)
    assert "Add the random baseline" in panel.get("organize_rows", "test")
    panel.post("organize_random_row", "test")
    assert "already has a row" in panel.post("organize_random_row", "test")
    row = only_row(phase)
    assert row["metrics"]["accuracy"] == pytest.approx(1 / 4, abs=0.07)
    assert "seed 0" in row["source"]


def test_open_questions_have_no_random_row():
    phase = make_phase(benchmark="custom", gold=b'[{"question": "Why?", "answer": "So"}]')
    assert "No item has options" in Panel.of(phase).post("organize_random_row", "test")
    assert not phase.reference_rows.exists()


@pytest.mark.parametrize(
    ("public", "source", "accuracy"),
    [
        ([], "split dev", 0),
        (["dev"], "split dev", 0),
        (["test"], "own gold", 1),
        (["dev", "test"], "split dev", 0),
    ],
)
def test_the_most_frequent_row_prefers_public_gold_and_then_another_splits(public, source, accuracy):
    files = {"dev": gold_bytes(4).replace(b'"A"', b'"B"'), "test": gold_bytes()}
    golds = {name: read_split(get_benchmark("verisciqa"), io.BytesIO(one)) for name, one in files.items()}
    _, phase = create_open_competition(
        slug="task", title="A task", benchmark_name="verisciqa", golds=golds, gold_is_public=False
    )
    Split.objects.filter(name__in=public).update(gold_is_public=True)
    panel = Panel.of(phase)
    assert "own hidden gold" not in panel.get("organize_rows", "test")
    panel.post("organize_frequent_row", "test")
    row = only_row(phase)
    assert source in row["source"]
    assert row["metrics"]["accuracy"] == accuracy


def test_counting_a_phases_own_hidden_gold_is_announced(run):
    phase = make_phase()
    assert "own hidden gold" in Panel.of(phase).get("organize_rows", "test")
    run(f"baseline {ON_PHASE} --guess most-frequent --output run.csv --row Majority")
    assert "this split's own gold" in only_row(phase)["source"]


def test_the_panel_runs_a_model_and_a_retry_asks_only_for_what_is_lacking(endpoint, server):
    phase = make_phase()
    panel = Panel.of(phase)
    assert "It takes 10 requests" in panel.get("organize_model_row", "test")
    server.script = {"Question 4?": [fails(500, "No luck with sample-key")]}
    panel.post("organize_model_row", "test", name="Model", endpoint="local")
    assert "under way" in panel.post("organize_model_row", "test", name="Model", endpoint="local")
    assert server.requests == []
    work()
    job = Job.objects.get(kind="run_baseline")
    assert (job.state, phase.reference_rows.count()) == ("failed", 0)
    assert "Retry asks only" in job.error and "No luck with [key]" in job.error
    panel.client.post(reverse("retry_job", args=[job.key]))
    work()
    row = only_row(phase)
    assert (row["name"], row["metrics"]["accuracy"], len(server.requests)) == ("Model", 1, 11)
    assert row["source"].startswith("Model sample-model, prompt general-1")
    assert "already has a row" in panel.post("organize_model_row", "test", name="Model", endpoint="local")


def test_an_organizer_cannot_give_an_address(endpoint, server, settings):
    panel = Panel.of(make_phase())
    assert "valid choice" in panel.post("organize_model_row", "test", name="Model", endpoint=server.url)
    settings.ENDPOINTS = {}
    assert "may call no model" in panel.post("organize_model_row", "test", name="Model", endpoint="local")
    assert not Job.objects.filter(kind="run_baseline").exists()

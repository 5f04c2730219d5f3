import io
import json
import shlex
import subprocess
import zipfile
from contextlib import chdir
from datetime import timedelta
from pathlib import Path

import pytest
from click.testing import CliRunner
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from leaderboard.exports.archive import write_archive
from leaderboard.frozen.results import freeze
from sciboard.cli import main
from sciboard.competitions.creation import create_open_competition, read_split
from sciboard.competitions.gold_edits import Edit
from sciboard.competitions.models import Phase, Split
from sciboard.errors import Declined
from sciboard.submissions import corrections
from sciboard.submissions.intake import submit
from sciboard.submissions.models import Submission
from sciboard.submissions.references import add_scored_reference
from scoring import get_benchmark
from tests.support.builders import (
    client_of,
    fresh,
    gold_bytes,
    make_organizer,
    make_phase,
    make_team,
    prediction_bytes,
    send,
    upload_of,
    work,
)

pytestmark = pytest.mark.django_db

OPTIONS = {"title": 'It\'s $HOME; "ours"', "metrics": ["exact_match", "macro_f1"], "breakdowns": "domain"}
UPLOADS = {
    "../../<b>": prediction_bytes(30, 40),
    "中文": prediction_bytes(20, 25),
    "Brief": prediction_bytes(1, 1),
}


def download(phase, client=None):
    return (client or Client()).get(reverse("archive", args=[phase.competition.slug]))


def members(response):
    with zipfile.ZipFile(io.BytesIO(response.getvalue())) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def close(phase):
    past = timezone.now() - timedelta(hours=1)
    Phase.objects.update(closes_at=past, reveal_at=past)
    return freeze(phase=fresh(phase), actor=None)


@pytest.fixture
def corrected():
    """A custom benchmark with a private part and partial files, frozen, then corrected."""
    gold = read_split(get_benchmark("custom", OPTIONS), io.BytesIO(gold_bytes(40)))
    [phase] = create_open_competition(
        slug="task", title="A task", benchmark_name="custom", options=OPTIONS, golds={"test": gold}
    )
    Phase.objects.update(public_percent=50, allows_partial=True)
    for name, content in UPLOADS.items():
        submit(phase=fresh(phase), team=make_team(phase, name), upload=upload_of(content))
    work()
    close(phase)
    edits = {f"q{n}": Edit(answers=["B"]) for n in range(15, 39)} | {"q39": Edit(drop=True)}
    version = corrections.propose_edits(split=fresh(phase).split, edits=edits, note="Checked", actor=None)
    work()
    corrections.publish(version=version, actor=None)
    return fresh(phase)


def test_the_stated_commands_give_the_archived_figures(corrected, tmp_path):
    write_archive(competition=corrected.competition, target=tmp_path / "archive.zip")
    with pytest.raises(Declined, match="exists already"):
        write_archive(competition=corrected.competition, target=tmp_path / "archive.zip")
    with zipfile.ZipFile(tmp_path / "archive.zip") as archive, chdir(tmp_path):
        archive.extractall()
        checked = subprocess.check_output(["sha256sum", "--strict", "-c", "SHA256SUMS"], text=True)
        assert checked.count(": OK") == len(archive.namelist()) - 1
        assert not any(".." in name or b"@example.org" in archive.read(name) for name in archive.namelist())
        assert "../../&lt;b&gt;" in Path("index.html").read_text()

        runs = json.loads(Path("manifest.json").read_text())["runs"]
        assert [run["gold_version"] for run in runs] == [1, 1, 1, 2, 2, 2]
        for run in runs:
            assert f"{run['command']} > {run['rescored']}\n" in Path("rescore.sh").read_text()
            assert Path(run["files"]["predictions"]).read_bytes() == UPLOADS[run["name"]]
            again = json.loads(CliRunner().invoke(main, shlex.split(run["command"])[1:]).stdout)
            assert [again[key] for key in ("metrics", "signature", "items")] == [
                run[key] for key in ("metrics", "signature", "items")
            ]
            assert again["interval"] == run["intervals"]["exact_match"] and again["items"] <= 20
            table = "result-1" if run["gold_version"] == 1 else "board"
            rows = json.loads(Path(f"phases/test/{table}.json").read_text())["rows"]
            assert {row["name"]: row["macro_f1"] for row in rows}[run["name"]] == again["metrics"]["macro_f1"]


def test_it_is_the_organizers_alone_until_the_gold_is_public(corrected):
    assert download(corrected).status_code == 404
    assert b"is not public" in members(download(corrected, client_of(make_organizer(corrected))))["README.md"]
    Split.objects.update(gold_is_public=True)
    assert b"is not public" not in members(download(corrected))["README.md"]


def test_it_holds_no_run_that_is_hidden_or_not_yet_revealed():
    phase = make_phase(public_percent=50)
    send(phase, make_team(phase, "Sample team A"), 7)
    work()
    organizer = client_of(make_organizer(phase))

    def run_files():
        return [name for name in members(download(phase, organizer)) if "sample-team-a" in name]

    assert run_files() == []
    close(phase)
    assert len(run_files()) == 2
    Submission.objects.update(hidden_reason="Against the rules")
    assert run_files() == []


def test_a_sampled_row_has_scores_for_its_own_items_only():
    phase, answers = make_phase(public_gold=True), upload_of(prediction_bytes(1, items=2))
    add_scored_reference(phase=phase, name="People", kind="human", upload=answers, is_sample=True)
    work()
    archive = zipfile.ZipFile(io.BytesIO(Client().get("/competitions/task/archive.zip").getvalue()))
    [name] = [name for name in archive.namelist() if "/item-scores/" in name]
    assert archive.read(name).decode().split()[1:] == ["q0,1,A", "q1,0,B"]

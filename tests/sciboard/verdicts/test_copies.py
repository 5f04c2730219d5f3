"""Bundles, backups, frozen results and the archive carry verdicts."""

import json
import shlex
import zipfile
from contextlib import chdir
from datetime import timedelta

import pytest
from click.testing import CliRunner
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from leaderboard.exports.archive import write_archive
from leaderboard.frozen.results import freeze
from sciboard.backups.saving import write_backup
from sciboard.bundles.exporting import bundle_members, write_bundle
from sciboard.bundles.importing import import_bundle
from sciboard.bundles.jobs import bundle_download
from sciboard.cli import main
from sciboard.competitions.models import Competition
from sciboard.competitions.phases import update_phase
from sciboard.verdicts.pool import pool_of
from scoring import Refusal
from scoring.benchmark import no_progress
from tests.support.builders import board_rows, fresh, make_team, send, work
from tests.support.pages import words_of
from tests.support.verdicts import judge, judged_contest, publish_pool

pytestmark = pytest.mark.django_db


@pytest.fixture
def phase(settings, tmp_path):
    """It ranks by judged accuracy, and its pool is ahead of its board. A backup holds only its own files."""
    settings.MEDIA_ROOT = tmp_path / "files"
    phase = judged_contest()
    update_phase(phase=phase, actor=None, ranking_metric="judged_accuracy")
    judge(phase, "B", "q7")
    return fresh(phase)


def test_a_bundle_carries_the_pool_and_the_boards_version(phase, tmp_path):
    write_bundle(competition=phase.competition, target=tmp_path / "bundle.zip")
    copy = import_bundle(source=tmp_path / "bundle.zip", actor=None, slug="copy").competition.phases.get()
    assert pool_of(copy.split).verdicts == pool_of(phase.split).verdicts
    assert copy.split.verdicts_digest == phase.split.verdicts_digest != ""
    assert copy.ranking_metric == "judged_accuracy"
    send(copy, make_team(copy, "Alpha"), 7)
    work()
    assert board_rows(copy)[0]["metrics"] == {"accuracy": 0.7, "judged_accuracy": 0.9}


def test_a_bundle_is_built_again_after_a_new_verdict(phase):
    before = bundle_download(fresh(phase.competition)).identity
    judge(phase, "B", "q7", right=False)
    assert bundle_download(fresh(phase.competition)).identity != before


def test_a_bundle_with_bad_verdicts_names_them_and_leaves_nothing(phase, tmp_path):
    write_bundle(competition=phase.competition, target=tmp_path / "out")
    (tmp_path / "out/data/verisciqa/test/board-verdicts.jsonl").write_text("id,prediction,correct\nq0,B,hm\n")
    with pytest.raises(Refusal, match="The split test, `board_verdicts`"):
        import_bundle(source=tmp_path / "out", actor=None, slug="copy")
    assert Competition.objects.count() == 1


@pytest.mark.slow
@pytest.mark.django_db(transaction=True)
def test_a_backup_carries_the_pool_and_the_boards_version(phase, make_site, tmp_path):
    assert write_backup(target=tmp_path / "backup.zip", progress=no_progress) == []
    site = make_site()
    site.run("restore", tmp_path / "backup.zip")
    site.run("competition", "export", "task", tmp_path / "out")
    before = dict(bundle_members(fresh(phase.competition)))
    for name, count in {"verdicts": 3, "board-verdicts": 2}.items():
        path = f"data/verisciqa/test/{name}.jsonl"
        assert (tmp_path / "out" / path).read_bytes() == before[path]
        assert before[path].count(b"\n") == count


def test_results_and_exports_name_the_version_and_the_archive_rescores_to_it(phase, tmp_path):
    update_phase(phase=phase, actor=None, closes_at=timezone.now() - timedelta(hours=1))
    result, first = freeze(phase=fresh(phase), actor=None), phase.split.shown_signature
    second = publish_pool(phase).split.shown_signature
    assert first != second
    assert first in words_of(Client().get(result.get_absolute_url()))
    assert second in Client().get(reverse("board_file", args=["task", "test", "json"])).text

    write_archive(competition=fresh(phase.competition), target=tmp_path / "archive.zip")
    with zipfile.ZipFile(tmp_path / "archive.zip") as archive:
        archive.extractall(tmp_path)
    runs = json.loads((tmp_path / "manifest.json").read_text())["runs"]
    alphas = {
        run["gold_version"]: run["metrics"]["judged_accuracy"] for run in runs if run["name"] == "Alpha"
    }
    assert alphas == {2: 0.9, 3: 1}
    for run in runs:
        with chdir(tmp_path):
            again = json.loads(CliRunner().invoke(main, shlex.split(run["command"])[1:]).stdout)
        assert (again["signature"], again["metrics"]) == (run["signature"], run["metrics"])
        assert "Ada" not in (tmp_path / run["files"]["verdicts"]).read_text()
        assert "judged_accuracy" in (tmp_path / run["files"]["item_scores"]).read_text()

"""Files that a job builds once."""

import io
import json
import shutil
import zipfile
from datetime import timedelta
from types import SimpleNamespace

import pytest
from django.core.files.storage import default_storage
from django.utils import timezone

from sciboard.competitions import split_files
from sciboard.competitions.gold_edits import Edit
from sciboard.competitions.models import Split
from sciboard.jobs import leases, sweeper
from sciboard.jobs.downloads import order
from sciboard.jobs.models import Job
from sciboard.submissions import corrections
from tests.support.builders import ITEMS, fresh, make_phase, make_team, send, work
from tests.support.panel import Panel

pytestmark = pytest.mark.django_db


def inputs(client, phase):
    return json.loads(client.get(f"{phase.get_absolute_url()}inputs.json").getvalue())


def built(kind):
    return Job.objects.filter(kind=kind, state="done")


def test_the_inputs_are_built_once_for_each_gold_version(client, monkeypatch):
    phase = make_phase()
    without_a_worker = inputs(client, phase)
    sweeper.tidy()
    work()
    with monkeypatch.context() as patch:
        patch.setattr(split_files, "input_records", None)
        assert inputs(client, phase) == without_a_worker
    assert {item["id"] for item in without_a_worker} == {f"q{n}" for n in range(ITEMS)}

    version = corrections.propose_edits(split=phase.split, edits={"q0": Edit(drop=True)}, actor=None)
    corrections.publish(version=version, actor=None)
    assert len(inputs(client, phase)) == ITEMS - 1
    work()
    assert [job.arguments["edition"]["gold"] for job in built("build_inputs")] == [version.pk]


def test_a_file_ordered_for_hidden_gold_holds_none_though_it_was_public_while_built(client):
    phase = make_phase()
    order(split_files.inputs_download(phase.split))
    Split.objects.update(gold_is_public=True)
    work()
    assert all("answer" in item for item in inputs(client, phase))
    Split.objects.update(gold_is_public=False)
    assert not any("answer" in item for item in inputs(client, phase))


def test_a_file_that_is_lost_is_built_again(client):
    phase = make_phase()
    sweeper.tidy()
    work()
    default_storage.delete(built("build_inputs").get().result["file"])
    assert len(inputs(client, phase)) == ITEMS
    sweeper.tidy()
    work()
    assert default_storage.exists(built("build_inputs").get().result["file"])


def test_the_files_of_a_removed_split_go():
    phase = make_phase()
    sweeper.tidy()
    work()
    assert Job.objects.count() == 2
    phase.delete()
    sweeper.tidy()
    assert not Job.objects.exists()


@pytest.mark.parametrize(
    ("route", "member"), [("organize_archive", "SHA256SUMS"), ("organize_bundle", "sciboard.yaml")]
)
def test_an_export_is_offered_to_organizers_for_as_long_as_they_are(route, member):
    phase = make_phase()
    panel, other = Panel.of(phase), Panel.of(phase)
    assert "Download task-" in panel.post(route)
    address = f"{Job.objects.get().get_absolute_url()}file"
    assert address in other.get("organize")
    assert member in zipfile.ZipFile(io.BytesIO(other.client.get(address).getvalue())).namelist()
    phase.competition.organizers.remove(panel.user)
    assert panel.client.get(address).status_code == 404


def test_the_archive_has_a_run_that_was_scored_after_the_last_one_was_built(client):
    phase = make_phase(public_gold=True)

    def runs():
        client.get("/competitions/task/archive.zip").getvalue()
        work()
        archive = zipfile.ZipFile(io.BytesIO(client.get("/competitions/task/archive.zip").getvalue()))
        return [run["name"] for run in json.loads(archive.read("manifest.json"))["runs"]]

    assert runs() == []
    send(fresh(phase), make_team(phase, "Alpha"), 7)
    work()
    assert runs() == ["Alpha"]
    assert built("build_archive").count() == 1


def test_one_zip_of_images_is_built_at_a_time_and_other_jobs_pass():
    splits = [make_phase(slug).split for slug in ("one", "two")]
    first, second = (order(split_files.images_download(split)) for split in splits)
    template = order(split_files.template_download(splits[0]))
    held = leases.claim("general")
    assert [held, leases.claim("general"), leases.claim("general")] == [first, template, None]
    leases.finish(held, {})
    assert leases.claim("general") == second


def test_a_file_without_room_on_the_disk_fails_and_is_tried_again_an_hour_later(client, monkeypatch):
    phase = make_phase()
    with monkeypatch.context() as patch:
        patch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=1000))
        sweeper.tidy()
        work()
    sweeper.tidy()
    assert all("too little room" in error for error in Job.objects.values_list("error", flat=True))
    assert len(inputs(client, phase)) == ITEMS
    Job.objects.update(finished_at=timezone.now() - timedelta(minutes=61))
    sweeper.tidy()
    work()
    assert built("build_inputs").count() == built("build_template").count() == 1

"""Stored files that are cut short, changed or gone."""

import gzip
import hashlib
import io
import json
import shutil
import zipfile
from pathlib import Path

import pytest
from click.testing import CliRunner
from django.core.files.storage import default_storage
from django.urls import reverse
from PIL import Image, PngImagePlugin

from sciboard.cli import main
from sciboard.competitions import gold
from sciboard.competitions.images import add_images
from sciboard.config.checksums import is_whole
from sciboard.jobs import downloads
from sciboard.operations.doctor import examination
from tests.support.builders import (
    client_of,
    fresh,
    make_organizer,
    make_phase,
    make_team,
    member_of,
    send,
    work,
)
from tests.support.studies import figures_gold
from tests.upgrades.generate import RELEASES

HARMS = {
    "cut": lambda path: path.write_bytes(path.read_bytes()[:-3]),
    "changed": lambda path: path.write_bytes(path.read_bytes()[:-1] + b"\xfe"),
    "gone": Path.unlink,
}


def harm(name, how="cut"):
    HARMS[how](Path(default_storage.path(name)))


def png(**options):
    file = io.BytesIO()
    Image.linear_gradient("L").save(file, "PNG", **options)
    return file.getvalue()


def zip_of(response):
    return zipfile.ZipFile(io.BytesIO(response.getvalue()))


@pytest.fixture(autouse=True)
def own_files(settings, tmp_path):
    """Files outlive a test's rows, and a later backup would find the damaged ones."""
    settings.MEDIA_ROOT = tmp_path / "files"


@pytest.fixture
def phase(db):
    phase, images, note = (
        make_phase(gold=figures_gold(5), public_gold=True),
        io.BytesIO(),
        PngImagePlugin.PngInfo(),
    )
    note.add_text("Comment", "altered")
    with zipfile.ZipFile(images, "w") as archive:
        for name in ("0.png", "1.png"):
            archive.writestr(name, png(pnginfo=note))
    add_images(split=phase.split, source=images)
    return phase


@pytest.mark.parametrize("how", HARMS)
def test_a_damaged_upload_is_named_by_its_page_the_archive_and_the_doctor(phase, how, monkeypatch):
    team = make_team(phase, "Alpha")
    run = send(phase, team, 7)
    send(phase, make_team(phase, "Beta"), 8)
    work()
    harm(run.file, how)
    client = client_of(member_of(team))
    response = client.get(reverse("submission_file", args=[run.pk]))
    assert (response.status_code, "damaged" in response.text) == (410, True)

    archive = zip_of(client.get("/competitions/task/archive.zip"))
    assert [one["name"] for one in json.loads(archive.read("manifest.json"))["runs"]] == ["Beta"]
    assert f"Submission {run.pk} is left out" in archive.read("README.md").decode()

    monkeypatch.setattr(examination, "start_django", lambda: None)
    result = CliRunner().invoke(main, ["doctor", "--files"])
    assert result.exit_code == 1
    assert "1 of 7 files" in result.output
    assert f"{run.file} (submission {run.pk})" in result.output


def test_damaged_predictions_fail_at_no_cost(phase):
    run = send(phase, make_team(phase, "Alpha"), 7)
    harm(run.predictions_file)
    work()
    assert (fresh(run).charge, "damaged" in run.evaluations.get().job.cause) == ("free", True)


def test_damaged_gold_is_said_to_be(db, client):
    phase = make_phase()
    gold._load.cache_clear()
    harm(phase.split.gold.items_file)
    response = client.get("/api/v1/competitions/task/phases/test/inputs.json")
    assert (response.status_code, "damaged" in response.json()["detail"]) == (410, True)


def test_images_leave_without_metadata_and_a_damaged_one_stops_no_other(phase, client):
    whole, damaged = phase.split.images.order_by("name")
    harm(damaged.file)
    assert client.get(reverse("image", args=[damaged.alias])).status_code == 410
    archive = zip_of(client.get(f"{phase.get_absolute_url()}images.zip"))
    assert archive.read("DAMAGED.txt").endswith(b"\n1.png")
    address = reverse("image", args=[whole.alias])
    for content in (
        archive.read("0.png"),
        *(client.get(address + query).getvalue() for query in ("", "?thumbnail")),
    ):
        assert b"altered" not in content
        assert Image.open(io.BytesIO(content)).convert("L").tobytes() == Image.linear_gradient("L").tobytes()


@pytest.mark.parametrize(
    ("folder", "content"),
    [
        ("gold", gzip.compress(b"[]")),
        ("predictions", gzip.compress(b"{}")),
        ("images", png()),
        ("uploads", b"id,a"),
    ],
)
def test_a_file_of_0_1_0_is_checked_without_a_checksum_in_its_name(folder, content):
    name = f"{folder}/ab/{'ab' * 16}"
    sha256 = hashlib.sha256(content).hexdigest() if folder == "uploads" else ""
    versions = (content, content[: len(content) // 2], b"")
    assert [is_whole(name, io.BytesIO(one), sha256) for one in versions] == [True, False, False]


def test_a_backup_names_a_damaged_file_and_saves_the_rest(make_site, tmp_path):
    site = make_site()
    shutil.copytree(RELEASES / "0.1.0/data", site.data)
    stored = sorted(site.data.glob("files/*/*/*"))
    for path in (stored[0], stored[-1]):
        HARMS["cut"](path)
    warnings = site.run("backup", tmp_path / "backup.zip").stderr
    assert [path for path in stored if f"{path.name} is damaged" in warnings] == [stored[0], stored[-1]]
    assert sum(
        name.startswith("files/") for name in zipfile.ZipFile(tmp_path / "backup.zip").namelist()
    ) == len(stored)


def test_a_bundle_with_a_damaged_file_says_so_until_that_is_restored(phase, monkeypatch):
    monkeypatch.setattr(downloads, "_waited_for", lambda job: (work(), fresh(job))[1])
    client, address = client_of(make_organizer(phase)), reverse("export_bundle", args=["task"])
    path = Path(default_storage.path(phase.split.images.last().file))
    whole = path.read_bytes()
    path.write_bytes(whole[:-9])
    assert client.get(address).status_code == 410
    path.write_bytes(whole)
    assert zip_of(client.get(address)).testzip() is None

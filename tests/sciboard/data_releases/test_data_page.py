import hashlib
import io
import json
import re
import zipfile
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from importlib import import_module

import pytest
from django.apps import apps
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.urls import reverse
from django.utils import timezone
from PIL import Image

from sciboard.accounts.tokens import issue_token
from sciboard.bundles.exporting import write_bundle
from sciboard.bundles.importing import import_bundle
from sciboard.competitions.creation import add_split, add_track, read_split
from sciboard.competitions.images import add_images
from sciboard.competitions.jobs import build_split_files
from sciboard.competitions.models import Competition, Phase, Split
from sciboard.competitions.phases import remove_phase
from sciboard.competitions.running import remove_draft
from sciboard.data_releases.models import Attachment
from sciboard.operations.doctor.contents import check_checksums
from tests.support import builders as build
from tests.support.pages import words_of
from tests.support.panel import Panel

pytestmark = pytest.mark.django_db

PAGE, API = "/competitions/task/data/", "/api/v1/competitions/task/data"
LATER = "2100-01-01T12:00:00"


@pytest.fixture
def phase():
    phase = build.make_phase()
    Competition.objects.update(terms="Do not share")
    return build.fresh(phase)


@pytest.fixture
def panel(phase):
    return Panel.of(phase)


def add(phase, name, *, word=None, **fields):
    records = build.gold_bytes().replace(b"Question", (word or name).encode())
    gold = read_split(phase.benchmark, io.BytesIO(records))
    return add_split(track=phase.split.track, name=name, gold=gold, actor=None, **fields)


def listed():
    return {one["name"]: one for one in Client().get(API).json()["splits"]}


def inputs(split, client=None):
    return (client or Client()).get(f"{PAGE}splits/{split.pk}/inputs.json")


def attach(panel, name="kit.zip", content=b"A kit", **values):
    file = SimpleUploadedFile(name, content)
    return panel.post("organize_new_attachment", content=file, **values)


def accept(client):
    version = re.search(r'name="terms" value="(\w+)"', client.get(PAGE).text)[1]
    client.post(f"{PAGE}terms/", {"terms": version})


def test_a_training_split_downloads_with_answers_under_its_stated_checksum(phase):
    train = add(phase, "train", gold_is_public=True)
    build_split_files()
    build.work()
    words = words_of(Client().get(PAGE))
    assert "train 10 items, with answers" in words
    assert "test 10 items, without answers" in words
    for file in (one for split in listed().values() for one in split["files"]):
        content = Client().get(file["url"]).getvalue()
        assert (file["size"], file["sha256"]) == (len(content), hashlib.sha256(content).hexdigest())
        assert file["sha256"] in words
    assert {one["answer"] for one in json.loads(inputs(train).getvalue())} == {"A"}
    assert b"answer" not in inputs(phase.split).getvalue()


def test_hidden_gold_is_listed_only_by_choice_and_without_answers(phase, panel):
    extra = add(phase, "extra")
    assert (list(listed()), inputs(extra).status_code) == (["test"], 404)
    panel.post("organize_split_release", extra.pk, is_listed="on")
    records = json.loads(inputs(extra).getvalue())
    assert records[0]["question"].startswith("extra")
    assert "answer" not in records[0]


def test_sources_drafts_and_figure_sets_are_not_listed_by_default(phase):
    source = add(phase, "whole", gold_is_public=True)
    add(phase, "train", word="whole", gold_is_public=True, split_from=source)
    phase.split.track.splits.create(name="figures")
    track = add_track(
        competition=phase.competition, slug="qa", benchmark_name="scivqa", options={}, actor=None
    )
    item = {"instance_id": "a", "question": "Why?", "answer": "So", "qa_pair_type": "unanswerable"}
    drafted = read_split(
        track.benchmark, io.BytesIO(json.dumps([item | {"status": "model-drafted"}]).encode())
    )
    add_split(track=track, name="drafted", gold=drafted, gold_is_public=True, actor=None)
    assert list(listed()) == ["test", "train"]
    assert inputs(source).status_code == 404


def test_public_gold_that_holds_hidden_items_is_kept_off(phase, panel):
    copy = add(phase, "copy", word="Question")
    Split.objects.filter(pk=copy.pk).update(gold_is_public=True)
    panel.post("organize_split_release", copy.pk, is_listed="on")
    assert inputs(copy).status_code == 404
    assert "would give away the hidden gold of test" in panel.get("organize_data_page")


def test_an_upgrade_lists_nothing_new(phase):
    train = add(phase, "train", gold_is_public=True)
    import_module("sciboard.data_releases.migrations.0002_keep_splits_unlisted").keep_unlisted(apps, None)
    assert (list(listed()), inputs(train).status_code) == (["test"], 404)


def test_a_release_time_holds_back_splits_and_files(phase, panel, monkeypatch):
    train = add(phase, "train", gold_is_public=True)
    panel.post("organize_split_release", train.pk, is_listed="on", released_at=LATER)
    attach(panel, released_at=LATER)
    agent = Client(headers={"X-API-Key": issue_token(user=build.make_user(), label="agent")})

    def seen():
        environments = agent.get(reverse("environments:list_environments")).json()
        return inputs(train).status_code, Client().get(f"{PAGE}files/kit.zip").status_code, environments

    assert seen() == (404, 404, [])
    assert words_of(Client().get(PAGE)).count("To be released 1 Jan 2100, 12:00 UTC") == 2
    assert inputs(train, panel.client).status_code == 200
    monkeypatch.setattr(timezone, "now", lambda: datetime(2100, 1, 1, 12, tzinfo=UTC))
    assert seen() == (200, 200, ["task"])


def test_a_listed_split_with_hidden_gold_waits_for_its_phase(phase, panel):
    Phase.objects.update(opens_at=timezone.now() + timedelta(days=1))
    panel.post("organize_split_release", phase.split_id, is_listed="on")
    assert (listed()["test"]["files"], inputs(phase.split).status_code) == ([], 404)
    panel.post("organize_split_release", phase.split_id, is_listed="on", released_at="2020-01-01T00:00")
    assert inputs(phase.split).status_code == 200


def test_the_terms_stand_before_every_route_to_the_items():
    gold = build.gold_bytes().replace(b'"question"', b'"image": "a.png", "question"')
    phase = build.make_phase(gold=gold, public_gold=True)
    Competition.objects.update(terms="Do not share")
    images = io.BytesIO()
    with zipfile.ZipFile(images, "w") as archive, archive.open("a.png", "w") as file:
        Image.new("RGB", (9, 9)).save(file, "PNG")
    add_images(split=phase.split, source=images)
    panel, team = Panel.of(phase), build.make_team(phase, "Alpha")
    attach(panel, needs_terms="on")
    attach(panel, "open.txt")
    panel.post("organize_require_terms", require="")
    names = ("inputs.json", "images.zip", "template.csv")
    folders = ("phases/test", f"data/splits/{phase.split_id}")
    paths = [*(f"{folder}/{name}" for folder in folders for name in names), "data/files/kit.zip"]
    files = [f"{root}/competitions/task/{path}" for root in ("", "/api/v1") for path in paths]
    pages = [
        reverse("explorer", args=["task", "test"]),
        reverse("explorer_item", args=["task", "test"]) + "?id=q1",
        reverse("report_item", args=["task", "test"]) + "?id=q1",
        reverse("image", args=[phase.split.images.get().alias]),
        reverse("archive", args=["task"]),
    ]
    member = build.client_of(build.member_of(team))
    key = {"X-API-Key": issue_token(user=build.member_of(team), label="agent")}

    def statuses(client, addresses):
        return {client.get(address).status_code for address in addresses}

    assert statuses(Client(), files) == statuses(member, files) == {403}
    assert statuses(member, pages) == {404}
    assert member.get(reverse("environments:list_environments"), headers=key).json() == []
    assert Client().get(f"{PAGE}files/open.txt").status_code == 200
    upload = {"file": SimpleUploadedFile("run.csv", build.prediction_bytes(3))}
    assert member.post(build.api_url(phase, "submissions"), upload).status_code == 202
    build.work()
    assert "Question 1" not in member.get(reverse("run", args=[team.submissions.get().pk])).text
    assert "Question 1" not in Client().get(reverse("competition", args=["task"])).text

    accept(member)
    assert statuses(member, files + pages) == {200}
    assert member.get(reverse("environments:list_environments"), headers=key).json() == ["task"]
    Competition.objects.update(terms="Other terms")
    assert statuses(member, files) == {403}


def test_an_attachment_is_only_ever_a_download(panel):
    page = b"<script>alert(1)</script>"
    attach(panel, 'Hướng "dẫn".html', page, description="<b>Read me</b>")
    response = Client().get(Attachment.objects.get().get_absolute_url())
    assert (response.getvalue(), response["Content-Type"]) == (page, "application/octet-stream")
    assert response["Content-Disposition"].startswith("attachment;")
    assert response["X-Content-Type-Options"] == "nosniff"
    shown = Client().get(PAGE).text
    assert hashlib.sha256(page).hexdigest() in shown
    assert "Hướng_dẫn.html" in shown
    assert "&lt;b&gt;Read me" in shown


def test_a_refused_attachment_says_why(panel, settings):
    attach(panel)
    assert "There is a file named KIT.zip already" in attach(panel, "KIT.zip")
    assert "no letter or digit" in attach(panel, "???")
    settings.LIMITS = replace(settings.LIMITS, upload_bytes=2048)
    assert "up to 2.0 KB" in panel.get("organize_new_attachment")
    assert "larger than 2.0 KB" in attach(panel, "big.zip", b"x" * 2049)
    assert Attachment.objects.count() == 1


def test_stored_files_are_checked_and_go_with_their_rows(phase, panel, django_capture_on_commit_callbacks):
    attach(panel)
    attach(panel, "other.txt")
    first, other = Attachment.objects.all()
    with django_capture_on_commit_callbacks(execute=True):
        panel.post("organize_attachment", first.pk, content=SimpleUploadedFile("kit.zip", b"Newer"))
        panel.post("organize_attachment", first.pk, description="Mended")
        panel.post("organize_remove_attachment", other.pk)
    assert Client().get(f"{PAGE}files/kit.zip").getvalue() == b"Newer"
    assert not any(default_storage.exists(one.file) for one in (first, other))
    stored = build.fresh(first).file
    with default_storage.open(stored, "wb") as file:
        file.write(b"Rotten")
    assert "the attached file kit.zip of task" in str(check_checksums())
    assert Client().get(f"{PAGE}files/kit.zip").status_code == 410
    Competition.objects.update(visibility="draft")
    with django_capture_on_commit_callbacks(execute=True):
        remove_draft(competition=build.fresh(phase.competition))
    assert not default_storage.exists(stored)


def test_a_bundle_carries_the_page_and_the_questions(phase, panel, tmp_path):
    train = add(phase, "train", gold_is_public=True)
    panel.post("organize_split_release", train.pk, is_listed="on", released_at=LATER)
    panel.post("organize_split_release", phase.split_id)
    panel.post("organize_require_terms", require="")
    attach(panel, description="Start here", needs_terms="on", released_at=LATER)
    phase.competition.questions.create(text="From?", kind="choice", choices="no\n007", is_required=True)
    write_bundle(competition=build.fresh(phase.competition), target=tmp_path / "task.zip")
    copy = import_bundle(source=tmp_path / "task.zip", actor=None, slug="copy").competition
    later, kit = datetime(2100, 1, 1, 12, tzinfo=UTC), copy.attachments.get()
    assert (kit.name, kit.description, kit.needs_terms, kit.released_at) == (
        "kit.zip",
        "Start here",
        True,
        later,
    )
    assert default_storage.open(kit.file).read() == b"A kit"
    releases = copy.tracks.get().splits.values_list("name", "release__is_listed", "release__released_at")
    assert list(releases) == [("test", False, None), ("train", True, later)]
    assert hasattr(copy, "terms_requirement")
    question = copy.questions.get()
    assert (question.text, question.options, question.is_required) == ("From?", ["no", "007"], True)


def test_removing_an_upcoming_phase_does_not_give_its_inputs_out(phase, panel):
    Phase.objects.update(opens_at=timezone.now() + timedelta(days=1))
    panel.post("organize_split_release", phase.split_id)
    assert listed() == {}
    panel.post("organize_split_release", phase.split_id, is_listed="on")
    assert listed()["test"]["files"] == []
    remove_phase(phase=build.fresh(phase), actor=None)
    assert inputs(phase.split).status_code == 404

import io
import json
import re
from datetime import timedelta

import pytest
from django.test import Client
from django.urls import reverse
from django.utils import timezone
from PIL import Image as Picture

from sciboard.bundles.exporting import write_bundle
from sciboard.bundles.importing import import_bundle
from sciboard.competitions import splitting
from sciboard.competitions.creation import add_phase, add_split, read_split
from sciboard.competitions.gold import current_gold
from sciboard.competitions.gold_edits import Edit
from sciboard.competitions.images import add_images, missing_images
from sciboard.competitions.models import Phase, Split
from sciboard.competitions.overlap import shared_items
from sciboard.competitions.phases import update_phase
from sciboard.competitions.splits import remove_split, update_split
from sciboard.config.storage import load_bytes, stored_names
from sciboard.errors import Declined
from sciboard.jobs.models import Job
from sciboard.submissions.corrections import propose_edits
from sciboard.submissions.intake import submit
from scoring.drafting.records import new_id
from tests.support.builders import board_rows, fresh, make_phase, make_team, upload_of, work
from tests.support.panel import Panel

pytestmark = pytest.mark.django_db

USUAL = {"seed": 0}
for row, (name, percent) in enumerate([("train", 70), ("validation", 10), ("test", 20)], start=1):
    USUAL |= {f"name{row}": name, f"percent{row}": percent, f"phase{row}": "on"}
USUAL |= {"public1": "on", "public2": "on"}


class Source:
    """A split `all` of ten figures, with no phase."""

    def __init__(self, folder, benchmark, records):
        phase = make_phase(benchmark=benchmark, gold=json.dumps(records[-1:]).encode())
        self.panel, self.competition, track = Panel.of(phase), phase.competition, phase.split.track
        phase.delete()
        remove_split(split=phase.split, actor=None)
        gold = read_split(track.benchmark, io.BytesIO(json.dumps(records).encode()))
        self.split = add_split(track=track, name="all", gold=gold, actor=None)
        for n in range(10):
            Picture.new("RGB", (n + 1, 1)).save(folder / f"{n}.png")
        add_images(split=self.split, source=folder)

    def preview(self, **changes):
        return self.panel.post("organize_splitting", self.split.pk, **USUAL | changes)

    def make(self, page):
        return self.panel.post("organize_splitting", self.split.pk, preview=key_in(page))


def key_in(page):
    return re.search(r'name="preview" value="(.+?)"', page)[1]


@pytest.fixture
def source(tmp_path):
    records = [
        {"id": f"q{n}", "question": f"{n}?", "image": f"{n // 2}.png", "answer": "A", "figure_type": "<b>"}
        for n in range(20)
    ]
    return Source(tmp_path, "verisciqa", records)


def test_the_parts_become_splits_and_a_team_can_upload_at_once(source):
    page = source.preview()
    assert "within a point" in page and "&lt;b&gt;" in page and Split.objects.count() == 1
    assert "train (14), validation (2), test (4)" in source.make(page)
    parts = list(source.split.parts.all())
    assert [(one.name, one.gold_is_public, one.images.count()) for one in parts] == [
        ("train", True, 7),
        ("validation", True, 1),
        ("test", False, 2),
    ]
    phase = Phase.objects.get(slug="test")
    inputs = json.loads(b"".join(Client().get(reverse("inputs", args=["task", "test"])).streaming_content))
    assert not any("answer" in record for record in inputs)
    run = "id,prediction\n" + "".join(f"{record['id']},A\n" for record in inputs)
    submit(phase=phase, team=make_team(phase, "Team"), upload=upload_of(run.encode()))
    work()
    assert board_rows(phase)[0]["metrics"]["accuracy"] == 1


def test_the_source_exposes_no_hidden_part(source):
    source.make(source.preview(phase3=""))
    test = Split.objects.get(name="test")
    for image in (*source.split.images.all(), *test.images.all()):
        assert Client().get(reverse("image", args=[image.alias])).status_code == 404
    with pytest.raises(Declined, match="would expose test"):
        add_phase(split=source.split, slug="all", actor=None)
    with pytest.raises(Declined, match="would expose test"):
        update_split(split=source.split, gold_is_public=True, actor=None)
    assert "is split already" in source.preview(name1="a", name2="b", name3="c")


def test_a_source_with_a_phase_is_split_once_that_is_closed_and_cannot_reopen(source):
    phase = add_phase(split=source.split, slug="test", actor=None)
    assert "Remove that phase, or close it" in source.preview()
    update_phase(phase=phase, actor=None, closes_at=timezone.now() - timedelta(days=1))
    page = source.preview()
    assert "gives out the inputs and images of all parts" in page
    source.make(page)
    assert Phase.objects.get(slug="test-verisciqa").split.name == "test"
    with pytest.raises(Declined, match="would expose test"):
        update_phase(phase=phase, actor=None, closes_at=None)


def test_public_gold_cannot_be_hidden_by_splitting(source):
    update_split(split=source.split, gold_is_public=True, actor=None)
    add_phase(split=fresh(source.split), slug="all", actor=None)
    assert "that of test cannot be hidden" in source.preview()
    assert "The splits are made" in source.make(source.preview(public3="on"))


def test_a_double_click_makes_the_parts_once(source):
    page = source.preview()
    address = source.panel.url("organize_splitting", source.split.pk)
    source.panel.client.post(address, {"preview": key_in(page)})
    assert "The splits are made" in source.make(page) and "The splits are made" in source.make(page)
    assert (Job.objects.filter(kind="make_parts").count(), Split.objects.count()) == (1, 4)
    Phase.objects.all().delete()
    for part in source.split.parts.all():
        remove_split(split=part, actor=None)
    source.make(page)
    assert Split.objects.count() == 4


def test_a_preview_of_other_gold_makes_nothing(source):
    page = source.preview()
    propose_edits(split=source.split, edits={"q0": Edit(answers=("B",))}, actor=None)
    assert "has changed. Preview the parts again" in source.make(page)
    assert Split.objects.count() == 1


def test_a_refusal_at_the_last_step_leaves_nothing(source, monkeypatch):
    page, before = source.preview(), set(stored_names())
    monkeypatch.setattr(splitting, "_phase_slug", lambda split: "same")
    assert "There already is a phase" in source.make(page)
    assert (Split.objects.count(), Phase.objects.count(), set(stored_names())) == (1, 0, before)


def test_bad_parts_are_refused_on_the_form(source):
    assert "add up to 110%" in source.preview(percent1=80)
    assert "There already is a split named" in source.preview(name1="all")
    assert "no longer here" in source.panel.post("organize_splitting", source.split.pk, preview="x")
    assert not Job.objects.filter(kind__endswith="_parts").exists()


def test_a_bundle_carries_the_source_and_the_parts_outlive_it(
    source, tmp_path, django_capture_on_commit_callbacks
):
    source.make(source.preview())
    write_bundle(competition=source.competition, target=tmp_path / "bundle.zip")
    copy = import_bundle(source=tmp_path / "bundle.zip", actor=None, slug="copy").competition
    assert [one.name for one in copy.tracks.get().splits.get(name="all").parts.all()] == [
        "train",
        "validation",
        "test",
    ]
    test = source.split.parts.get(name="test")
    with django_capture_on_commit_callbacks(execute=True):
        remove_split(split=source.split, actor=None)
    assert [load_bytes(image.file)[1:4] for image in fresh(test).images.all()] == [b"PNG"] * 2


def test_a_drafted_set_loses_its_placeholders_and_its_image_names(tmp_path):
    records = [
        {"instance_id": new_id(), "figure_id": str(n), "image_file": f"{n}.png", "status": status}
        | {"question": f"{n}?" * (status != "unwritten"), "answer": "1" * (status != "unwritten")}
        for n in range(10)
        for status in ("unwritten", "model-drafted", "confirmed", "edited")
    ]
    source = Source(tmp_path, "scivqa", records)
    assert "No person has confirmed 10 model" in source.panel.get("organize_splitting", source.split.pk)
    assert "no person has confirmed, included: 10" in source.preview()
    source.make(source.preview(confirmed_only="on"))
    for part, size in zip(source.split.parts.all(), (14, 2, 4), strict=True):
        assert len(shared_items(source.split, part)) == size and missing_images(part) == []
        for item in current_gold(part).items:
            assert item.fields["status"] in {"confirmed", "edited"}
            assert re.fullmatch("[0-9a-f]{32}", item.fields["figure_id"])
            image = part.images.get(name=f"{item.fields['figure_id']}.png")
            assert (
                Picture.open(io.BytesIO(load_bytes(image.file))).width == int(item.fields["question"][0]) + 1
            )

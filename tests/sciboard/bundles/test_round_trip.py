import io
import json
import zipfile
from datetime import UTC, datetime

import pytest
from django.forms.models import model_to_dict
from django.test import Client
from django.urls import reverse
from PIL import Image

from sciboard.bundles.exporting import write_bundle
from sciboard.bundles.importing import import_bundle
from sciboard.competitions.creation import create_open_competition, read_split
from sciboard.competitions.gold import current_gold
from sciboard.competitions.images import add_images
from sciboard.competitions.models import Competition
from sciboard.competitions.phases import update_phase
from sciboard.submissions.corrections import propose_gold, publish
from sciboard.submissions.references import add_published_rows, add_reported_reference, add_scored_reference
from tests.support import builders as build
from tests.support.panel import after_jobs

pytestmark = pytest.mark.django_db


def described(competition):
    def fields(row, *others):
        return model_to_dict(row, exclude=["id", "competition", *others])

    return {
        "competition": fields(competition, "slug", "organizers"),
        "pages": [fields(page) for page in competition.pages.all()],
        "announcements": list(competition.announcements.values_list("title", "body", "posted_at")),
        "phases": [
            (
                fields(phase, "split"),
                fields(phase.split, "track"),
                fields(phase.split.track),
                phase.split.seed,
                phase.split.gold and phase.split.gold.sha256,
                sorted(phase.split.images.values_list("name", "width")),
                build.board_rows(phase),
            )
            for phase in competition.phases.all()
        ],
    }


@pytest.fixture
def phase(tmp_path):
    records = [
        json.loads(line) | {"image": f"fig/é{n}.png"}
        for n, line in enumerate(build.gold_bytes().split(b"\n"))
    ]
    phase = build.make_phase(
        gold=json.dumps(records).encode(),
        title="no",
        time_zone="Etc/GMT+12",
        opens_at=datetime(2025, 4, 1, 12, tzinfo=UTC),
        closes_at=datetime(2099, 5, 17, 11, 59, 59, tzinfo=UTC),
        daily_quota=3,
        selection="primary",
        public_percent=40,
        shown_breakdowns=[],
    )
    for n in range(3):
        Image.new("RGB", (5 + n, 5)).save(tmp_path / f"é{n}.png")
    add_images(split=phase.split, source=tmp_path)
    assert phase.split.images.count() == 3
    Competition.objects.update(
        title="007", description="# Ünï\r\ncode", terms="Be kind.", allow_list="example.org\na@example.com"
    )
    phase.competition.pages.create(slug="rules", title="null", body="*Rules*")
    for title in ("Data is out", "2026"):
        phase.competition.announcements.create(title=title, body="*News*")
    add_scored_reference(
        phase=phase, name="People", kind="human", upload=build.upload_of(build.prediction_bytes(7))
    )
    add_reported_reference(
        phase=phase, name="1e3", kind="baseline", values={"accuracy": 1e-05}, source="A paper", actor=None
    )
    return build.fresh(phase)


@pytest.mark.parametrize("name", ["folder", "bundle.zip"])
def test_a_round_trip_gives_the_same_competition(phase, tmp_path, name):
    write_bundle(competition=phase.competition, target=tmp_path / name)
    copy = import_bundle(source=tmp_path / name, actor=None, slug="copy").competition
    build.work()

    assert len(build.board_rows(phase)) == 2
    assert described(build.fresh(copy)) == described(phase.competition)


def test_an_archived_board_keeps_its_teams(tmp_path):
    [phase] = create_open_competition(
        slug="past", title="Past", benchmark_name="scivqa", golds={"test": None}
    )
    add_published_rows(phase=phase, actor=None)
    write_bundle(competition=build.fresh(phase.competition), target=tmp_path / "out")
    copy = import_bundle(source=tmp_path / "out", actor=None, slug="copy").competition

    assert copy.phases.get().reported_teams.count() == 7
    assert described(copy) == described(phase.competition)


def test_gold_keeps_its_spelling(tmp_path):
    answers = ["1.50", "007", "1e3", "null", "[1, 2]", " a\u2028b "]
    rows = [
        {"pid": f"0{n}", "question": "?", "answer": one, "question_type": "free_form", "answer_type": "text"}
        for n, one in enumerate(answers)
    ]
    phase = build.make_phase(benchmark="mathvista", gold=json.dumps(rows).encode())
    write_bundle(competition=phase.competition, target=tmp_path / "out")
    copy = import_bundle(source=tmp_path / "out", actor=None, slug="copy").competition

    items = current_gold(copy.phases.get().split).items
    assert [(item.id, item.answers[0]) for item in items] == [(row["pid"], row["answer"]) for row in rows]


def test_the_browser_exports_for_organizers_and_imports_a_draft(phase):
    organizer, export_url = build.make_organizer(phase), reverse("export_bundle", args=["task"])
    client = build.client_of(organizer)
    assert Client().get(export_url).status_code == 302
    assert build.client_of(build.make_user()).get(export_url).status_code == 404
    assert client.get(reverse("import_bundle")).status_code == 404

    content = b"".join(client.get(export_url).streaming_content)
    assert "sciboard.yaml" in zipfile.ZipFile(io.BytesIO(content)).namelist()
    organizer.can_create_competitions = True
    organizer.save()
    taken = after_jobs(
        client, client.post(reverse("import_bundle"), {"bundle": io.BytesIO(content)}, follow=True)
    )
    assert "There already is a competition named" in taken.text
    assert (
        client.post(reverse("import_bundle"), {"bundle": io.BytesIO(content), "slug": "copy"}).status_code
        == 302
    )

    build.work()
    copy = Competition.objects.get(slug="copy")
    assert (copy.visibility, list(copy.organizers.all())) == ("draft", [organizer])


def test_a_sampled_row_stays_a_sample(tmp_path):
    phase, answers = build.make_phase(), build.upload_of(build.prediction_bytes(3, items=4))
    add_scored_reference(phase=phase, name="People", kind="human", upload=answers, is_sample=True)
    write_bundle(competition=phase.competition, target=tmp_path / "out")
    copy = import_bundle(source=tmp_path / "out", actor=None, slug="copy").competition
    build.work()
    assert build.board_rows(copy.phases.get())[0]["metrics"] == {"accuracy": 0.75}


def correct(phase, records):
    gold = read_split(phase.benchmark, io.BytesIO(b"\n".join(records)))
    version = propose_gold(split=phase.split, gold=gold, actor=None)
    build.work()
    publish(version=version, actor=None)


def test_rows_keep_their_scores_after_a_correction_that_adds_and_drops_items(tmp_path):
    phase = build.make_phase()
    for name, right, items in (("All", 7, 10), ("Sample", 3, 4), ("Dropped", 2, 2)):
        upload = build.upload_of(build.prediction_bytes(right, items))
        add_scored_reference(phase=phase, name=name, kind="human", upload=upload, is_sample=items < 10)
    build.work()
    correct(phase, build.gold_bytes(12).splitlines()[2:])

    write_bundle(competition=phase.competition, target=tmp_path / "out")
    imported = import_bundle(source=tmp_path / "out", actor=None, slug="copy")
    build.work()

    copy = imported.competition.phases.get()
    for one in (phase, copy):
        # Five of the ten items from q2 to q11, and one of q2 and q3.
        assert {row["name"]: row["metrics"]["accuracy"] for row in build.board_rows(one)} == {
            "All": 0.5,
            "Sample": 0.5,
        }
    assert not copy.allows_partial
    assert any(note.startswith("The row All") and "counted as wrong: 2" in note for note in imported.notes)


def test_a_partial_row_outlasts_the_phases_setting(tmp_path):
    phase = build.make_phase(allows_partial=True)
    add_scored_reference(
        phase=phase, name="Few", kind="baseline", upload=build.upload_of(build.prediction_bytes(3, 4))
    )
    update_phase(phase=phase, actor=None, allows_partial=False)
    write_bundle(competition=phase.competition, target=tmp_path / "out")
    copy = import_bundle(source=tmp_path / "out", actor=None, slug="copy").competition
    build.work()
    assert build.board_rows(copy.phases.get())[0]["metrics"] == {"accuracy": 0.3}

import io
import stat
import zipfile
from dataclasses import replace
from datetime import UTC, datetime

import pytest

from sciboard.bundles.importing import import_bundle
from sciboard.competitions.models import Competition
from sciboard.errors import Declined
from scoring import Refusal
from tests.support.builders import gold_bytes, prediction_bytes

pytestmark = pytest.mark.django_db

MANIFEST = """\
format: 1
slug: task
title: 2025
tracks:
  - slug: main
    benchmark: verisciqa
    splits:
      - name: test
        gold: gold.jsonl
phases:
  - slug: final
    split: test
    time_zone: Etc/GMT+12
    closes_at: 2025-05-16 23:59:59
    references:
      - {name: People, kind: human, predictions: people.csv}
"""
FILES = {"sciboard.yaml": MANIFEST.encode(), "gold.jsonl": gold_bytes(), "people.csv": prediction_bytes(5)}


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content


@pytest.fixture
def refusal(settings, tmp_path):
    """The message for a bundle, once it is known that nothing was left behind."""
    data = tmp_path / "data"
    data.mkdir()
    settings.DATA_DIR = settings.MEDIA_ROOT = data

    def refusal(source):
        with pytest.raises((Declined, Refusal)) as raised:
            import_bundle(source=source, actor=None)
        assert not Competition.objects.exists()
        assert [path for path in data.rglob("*") if path.is_file()] == []
        return str(raised.value)

    return refusal


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_hand_written_bundle_in_a_zipped_folder(encoding):
    files = FILES | {"sciboard.yaml": MANIFEST.replace("\n", "\r\n").encode(encoding)}
    source = zipped({f"my task/{name}": data for name, data in files.items()} | {"__MACOSX/._x": b""})
    competition = import_bundle(source=source, actor=None).competition

    assert (competition.title, competition.visibility) == ("2025", "draft")
    assert competition.phases.get().closes_at == datetime(2025, 5, 17, 11, 59, 59, tzinfo=UTC)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("format: 1", "format: 2", "format: This site reads format 1"),
        ("title: 2025", "title: [a]", "title: Input should be a valid string"),
        ("title: 2025", "titel: A", "titel: There is no such key"),
        ("title: 2025", "title: a\ntitle: b", "line 4: title is given twice"),
        ("title: 2025", "title: &a A\nsummary: *a", "line 4: summary is an alias"),
        ("title: 2025", "title: !!python/name:len ''", "line 3: title has a tag"),
        ("title: 2025", "title: " + "[" * 5000, "nested too deeply"),
        ("title: 2025", "title: 'open", "sciboard.yaml, line"),
        ("title: 2025", "title: A\n#" + "x" * 600_000, "larger than 512 KB"),
        ("gold.jsonl", "../gold.jsonl", "tracks[0].splits[0].gold: '../gold.jsonl' points outside"),
        ("gold.jsonl", "/gold.jsonl", "points outside"),
        ("gold.jsonl", "C:\\gold.jsonl", "points outside"),
        ("gold.jsonl", "absent.json", "gold: The bundle has no file 'absent.json'"),
        ("gold.jsonl", ".", "`gold` names a folder"),
        ("verisciqa", "unheard", "The track main: There is no benchmark 'unheard'"),
        ("Etc/GMT+12", "Mars", "phases[0].time_zone: Input should name a zone"),
        (" 23:59:59", "", "phases[0].closes_at: Input should be a date with its time"),
        (
            "split: test",
            "split: test\n    daily_quota: many",
            "phases[0].daily_quota: Input should be a valid int",
        ),
        ("split: test", "split: test\n    feedback: loud", "phases[0].feedback: Input should be 'public'"),
        ("split: test", "split: dev", "The phase final: `split` and `track` must name"),
        (
            "people.csv}",
            "people.csv}\n      - {name: People, kind: human, predictions: people.csv}",
            "already has a row",
        ),
    ],
)
def test_a_wrong_manifest_is_refused_by_its_key(refusal, old, new, message):
    assert message in refusal(zipped(FILES | {"sciboard.yaml": MANIFEST.replace(old, new)}))


def test_a_row_that_lacks_items_has_to_say_so(refusal):
    assert "missing for 1 of 10" in refusal(zipped(FILES | {"people.csv": prediction_bytes(5, 9)}))


@pytest.mark.parametrize("name", ["../out.txt", "a/../../out.txt", "..\\out.txt", "{folder}/out.txt"])
def test_a_member_cannot_leave_the_zip(refusal, tmp_path, name):
    assert "points outside" in refusal(zipped(FILES | {name.format(folder=tmp_path): b"x"}))
    assert not (tmp_path / "out.txt").exists()


def test_links_are_refused(refusal, tmp_path):
    link = zipfile.ZipInfo("link")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    assert "'link' is a link" in refusal(zipped(FILES | {link: b"gold.jsonl"}))

    (tmp_path / "elsewhere.jsonl").write_bytes(gold_bytes())
    (folder := tmp_path / "bundle").mkdir()
    (folder / "sciboard.yaml").write_text(MANIFEST)
    (folder / "gold.jsonl").symlink_to(tmp_path / "elsewhere.jsonl")
    assert "gold: 'gold.jsonl' is a link" in refusal(folder)


def test_huge_contents_are_refused_unread(refusal, settings):
    settings.LIMITS = replace(settings.LIMITS, unpacked_bytes=100_000)
    assert "SCIBOARD_MAX_UNPACKED_BYTES" in refusal(zipped(FILES | {"zeros": bytes(1_000_000)}))


def test_other_files_are_no_bundles(refusal):
    assert "it is not a zip" in refusal(io.BytesIO(b"format: 1"))
    assert "neither a sciboard.yaml" in refusal(zipped({"gold.jsonl": b""}))

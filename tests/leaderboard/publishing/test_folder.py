"""The layout that `datasets` reads: a card whose YAML names each split's Parquet files, of one schema."""

import io
import json
import zipfile

import pyarrow.parquet as pq
import pytest
import yaml
from click.testing import CliRunner
from django.urls import reverse
from markdown_it import MarkdownIt
from PIL import Image

from leaderboard.publishing.folder import write_dataset
from sciboard.cli import main
from sciboard.competitions.creation import add_track
from sciboard.competitions.models import Split
from sciboard.errors import Declined
from sciboard.jobs.models import Job
from tests.support.builders import client_of, make_organizer, work
from tests.support.pages import words_of
from tests.support.publishing import add_split_without_phase, make_track, record, upload_images

pytestmark = pytest.mark.django_db


class Folder:
    def __init__(self, path):
        _, front_matter, self.card = (path / "README.md").read_text().split("---\n", 2)
        self.front_matter = yaml.safe_load(front_matter)
        [config] = self.front_matter["configs"]
        self.files = {one["split"]: sorted(path.glob(one["path"])) for one in config["data_files"]}
        self.rows = {
            split: [row for file in files for row in pq.read_table(file).to_pylist()]
            for split, files in self.files.items()
        }
        self.sources = (path / "sources.csv").read_text("utf-8-sig")
        self.everything = f"{self.rows}{self.card}{self.sources}"


@pytest.fixture
def export(tmp_path):
    def export(track, *names):
        write_dataset(track=track, names=names, target=tmp_path / "out")
        return Folder(tmp_path / "out")

    return export


def test_splits_share_one_schema_with_images_options_and_all_answers(export, monkeypatch):
    monkeypatch.setattr("leaderboard.publishing.parquet._PIXELS_IN_A_FILE", 1)
    options = [{"A": "2"}, {"B": "1"}]
    train = [record(1, answer=["five", "5"], venue=None), record(2), record(1, 1)]
    validation = [record(3, answer_options=options, figs_numb=2, venue=["acl"]), record(9)]
    track = make_track({"all": train, "dev-set": validation}, public=["all", "dev-set"])
    upload_images(track, {"figure-1.png": 11, "figure-2.png": 12, "figure-3.png": 13})
    folder = export(track)

    assert {split: len(files) for split, files in folder.files.items()} == {"all_": 2, "dev_set": 2}
    first, *others = [pq.read_schema(file) for files in folder.files.values() for file in files]
    assert all(first.equals(other, check_metadata=True) for other in others)
    assert json.loads(first.metadata[b"huggingface"]) == {"info": {"features": {"image": {"_type": "Image"}}}}
    train, (chosen, without_image) = folder.rows["all_"], folder.rows["dev_set"]
    assert [Image.open(io.BytesIO(row["image"]["bytes"])).width for row in train] == [11, 11, 12]
    assert (train[0]["answer"], train[0]["accepted_answers"]) == ("five", ["five", "5"])
    assert chosen["answer_options"] == [{"A": "2", "B": None}, {"A": None, "B": "1"}]
    assert (chosen["figs_numb"], chosen["venue"], without_image["image"]) == ("2", ["acl"], None)
    assert "camerasecret" not in folder.everything


def test_a_hidden_split_gives_only_its_inputs_and_an_unreleased_one_nothing(export):
    hidden = record(2, answer="goldsecret", qa_pair_type="goldsecret", note="goldsecret")
    track = make_track({"train": [record(1)], "test": [hidden]}, public=["train"])
    add_split_without_phase(track, "later", [record(3, question="goldsecret")])
    upload_images(track, {"figure-2.png": 12})
    with pytest.raises(Declined, match="later is not public"):
        export(track, "later")
    folder = export(track)
    [row] = folder.rows["test"]
    assert (row["question"], row["answer"], row["accepted_answers"]) == (hidden["question"], None, None)
    assert row["image"]["bytes"].startswith(b"\x89PNG")
    assert not any(word in folder.everything for word in ("goldsecret", "figure-2", "later", "note"))


def test_items_that_a_hidden_split_shares_are_left_out_whatever_their_answer_id_or_track(export):
    public = [record(n) for n in range(4)]
    renamed = public[2] | {"instance_id": "x", "image_file": "other.png", "caption": "New"}
    track = make_track({"train": public, "test": [public[1] | {"answer": "new"}, renamed]}, public=["train"])
    upload_images(track, {"figure-2.png": 12, "other.png": 12})
    other = add_track(
        competition=track.competition, slug="b", benchmark_name="scivqa", options={}, actor=None
    )
    add_split_without_phase(other, "final", [public[3]])
    folder = export(track)
    assert [row["answer"] for row in folder.rows["train"]] == ["answer-0-0"]
    assert "hidden in another split: 3." in folder.card


def test_the_hidden_source_of_a_splitting_withholds_nothing_and_placeholders_stay_out(export):
    train, test = [record(1), record(2)], [record(3)]
    placeholder = record(1, 1, question="", answer="", status="unwritten")
    track = make_track({"test": test})
    add_split_without_phase(track, "train", [*train, placeholder], gold_is_public=True)
    add_split_without_phase(track, "drafted", [*train, *test, placeholder])
    assert {name: len(rows) for name, rows in export(track).rows.items()} == {"train": 2, "test": 1}


def test_a_source_withholds_nothing_although_some_of_its_items_are_in_no_part(export):
    track = make_track({"drafted": [record(1), record(2), record(3, status="model-drafted")]})
    source = track.splits.get()
    source.phases.update(closes_at="2020-01-01T00:00Z")
    add_split_without_phase(track, "train", [record(1)], split_from=source, gold_is_public=True)
    add_split_without_phase(track, "test", [record(2)], split_from=source)
    assert {name: len(rows) for name, rows in export(track).rows.items()} == {"train": 1}


def test_the_card_counts_what_the_items_state(export):
    drafted = {"drafted_by": "small-vlm", "prompt_version": "3", "licence": "CC BY 4.0", "paper_id": "p1"}
    statuses = ["confirmed", "edited", "edited", "model-drafted", "written by a person"]
    items = [record(n, status=status, **drafted) for n, status in enumerate(statuses)]
    folder = export(make_track({"train": items[:2], "test": items[2:]}, public=["train"]))
    assert folder.front_matter["license"] == "cc-by-4.0"
    for line in (
        "Of 5 items, people checked 3 and changed 2 of those.",
        "| Only model-drafted: nobody has checked them | 1 |",
        "| small-vlm | 3 | 5 |",
        "| CC BY 4.0 | 5 |",
    ):
        assert line in folder.card
    assert folder.sources.splitlines()[1] == "Paper p1,Not stated,Not stated,CC BY 4.0,5"


def test_the_card_says_what_is_not_known(export):
    folder = export(make_track({"test": [record(1)]}))
    assert folder.front_matter["license"] == "unknown"
    for subject in ("papers are", "drafted any item is", "checked the items is"):
        assert f"{subject} not stated." in folder.card


def test_users_text_stays_text_in_the_card(export):
    text = "x\n---\nconfigs: [] | <script> [a](http://b.example) # *c*"
    track = make_track({"test": [record(1, licence=text, drafted_by=text)]}, title="yes: <b>#1</b> --- *c*")
    folder = export(track)
    assert folder.front_matter["pretty_name"] == "yes: <b>#1</b> --- *c*"
    page = MarkdownIt("commonmark").enable("table").render(folder.card)
    assert not any(tag in page for tag in ("<script", "<a ", "<b>", "<em>", "<hr"))
    assert page.count(">x --- configs: [] | &lt;script&gt; [a](http://b.example) # *c*</td>") == 2


def test_a_hidden_field_of_another_benchmark_is_not_counted_in_the_card(export):
    items = [{"id": "1", "question": "Why?", "answer": "x", "status": "edited", "licence": "goldsecret"}]
    card = export(make_track({"test": items}, benchmark="custom")).card
    assert "goldsecret" not in card
    assert "checked the items is not stated" in card


def test_another_benchmarks_status_says_nothing_of_checks_and_drops_no_item(export):
    items = [{"id": one, "question": one, "answer": "x", "status": one} for one in ("confirmed", "unwritten")]
    folder = export(make_track({"train": items}, public=["train"], benchmark="custom"))
    assert "checked the items is not stated" in folder.card
    assert len(folder.rows["train"]) == 2


def test_the_panel_builds_a_zip_of_what_is_public_when_the_job_runs(tmp_path):
    track = make_track({"train": [record(1)], "test": [record(2)]}, public=["train"])
    client, url = client_of(make_organizer(track)), reverse("organize_publishing", args=["task", track.pk])
    assert "Whole items, with their answers" in words_of(client.get(url))
    assert "Choose at least one split" in words_of(client.post(url, follow=True))
    assert "no split “gone”" in words_of(client.post(url, {"split": "gone"}, follow=True))

    def built(name):
        work()
        job = Job.objects.get(kind="build_dataset")
        zipfile.ZipFile(io.BytesIO(client.get(reverse("job_file", args=[job.key])).getvalue())).extractall(
            name
        )
        return Folder(name)

    client.post(url, {"split": "train"})
    Split.objects.update(gold_is_public=False)
    assert "answer-1" not in built(tmp_path / "hidden").everything
    Split.objects.update(gold_is_public=True)
    client.post(url, {"split": "train"})
    assert built(tmp_path / "public").rows["train"][0]["answer"] == "answer-1-0"


def test_the_command_writes_the_folder_and_overwrites_nothing(tmp_path, monkeypatch):
    monkeypatch.setattr("sciboard.cli.site.migrate", lambda: None)
    make_track({"train": [record(1), record(2)], "test": [record(2), record(3)]}, public=["train"])

    def run(*more):
        return CliRunner().invoke(main, ["competition", "dataset", "task", str(tmp_path / "out"), *more])

    assert "It has: scivqa" in run("--track", "other").stderr
    result = run()
    assert "train: 1 items, with answers\ntest: 2 items, without answers" in result.stdout
    assert "left out: 1. They are also in test" in " ".join(result.stderr.split())
    assert list(Folder(tmp_path / "out").rows) == ["train", "test"]
    assert "exists already" in run().stderr

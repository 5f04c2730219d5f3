"""The real `huggingface_hub` against a stand-in for the hub on loopback."""

import hashlib
import io
import json
import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import PurePosixPath
from urllib.parse import parse_qsl, unquote, urlencode, urlsplit

import pyarrow
import pytest
from huggingface_hub import constants
from PIL import Image
from pyarrow import parquet

from scoring import Refusal, get_benchmark
from scoring.datasets import fetch_split, open_images

pytestmark = pytest.mark.live

COMMIT = "c" * 40
SCIVQA = [
    "README.md",
    "train_2025-03-27_18-34-44.json",
    "validation_2025-03-27_18-34-44.json",
    "test_2025-07-03_09-01.json",
    "test_2025-04-14_15-30.json",
    "test_without_answers_2025-08-01_10-00.json",
    "images_train.zip",
    "images_validation.zip",
    "images_test.zip",
]
MATHVISTA = [
    "annot_testmini.json",
    "source.json",
    "images.zip",
    "data/testmini-00000-of-00001-725687bf7a18d64b.parquet",
    "data/test-00000-of-00002-6b81bd7f7e2065e6.parquet",
    "data/test-00001-of-00002-6a611c71596db30f.parquet",
]
SCICLAIMEVAL = ["data/dev_task1_release.json", "data/dev_task2_release.json", "data/test_task1_release.json"]


class StandIn(BaseHTTPRequestHandler):
    def do_GET(self):
        hub, address = self.server, urlsplit(self.path)
        path = unquote(address.path)
        if path == "/api/datasets/sample/set":
            siblings = [{"rfilename": name} for name in hub.files][: hub.page_size]
            self.reply(200, json.dumps({"id": "sample/set", "sha": COMMIT, "siblings": siblings}).encode())
        elif path == f"/api/datasets/sample/set/tree/{COMMIT}":
            self.list_tree(dict(parse_qsl(address.query)))
        elif not path.startswith(prefix := f"/datasets/sample/set/resolve/{COMMIT}/"):
            self.reply(404, b"", {"X-Error-Code": "RepoNotFound"})
        elif hub.is_gated:
            self.reply(403, b"", {"X-Error-Code": "GatedRepo"})
        else:
            body = hub.files[path.removeprefix(prefix)]
            hub.downloads += self.command == "GET"
            self.reply(200, body, {"ETag": hashlib.sha256(body).hexdigest(), "X-Repo-Commit": COMMIT})

    do_HEAD = do_GET

    def list_tree(self, query):
        hub = self.server
        folders = {str(folder) for name in hub.files for folder in PurePosixPath(name).parents[:-1]}
        entries = [{"type": "directory", "path": name, "oid": COMMIT} for name in sorted(folders)]
        entries += [{"type": "file", "path": name, "oid": COMMIT, "size": 1} for name in hub.files]
        if query["recursive"].lower() != "true":
            entries = [entry for entry in entries if "/" not in entry["path"]]
        start = int(query.get("cursor", 0))
        end = start + hub.page_size
        following = f"{constants.ENDPOINT}{urlsplit(self.path).path}?{urlencode(query | {'cursor': end})}"
        link = {"Link": f'<{following}>; rel="next"'} if end < len(entries) else {}
        self.reply(200, json.dumps(entries[start:end]).encode(), link)

    def reply(self, status, body, headers=()):
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **dict(headers)}.items():
            self.send_header(name, value)
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body)

    def log_message(self, *args):
        pass


@pytest.fixture
def loopback_only(monkeypatch):
    look_up = socket.getaddrinfo

    def guarded(host, *args, **options):
        if host != "127.0.0.1":
            pytest.fail(f"a request was about to go to {host}")
        return look_up(host, *args, **options)

    monkeypatch.setattr(socket, "getaddrinfo", guarded)


@pytest.fixture
def hub(monkeypatch, tmp_path, loopback_only):
    with ThreadingHTTPServer(("127.0.0.1", 0), StandIn) as server:
        server.files, server.is_gated, server.downloads, server.page_size = {}, False, 0, 1000
        # The library derives both of these from HF_ENDPOINT when it is imported.
        endpoint = f"http://127.0.0.1:{server.server_port}"
        template = constants.HUGGINGFACE_CO_URL_TEMPLATE.replace(constants.ENDPOINT, endpoint)
        monkeypatch.setattr(constants, "ENDPOINT", endpoint)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_TELEMETRY", True)
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
        monkeypatch.setattr(constants, "HF_ASSETS_CACHE", str(tmp_path / "assets"))
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def fetch(split, benchmark="scivqa", dataset="sample/set", **options):
    return fetch_split(dataset, split, benchmark=get_benchmark(benchmark), **options)


def holding_their_names(files):
    return {name: name.encode() for name in files}


@pytest.mark.parametrize(
    ("files", "benchmark", "split", "gold", "images"),
    [
        (SCIVQA, "scivqa", "test", "test_2025-07-03_09-01.json", "images_test.zip"),
        (SCIVQA, "scivqa", "dev", "validation_2025-03-27_18-34-44.json", "images_validation.zip"),
        (SCIVQA, "scivqa", "test_2025-04-14_15-30.json", "test_2025-04-14_15-30.json", "images_test.zip"),
        (MATHVISTA, "mathvista", "testmini", MATHVISTA[3], "images.zip"),
        (SCICLAIMEVAL, "sciclaimeval-task1", "dev", SCICLAIMEVAL[0], None),
        (SCICLAIMEVAL, "sciclaimeval-task2", "validation", SCICLAIMEVAL[1], None),
        (SCICLAIMEVAL, "sciclaimeval-task1", "test_task1_release.json", SCICLAIMEVAL[2], None),
        (["data.jsonl", "images.zip", "teaser.png"], "verisciqa", "train", "data.jsonl", "images.zip"),
        (["easy.csv", "hard.csv", "easy.zip", "hard.zip"], "verisciqa", "hard", "hard.csv", "hard.zip"),
    ],
)
def test_a_split_is_found_by_its_name(hub, files, benchmark, split, gold, images):
    hub.files = holding_their_names(files)
    fetched = fetch(split, benchmark)
    assert (fetched.gold.read_text(), fetched.images and fetched.images.read_text()) == (gold, images)


def test_loose_images_make_a_folder_without_those_of_other_splits(hub):
    hub.files = holding_their_names(SCICLAIMEVAL)
    for width, split in enumerate(("dev", "test"), start=1):
        Image.new("RGB", (width, 1)).save(buffer := io.BytesIO(), "PNG")
        hub.files[f"data/figures/{split}/a.png"] = buffer.getvalue()
    steps = []
    for width, split in enumerate(("dev", "test"), start=1):
        fetched = fetch(split, "sciclaimeval-task1", progress=lambda *step: steps.append(step))
        with open_images(fetched.images) as images:
            assert images.read("a.png").width == width
        assert steps[-1] == ("Downloading images", 1, 1)


def test_files_beyond_the_first_thousand_are_found(hub):
    tables = [f"data/tables_json/dev/{number}.json" for number in range(2100)]
    images = ["data/figures/dev/a.png", "data/tables_png/dev/b.png"]
    hub.files = holding_their_names([images[0], *tables, images[1], SCICLAIMEVAL[0]])
    fetched = fetch("dev", "sciclaimeval-task1")
    assert fetched.gold.read_text() == SCICLAIMEVAL[0]
    assert sorted(path.read_text() for path in fetched.images.rglob("*.png")) == images


def test_shards_are_joined_in_order(hub):
    for pid, name in reversed(list(enumerate(MATHVISTA[4:]))):
        parquet.write_table(pyarrow.table({"pid": [pid]}), buffer := io.BytesIO())
        hub.files[name] = buffer.getvalue()
    assert parquet.read_table(fetch("test", "mathvista").gold)["pid"].to_pylist() == [0, 1]


def test_bytes_are_reported_and_downloaded_once(hub, capsys):
    hub.files, steps = {"test.json": bytes(5000)}, []
    for _ in range(2):
        fetch("test", progress=lambda *step: steps.append(step))
    assert (steps[-1], hub.downloads) == (("Downloading test.json", 5000, 5000), 1)
    assert capsys.readouterr().err == ""


@pytest.mark.parametrize(
    ("files", "split", "message"),
    [
        (["train.json", "dev.json"], "test", "No data file fits “test”. The files are: dev.json, train.json"),
        (["train.json"], "test", "No data file fits"),
        (["data.json"], "typo.json", "No data file fits"),
        (
            ["en/test.json", "fr/test.json"],
            "test",
            "Several data files fit “test”: en/test.json, fr/test.json",
        ),
        (["test.json", "images1.zip", "images2.zip"], "test", "Several zips .* images1.zip, images2.zip"),
    ],
)
def test_a_doubtful_choice_is_refused_with_the_files_there_are(hub, files, split, message):
    hub.files = holding_their_names(files)
    with pytest.raises(Refusal, match=message):
        fetch(split)
    assert hub.downloads == 0


def test_images_can_be_left_out(hub):
    hub.files = holding_their_names(["test.json", "images1.zip", "images2.zip"])
    assert fetch("test", with_images=False).images is None


@pytest.mark.parametrize("dataset", ["sample/absent", "not a/name/at all"])
def test_an_unknown_data_set_is_refused(hub, dataset):
    with pytest.raises(Refusal, match="no such data set"):
        fetch("test", dataset=dataset)


def test_a_gated_data_set_says_how_to_get_in(hub):
    hub.files, hub.is_gated = {"test.json": b"[]"}, True
    with pytest.raises(Refusal, match=r"gated.*HF_TOKEN"):
        fetch("test")


@pytest.mark.parametrize(("split", "cause"), [("dev", r"gated.*HF_TOKEN"), ("test", "No data file fits")])
def test_sciclaimeval_says_where_its_test_data_is(hub, split, cause):
    hub.files, hub.is_gated = holding_their_names(SCICLAIMEVAL[:2]), True
    with pytest.raises(Refusal, match=rf"(?s){cause}.*is gated.*alabnii/sciclaimeval-shared-task-test"):
        fetch(split, "sciclaimeval-task1")
    with pytest.raises(Refusal) as raised:
        fetch(split, "scivqa")
    assert "SciClaimEval" not in str(raised.value)


def test_an_unreachable_hub_is_refused(hub):
    hub.shutdown()
    hub.server_close()
    with pytest.raises(Refusal, match="sample/set: Downloading from the hub failed"):
        fetch("test")

import hashlib
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from huggingface_hub import constants

from scoring import ModelUnavailable
from scoring.benchmark import no_progress
from scoring.metrics.bertscore import DEFAULT_MODEL, MODELS
from scoring.metrics.bertscore.files import FOLDER_VARIABLE, fetch_model

REVISION = DEFAULT_MODEL.revision
CONTENTS = {"config.json": b"config", "tokenizer.json": b"tokenizer", "model.safetensors": b"weights" * 1000}


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.server.paths.append(self.path)
        self.body = self.server.contents.get(self.path.rpartition("/")[2], b"")
        self.send_response(200 if self.body else 403)
        self.send_header("X-Repo-Commit", self.path.split("/")[-2])
        self.send_header("ETag", hashlib.sha256(self.body).hexdigest())
        self.send_header("Content-Length", str(len(self.body)))
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        self.wfile.write(self.body)

    def log_message(self, *_):
        pass


@pytest.fixture(autouse=True)
def hub(tmp_path, monkeypatch):
    """A hub on loopback with a tiny model, which is taken for the real one, and an empty cache."""
    for model in MODELS.values():
        for name, data in CONTENTS.items():
            monkeypatch.setitem(model.sha256, name, hashlib.sha256(data).hexdigest())
    monkeypatch.delenv(FOLDER_VARIABLE, raising=False)
    with HTTPServer(("127.0.0.1", 0), Hub) as server:
        server.paths, server.contents = [], dict(CONTENTS)
        address = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setattr(constants, "ENDPOINT", address)
        monkeypatch.setattr(
            constants, "HUGGINGFACE_CO_URL_TEMPLATE", address + "/{repo_id}/resolve/{revision}/{filename}"
        )
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_TELEMETRY", True)
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def fill(folder):
    folder.mkdir(parents=True)
    for name, data in CONTENTS.items():
        (folder / name).write_bytes(data)
    return folder


def test_the_pinned_revision_is_downloaded_once_with_progress(hub, capfd):
    reports = []
    model = fetch_model(lambda *report: reports.append(report))

    assert model.weights.read_bytes() == CONTENTS["model.safetensors"]
    assert ("Downloading the model", 7000, 7000) in reports
    assert f"/FacebookAI/roberta-large/resolve/{REVISION}/model.safetensors" in hub.paths
    assert capfd.readouterr() == ("", "")

    hub.paths.clear()
    assert fetch_model(no_progress) == model
    assert hub.paths == []


@pytest.mark.parametrize("repository", ["roberta-large", "FacebookAI--roberta-large"])
def test_a_cache_filled_under_either_name_is_used(repository, hub, tmp_path):
    folder = fill(tmp_path / "hub" / f"models--{repository}" / "snapshots" / REVISION)
    assert fetch_model(no_progress).weights.parent == folder
    assert hub.paths == []


def test_another_model_comes_from_its_own_repository_and_revision(hub):
    model = MODELS["bert-base-multilingual-cased"]
    assert fetch_model(no_progress, model).weights.parent.name == model.revision
    assert f"/google-bert/{model.name}/resolve/{model.revision}/model.safetensors" in hub.paths


def test_a_folder_holds_one_model_and_others_in_subfolders(hub, tmp_path, monkeypatch):
    folder, other = fill(tmp_path / "copy"), MODELS["xlm-roberta-base"]
    monkeypatch.setenv(FOLDER_VARIABLE, str(folder))
    monkeypatch.setitem(other.sha256, "config.json", hashlib.sha256(b"its own").hexdigest())
    with pytest.raises(ModelUnavailable, match="hf download FacebookAI/xlm-roberta-base"):
        fetch_model(no_progress, other)

    (fill(folder / other.name) / "config.json").write_bytes(b"its own")
    assert fetch_model(no_progress, other).weights.parent == folder / other.name
    assert fetch_model(no_progress).weights.parent == folder
    assert hub.paths == []


def test_a_damaged_file_is_downloaded_again():
    fetch_model(no_progress).weights.write_bytes(b"torn")
    assert fetch_model(no_progress).weights.read_bytes() == CONTENTS["model.safetensors"]


@pytest.mark.parametrize(("served", "cause"), [(b"", "403"), (b"other weights", "another model")])
def test_a_failed_download_says_why_and_what_to_do(served, cause, hub):
    hub.contents["model.safetensors"] = served
    with pytest.raises(ModelUnavailable, match=f"{cause}.*{FOLDER_VARIABLE}"):
        fetch_model(no_progress)


def test_a_folder_copy_must_be_this_model(hub, tmp_path, monkeypatch):
    folder = fill(tmp_path / "copy")
    monkeypatch.setenv(FOLDER_VARIABLE, str(folder))
    weights = fetch_model(no_progress).weights
    assert weights.parent == folder

    weights.write_bytes(b"other weights")
    with pytest.raises(ModelUnavailable, match="another model"):
        fetch_model(no_progress)
    weights.unlink()
    with pytest.raises(ModelUnavailable, match=r"model\.safetensors cannot be read"):
        fetch_model(no_progress)
    assert hub.paths == []

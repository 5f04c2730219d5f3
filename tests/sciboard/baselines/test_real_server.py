"""`sciboard baseline`, `judge` and `extract` against `transformers serve` and a small real model."""

import csv
import json
import os
import re
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import httpx
import pytest
from huggingface_hub import snapshot_download

from tests.needs import lacking
from tests.support.site import eventually, free_port

pytestmark = [pytest.mark.live, pytest.mark.model]

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
CAPITALS = {"France": "Paris", "Japan": "Tokyo"}


@pytest.fixture
def model_folder():
    try:
        return snapshot_download(MODEL, allow_patterns=["*.json", "*.safetensors"], ignore_patterns="*/*")
    except Exception as error:  # The library's HTTP clients share no base error.
        lacking(f"{MODEL} cannot be downloaded: {error}")


@pytest.fixture
def api_url(model_folder, tmp_path):
    port, log = free_port(), tmp_path / "server.log"
    command = [sys.executable, "-m", "transformers.cli.transformers", "serve", model_folder]
    command += ["--host=127.0.0.1", f"--port={port}", "--device=cpu", "--dtype=float32"]
    environment = os.environ | {"HF_HUB_OFFLINE": "1", "HF_HUB_DISABLE_UPDATE_CHECK": "1"}
    # Threads that wait for each other crawl on a busy machine.
    environment["OMP_NUM_THREADS"] = "1"

    def is_up():
        assert process.poll() is None, log.read_text()
        with suppress(httpx.TransportError):
            return httpx.get(f"http://127.0.0.1:{port}/health", trust_env=False).is_success

    with log.open("w") as output:
        process = subprocess.Popen(command, env=environment, stdout=output, stderr=output)
    try:
        eventually(is_up, seconds=300)
        yield f"http://127.0.0.1:{port}/v1"
    finally:
        process.kill()
        process.wait()


def column(file, name):
    with Path(file).open(newline="") as table:
        return [row[name] for row in csv.DictReader(table)]


def test_a_real_server_answers_cuts_off_rejects_judges_and_extracts(model_folder, api_url, run):
    items = [
        {"id": country, "question": f"What is the capital of {country}?", "answer": capital}
        for country, capital in CAPITALS.items()
    ]
    Path("capitals.json").write_text(json.dumps(items))

    def ask(output, *more, status=0):
        line = f"baseline custom --inputs capitals.json --api-url {api_url} --retries 0 --output {output}"
        return run(line, "--model", model_folder, "--concurrency", 1, *more, status=status)

    result = ask("run.csv", "--param", "max_tokens=40")
    assert "Replies: 2 answered." in result.stdout
    assert "Tokens: 0 in" not in result.stderr
    for capital, prediction in zip(CAPITALS.values(), column("run.csv", "prediction"), strict=True):
        assert capital in prediction
    score = json.loads(run("score custom --gold capitals.json --predictions run.csv --json").stdout)
    assert "exact_match" in score["metrics"]

    assert "By finish_reason: 1 'length'" in ask("cut.csv", "--param", "max_tokens=1", "--limit", 1).stderr
    assert column("cut.csv", "prediction") == [""]

    assert "--param unheard_of=null" in ask("no.csv", "--param", "unheard_of=1", status=1).stderr
    assert "Check --model" in ask("no.csv", "--model", "typo", status=1).stderr

    model = ["--model", model_folder, "--api-url", api_url, "--concurrency", 1, "--param", "max_tokens=24"]
    check_judging(run, model)
    check_extracting(run, model)


def replies_beside(output):
    lines = Path(f"{output}.replies.jsonl").read_text().splitlines()[1:]
    return [json.loads(line) for line in lines]


def check_judging(run, model):
    """So small a model is no judge. Whatever it says must be counted, and give a file that scores."""
    Path("cities.csv").write_text("id,prediction\nFrance,Lyon\nJapan,Edo\n")
    files = "custom --gold capitals.json --predictions cities.csv"
    result = run(f"judge {files} --output verdicts.jsonl", *model)
    right, wrong, *others = map(
        int, re.findall(r"(\d+) (?:right|wrong|unreadable|unanswered)", result.stdout)
    )
    assert right + wrong + sum(others) == 2
    assert [one["output_tokens"] > 0 for one in replies_beside("verdicts.jsonl")] == [True, True]
    score = json.loads(run(f"score {files} --verdicts verdicts.jsonl --json").stdout)
    assert (score["metrics"]["judged_accuracy"], score["verdicts"]["model"]) == (right / 2, right + wrong)


def check_extracting(run, model):
    sums = [
        {"pid": str(n), "question": f"What is {n} + 1?", "answer": str(n + 1), "answer_type": "integer"}
        | {"response": f"The sum is {n + 1}."}
        for n in (2, 6)
    ]
    Path("sums.json").write_text(json.dumps(sums))
    run("extract mathvista --inputs sums.json --predictions sums.json --output short.csv", *model)
    outcomes = [one["outcome"] for one in replies_beside("short.csv")]
    assert len(outcomes) == 2 and set(outcomes) <= {"answered", "cut off"}
    right = sum(
        text == one["answer"] for text, one in zip(column("short.csv", "extraction"), sums, strict=True)
    )
    score = json.loads(run("score mathvista --gold sums.json --predictions short.csv --json").stdout)
    assert score["metrics"]["accuracy"] == right / 2

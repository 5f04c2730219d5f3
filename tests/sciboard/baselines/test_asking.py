import csv
import hashlib
import json
import os
import signal
import threading
from pathlib import Path

import pytest
from filelock import FileLock

from tests.support.builders import gold_bytes
from tests.support.chat_server import Play, fails, says

JOURNAL = Path("run.csv.replies.jsonl")


def predictions():
    with Path("run.csv").open(newline="") as file:
        return {row["id"]: row["prediction"] for row in csv.DictReader(file)}


def recorded():
    return {line["id"]: line for line in map(json.loads, JOURNAL.read_text().splitlines()[1:])}


def test_a_run_gives_a_file_that_scores(ask, run, server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sample-key")
    server.script = {"Question 3?": [says("The answer is **C**.")]}
    result = ask("--seed", 7, "--param", "max_tokens=50", "--param", "temperature=null")
    score = json.loads(run("score verisciqa --gold gold.jsonl --predictions run.csv --json").stdout)
    assert (score["metrics"]["accuracy"], score["warnings"]) == (0.9, [])
    assert "Tokens: 1,000 in, 30 out." in result.stderr
    assert recorded()["q3"]["raw"] == says("The answer is **C**.").body
    assert len(server.requests) == 10
    for request in server.requests:
        assert (request.path, request.headers["Authorization"]) == (
            "/v1/chat/completions",
            "Bearer sample-key",
        )
        assert request.body | {"messages": 0} == {
            "model": "sample-model",
            "messages": 0,
            "seed": 7,
            "max_tokens": 50,
        }
    assert "sample-key" not in JOURNAL.read_text()


def test_requests_run_side_by_side(ask, server):
    together = threading.Barrier(5, timeout=20)
    server.usual = lambda _: (together.wait(), says("A"))[1]
    ask("--concurrency", 5, "--retries", 0)
    assert set(predictions().values()) == {"A"}


def test_passing_trouble_is_retried_and_retry_after_is_honoured(ask, server):
    server.script = {"Question 1?": [fails(429, wait="1")], "Question 2?": [fails(500), fails(503)]}
    ask()
    first, second = server.asked("Question 1?")
    assert second.received_at - first.received_at >= 1
    assert (len(server.asked("Question 2?")), set(predictions().values())) == (3, {"A"})


def test_a_time_out_is_retried(ask, server):
    server.script = {"Question 0?": [server.hang]}
    ask("--timeout", 1, "--limit", 1)
    assert predictions() == {"q0": "A"}


def test_replies_without_an_answer_are_recorded_counted_and_not_paid_for_again(ask, server):
    plays = [
        (fails(400, "The image is too small"), "rejected"),
        (says(None), "empty"),
        (says("<think>B?</think> "), "empty"),
        (Play({"choices": []}), "empty"),
        (says(None, refusal="I will not."), "refused"),
        (says("A", "content_filter"), "refused"),
        (says("A or perhaps", "length"), "cut off"),
    ]
    server.script = {f"Question {n}?": [play] for n, (play, _) in enumerate(plays)}
    assert "3 answered, 3 empty, 2 refused, 1 cut off, 1 rejected" in ask().stdout
    assert [recorded()[f"q{n}"]["outcome"] for n in range(7)] == [outcome for _, outcome in plays]
    assert list(predictions().values()) == [""] * 7 + ["A"] * 3
    ask()
    assert server.requests[10:] == server.asked("Question 0?")[1:] != []


@pytest.mark.parametrize(
    ("play", "advice"),
    [
        (fails(401, "Wrong key sample-key"), "OPENAI_API_KEY"),
        (fails(400, "API key not valid"), "OPENAI_API_KEY"),
        (fails(404), "--model"),
        (fails(400, "The model `typo` does not exist"), "--model"),
        (fails(402, "Payment required"), "out of credit"),
        (fails(403, "Key limit exceeded"), "out of credit"),
        (fails(400, "Your credit balance is too low"), "out of credit"),
        (Play({"error": {"code": 402, "message": "Nothing left on sample-key"}}), "out of credit"),
        (fails(403, "Forbidden"), "OPENAI_API_KEY"),
        (fails(429, wait="3600"), "rate limit"),
        (Play({}, 307, {"Location": "/elsewhere"}), "Status 307"),
    ],
)
def test_a_fault_of_the_whole_run_stops_it_at_once(ask, server, monkeypatch, play, advice):
    monkeypatch.setenv("OPENAI_API_KEY", "sample-key")
    server.usual = play
    output = ask("--concurrency", 1, "--model", "typo", status=1).output
    assert advice in output
    assert "sample-key" not in output
    assert (len(server.requests), Path("run.csv").exists()) == (1, False)


@pytest.mark.parametrize(
    ("play", "outcome"),
    [
        *((says("B", reason), "answered") for reason in (None, "STOP", "eos", "eos_token", "stop_sequence")),
        *((says("B", reason), "cut off") for reason in ("repetition", "model_length", "tool_calls")),
        *((says("B", reason), "failed") for reason in ("abort", "error", "insufficient_system_resource")),
        (says("B", "content_filter: PROHIBITED_CONTENT"), "refused"),
        (Play({"choices": None, "error": {"message": "Overloaded"}}), "failed"),
        (Play({"error": {"code": 502, "message": "The provider is down"}}), "failed"),
    ],
)
def test_only_a_normal_stop_is_an_answer(ask, server, play, outcome):
    server.script = {"Question 1?": [play]}
    ask("--limit", 2, "--allow-failed")
    assert recorded()["q1"]["outcome"] == outcome
    assert predictions() == {"q0": "A", "q1": "B" if outcome == "answered" else ""}


def test_the_reason_for_an_early_end_is_named(ask, server):
    server.script = {"Question 1?": [says("B", "abort")], "Question 2?": [says("B B B", "repetition")]}
    output = ask(status=1).stderr
    assert "finish_reason is 'abort'" in output
    assert "By finish_reason: 1 'repetition'" in output


def test_a_journal_that_took_early_ends_for_answers_is_corrected(ask, server):
    ask("--limit", 3, "--concurrency", 1)
    header, *lines = JOURNAL.read_text().splitlines()
    # As release 0.1.0 wrote them.
    earlier = [
        {key: json.loads(line)[key] for key in ("id", "request", "input_tokens", "output_tokens")}
        | {"outcome": "answered", "text": "B", "raw": says("B", reason).body}
        for line, reason in zip(lines, ("stop", "repetition", "abort"), strict=True)
    ]
    JOURNAL.write_text("\n".join([header, *map(json.dumps, earlier), ""]))
    ask("--limit", 3)
    assert predictions() == {"q0": "B", "q1": "", "q2": "A"}
    assert server.requests[3:] == server.asked("Question 2?")[1:] != []


@pytest.mark.parametrize(
    ("name", "play"),
    [
        ("temperature", fails(400, "Unsupported parameter: 'temperature' is not supported with this model.")),
        ("temperature", fails(400, "Unsupported value: 'temperature' does not support 0 with this model.")),
        ("seed", fails(400, 'Invalid JSON payload received. Unknown name "seed": Cannot find field.')),
        ("seed", Play({"detail": [{"type": "extra_forbidden", "loc": ["body", "seed"], "input": 0}]}, 422)),
    ],
)
def test_a_rejected_parameter_is_named_with_a_way_out_that_works(ask, server, name, play):
    server.usual = lambda request: play if name in request.body else says("A")
    output = ask("--concurrency", 1, status=1).stderr
    assert f"send none with --param {name}=null." in output
    assert ("--allow-failed" in output, len(server.requests)) == (False, 1)
    ask("--param", f"{name}=null")
    assert list(predictions().values()) == ["A"] * 10


FLAGGED = {
    "code": 403,
    "message": 'sample-model requires moderation. Your input was flagged for "violence"',
    "metadata": {"reasons": ["violence"], "flagged_input": "Is this an invalid API key?"},
}


@pytest.mark.parametrize(
    ("item", "play"),
    [
        (0, Play({"error": FLAGGED}, 403)),
        (0, Play({"detail": [{"msg": "Invalid image", "input": {"seed": 0, "temperature": 0}}]}, 422)),
        (0, fails(400, "'max_tokens' is too large for a prompt of 9,000 tokens")),
        (1, fails(400, "Invalid image in: What is the temperature?")),
    ],
)
def test_a_fault_of_one_item_does_not_stop_the_run(ask, server, item, play):
    server.script = {f"Question {item}?": [play]}
    assert "9 answered, 1 rejected" in ask("--concurrency", 1, "--param", "max_tokens=9").stdout
    assert predictions()[f"q{item}"] == ""


@pytest.mark.parametrize("play", [fails(400, "No images"), fails(500, "No images"), Play(b"<p>No images")])
def test_a_run_that_never_gets_a_reply_stops_and_binds_no_settings(ask, server, play):
    server.usual = play
    assert "No images" in ask("--concurrency", 1, "--retries", 0, status=1).stderr
    assert len(server.requests) == 8
    server.usual = says("A")
    ask("--model", "another")
    assert list(predictions().values()) == ["A"] * 10


def test_a_dropped_connection_fails_its_item_and_a_closed_port_stops_the_run(ask, server):
    dropped = iter([False])
    server.verify_request = lambda *_: next(dropped, True)
    assert "9 answered, 1 failed" in ask("--retries", 0, "--allow-failed").stdout
    server.close()
    assert "cannot be reached" in ask("--retries", 0, status=1).stderr


def test_a_failed_item_is_asked_again_or_counted_as_wrong(ask, server):
    server.script = {"Question 4?": [fails(500)] * 2}
    assert "Items without a reply: 1 ('q4')" in ask("--retries", 0, status=1).stderr.replace('"', "'")
    assert not Path("run.csv").exists()
    assert "9 answered, 1 failed" in ask("--retries", 0, "--allow-failed").stdout
    assert predictions()["q4"] == ""
    ask()
    assert (predictions()["q4"], len(server.requests)) == ("A", 12)


def test_an_interrupted_run_keeps_the_reply_under_way(ask, server):
    server.script = {"Question 3?": [lambda _: os.kill(os.getpid(), signal.SIGINT) or says("B")]}
    assert "Interrupted" in ask("--concurrency", 1, status=1).stderr
    assert list(recorded()) == ["q0", "q1", "q2", "q3"]
    ask()
    assert (predictions()["q3"], len(server.requests)) == ("B", 10)


def test_a_trial_does_not_pass_for_a_full_run_but_counts_towards_one(ask, run, server):
    assert "trial" in ask("--limit", 3).stderr
    assert "missing for 7" in run("score verisciqa --gold gold.jsonl --predictions run.csv", status=1).stderr
    ask()
    assert (len(predictions()), len(server.requests)) == (10, 10)


def test_a_torn_last_line_costs_one_reply(ask, server):
    ask("--limit", 4)
    JOURNAL.write_bytes(JOURNAL.read_bytes()[:-20])
    ask()
    assert (len(recorded()), len(server.requests)) == (10, 11)


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ("--model other", "model was 'sample-model'"),
        ("--seed 1", "seed was 0"),
        ("--param temperature=1", "parameters was"),
        ("--inputs other.jsonl", "other inputs"),
    ],
)
def test_resuming_refuses_to_mix_settings(ask, server, change, reason):
    Path("other.jsonl").write_bytes(gold_bytes().replace(b"Question 1", b"Another"))
    ask("--limit", 2)
    before = JOURNAL.read_bytes()
    assert reason in ask(*change.split(), status=1).stderr
    assert (JOURNAL.read_bytes(), len(server.requests)) == (before, 2)


def test_two_runs_do_not_share_an_output(ask):
    with FileLock(".run.csv.lock"):
        assert "Another run" in ask(status=1).stderr


@pytest.mark.parametrize("address", [[], ["--api-url", ""]])
def test_there_is_no_default_endpoint(run, server, address):
    result = run("baseline verisciqa --inputs gold.jsonl --model m --output run.csv", *address, status=2)
    assert "--api-url" in result.stderr
    assert server.requests == []


def test_an_address_needs_its_scheme(ask, server):
    assert "Give --api-url as in" in ask("--api-url", server.url.removeprefix("http://"), status=1).stderr


@pytest.mark.parametrize(
    ("mistake", "reason"),
    [
        ("--output gold.jsonl", "overwrite"),
        ("--output run.txt", ".csv"),
        ("--output nowhere/run.csv", "no folder"),
        ("--row Name", "--phase"),
        ("--guess random", "or else --guess"),
        ("--examples gold.jsonl", "zero-shot"),
    ],
)
def test_wrong_usage_costs_nothing(ask, server, mistake, reason):
    assert reason in ask(*mistake.split(), status=2).stderr
    assert server.requests == []


def test_a_journal_of_release_0_1_0_resumes(ask, server):
    header = {"format": 1, "benchmark": "verisciqa", "model": "sample-model", "api_url": server.url}
    header |= {"prompt": "general-1", "seed": 0, "examples": 0, "parameters": {"temperature": 0, "seed": 0}}
    prompt = (
        "Question: Question 0?\nOptions:\nA: w\nB: x\nC: y\nD: z\n\n"
        "Reply with the letter of the right option alone (A, B, C, D)."
    )
    digest = hashlib.sha256(json.dumps(["", prompt]).encode()).hexdigest()[:16]
    line = {"id": "q0", "request": digest, "outcome": "answered", "text": "D", "raw": says("D").body}
    JOURNAL.write_text(f"{json.dumps(header)}\n{json.dumps(line)}\n")
    ask("--limit", 2)
    assert (predictions(), len(server.requests)) == ({"q0": "D", "q1": "A"}, 1)

import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.builders import prediction_bytes
from tests.support.chat_server import fails, says

FILES = "verisciqa --gold gold.jsonl --predictions run.csv"


@pytest.fixture
def judge(run, server):
    Path("run.csv").write_bytes(prediction_bytes(4))
    server.usual = says("Verdict: incorrect")
    line = f"judge {FILES} --model sample-model --api-url {server.url} --output verdicts.jsonl"
    return lambda *more, status=0: run(line, *more, status=status)


def scored(run, verdicts="verdicts.jsonl"):
    score = json.loads(run(f"score {FILES} --verdicts {verdicts} --json").stdout)
    assert score["warnings"] == []
    return score["metrics"]["judged_accuracy"], score["verdicts"]


@pytest.mark.parametrize("output", ["verdicts.jsonl", "verdicts.json", "verdicts.csv"])
def test_only_rejected_answers_are_judged_and_replies_without_a_verdict_are_counted(
    judge, run, server, output
):
    plays = {4: says("yes"), 5: says("Hard to say"), 6: says("yes", "length")}
    server.script = {f"Question {n}?": [play] for n, play in plays.items()}
    result = judge("--output", output)
    assert result.stderr.index("Requests to send: 6.") < result.stderr.index("Asking")
    assert "1 right, 3 wrong. No verdict: 1 unreadable, 1 unanswered." in result.stdout
    assert [len(server.asked(f"Question {n}?")) for n in range(10)] == [0] * 4 + [1] * 6
    assert scored(run, output) == (0.5, {"person": 0, "model": 4, "rules": 6})
    assert Path(output).read_text().count("model:sample-model") == 4
    assert "Requests to send: 0." in judge("--output", output).stderr
    assert len(server.requests) == 6


def test_existing_verdicts_are_not_asked_about_and_are_carried_over(judge, run, server):
    Path("people.csv").write_text("id,prediction,correct\nq4,B,true\nq5,C,true\n")
    assert run(f"judge {FILES} --verdicts people.csv --dry-run").stdout == "5\n"
    assert "overwrite" in judge("--verdicts", "people.csv", "--output", "people.csv", status=2).stderr
    assert server.requests == []
    judge("--verdicts", "people.csv")
    assert (len(server.requests), server.asked("Question 4?")) == (5, [])
    assert scored(run) == (0.5, {"person": 1, "model": 5, "rules": 4})


@pytest.mark.parametrize("output", ["verdicts.jsonl", "verdicts.json", "verdicts.csv"])
def test_the_output_scores_when_nothing_needed_asking(judge, run, server, output):
    Path("run.csv").write_bytes(prediction_bytes(10))
    judge("--output", output)
    assert (scored(run, output), server.requests) == ((1, {"person": 0, "model": 0, "rules": 10}), [])


def test_a_failed_request_is_the_only_one_that_resuming_repeats(judge, run, server):
    server.script = {"Question 7?": [fails(500)]}
    assert "without a reply: 1" in judge("--retries", 0, status=1).stderr
    assert "model was 'sample-model'" in judge("--model", "another", status=1).stderr
    judge()
    assert (len(server.requests), scored(run)[1]["model"]) == (7, 6)


def test_there_is_no_default_endpoint(judge, run, server):
    assert "--api-url" in run(f"judge {FILES} --model m --output v.json", status=2).stderr
    assert server.requests == []


@pytest.mark.slow
def test_judging_scivqa_loads_neither_bertscore_nor_django(run, server):
    Path("gold.json").write_text(json.dumps([{"instance_id": "1", "question": "Which?", "answer": "LSTM"}]))
    Path("run.csv").write_text("instance_id,answer_pred\n1,the recurrent one\n")
    program = """
import sys, sciboard.cli
sciboard.cli.main(sys.argv[1:], standalone_mode=False)
print(sorted({"torch", "transformers", "django"} & set(sys.modules)))
"""
    server.usual = says("correct")
    line = "judge scivqa --gold gold.json --predictions run.csv --output v.json"
    line += f" --model m --api-url {server.url}"
    result = subprocess.run([sys.executable, "-c", program, *line.split()], capture_output=True, text=True)
    assert result.stdout.endswith("1 right, 0 wrong. No verdict: 0 unreadable, 0 unanswered.\n[]\n"), (
        result.stderr
    )

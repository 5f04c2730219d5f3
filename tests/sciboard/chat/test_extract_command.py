import json
from pathlib import Path

import pytest

from tests.support.chat_server import says

GOLD = [
    {"pid": "1", "question": "How far?", "answer_type": "float", "precision": 1, "answer": "731.5"},
    {"pid": "2", "question": "Which?", "choices": ["red", "blue"], "answer": "blue"},
    {"pid": "3", "question": "Who?", "choices": ["Ann", "No answer"], "answer": "No answer"},
    {"pid": "4", "question": "How many?", "answer": "946"},
    {"pid": "5", "question": "When?", "answer_type": "integer", "answer": "1999"},
]


@pytest.fixture
def extract(run, server):
    Path("gold.json").write_text(json.dumps(GOLD))
    rows = [
        {"pid": str(n), "response": f'Words, "{n}"\nmore' * (n != 5), "extraction": "old"}
        for n in range(1, 6)
    ]
    Path("run.json").write_text(json.dumps(rows))
    line = f"--inputs gold.json --predictions run.json --model m --api-url {server.url} --output out.json"
    return lambda *more, name="mathvista", status=0: run(f"extract {name} {line}", *more, status=status)


def accuracy(run, file):
    return json.loads(run(f"score mathvista --gold gold.json --predictions {file} --json").stdout)["metrics"][
        "accuracy"
    ]


@pytest.mark.parametrize("output", ["out.json", "out.jsonl", "out.csv"])
def test_extractions_score_and_no_gold_is_sent(extract, run, server, output):
    server.script = {
        "How far?": [says("<think>700?</think>The extracted answer is **731.5**.")],
        "Which?": [says("B")],
        "Who?": [says("NO ANSWER")],
        "How many?": [says("946", "length")],
    }
    assert (extract("--dry-run").stdout, server.requests) == ("4\n", [])
    result = extract("--output", output)
    assert "5 predictions" in result.stdout and "2 with an extraction" in result.stdout
    assert "left blank: 1" in result.stderr
    assert accuracy(run, output) == 2 / 5
    assert '\nWords, "2"\nmore\n' in server.asked("A: red\nB: blue")[0].text
    # Without an `answer_type`, only the gold could say that the fourth is a number.
    assert not server.asked("731.5") and "number" not in server.asked("How many?")[0].text


def test_repeats_stay_repeats_and_equal_ones_are_asked_once(extract, run, server):
    texts = ["the sky's", "the sky's", "the sky's", "the rose's"]
    rows = [
        {"index": n, "pid": "2", "model_output": {"choices": [{"message": {"content": text}}]}}
        for n, text in enumerate(texts)
    ]
    Path("run.json").write_text(json.dumps(rows))
    server.script = {"sky": [says("B")], "rose": [says("A")]}
    assert "repeats" in extract("--allow-partial", "--output", "out.csv", status=1).stderr
    extract("--allow-partial")
    assert (accuracy(run, "out.json --allow-partial"), len(server.requests)) == (pytest.approx(0.75 / 5), 2)


@pytest.mark.parametrize("name", ["scivqa", "mathvista-boxed"])
def test_other_benchmarks_take_no_extractions(extract, name):
    assert "not scored on" in extract(name=name, status=2).stderr

"""A SciVQA phase that is graded without a model. The right answer to item n is the number n."""

import json

import numpy as np

from sciboard.submissions.intake import submit
from scoring.benchmarks.scivqa import SciVQA
from scoring.metrics import bertscore
from tests.support.builders import fresh, make_phase, make_team, upload_of, work

ITEMS = 40
TERSE, WORDY = "{}", "The value of the red line is {}."


def _constant_bertscore(pairs, context):
    return dict.fromkeys(bertscore.NAMES, np.full(len(pairs), 0.9))


def free_text_phase(monkeypatch, **fields):
    monkeypatch.setattr(bertscore, "bert_scores", _constant_bertscore)
    for need, value in {"lane": "quick", "prepares_gold": False, "needs_bertscore": False}.items():
        monkeypatch.setattr(SciVQA, need, value)
    question = "What is the value of the red line?"
    gold = [{"instance_id": f"q{n}", "question": question, "answer": str(n)} for n in range(ITEMS)]
    return make_phase(benchmark="scivqa", gold=json.dumps(gold).encode(), **fields)


def answers(right, wording=TERSE, wrong="99"):
    """The first `right` answers are right. In `wrong`, braces stand for the right one."""
    texts = (wording.format(n if n < right else wrong.format(n)) for n in range(ITEMS))
    rows = [{"instance_id": f"q{n}", "answer_pred": text} for n, text in enumerate(texts)]
    return upload_of(json.dumps(rows).encode())


def enter(phase, name, upload):
    run = submit(phase=fresh(phase), team=make_team(phase, name), upload=upload)
    work()
    return run

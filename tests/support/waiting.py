"""Phases whose runs wait for a stand-in of BERTScore. The right answer to item n is "line n"."""

import json

import pytest

from sciboard.competitions import preparing
from sciboard.competitions.models import Phase, Track
from sciboard.submissions.intake import submit
from scoring.metrics import bertscore
from tests.graded import stand_in_for_bertscore
from tests.support.builders import client_of, fresh, make_phase, member_of, upload_of

ITEMS = 40


@pytest.fixture
def stand_in(db, monkeypatch):
    monkeypatch.setattr(preparing, "load_model", lambda *_: None)
    monkeypatch.setattr(bertscore, "embed_gold", lambda *_: None)
    monkeypatch.setattr(bertscore, "bert_scores", stand_in_for_bertscore)


def waiting_phase(metrics=None, **fields):
    """SciVQA, or a custom track with these metrics."""
    id_field = "id" if metrics else "instance_id"
    gold = [{id_field: f"q{n}", "question": "Which line?", "answer": f"line {n}"} for n in range(ITEMS)]
    phase = make_phase(benchmark="custom" if metrics else "scivqa", gold=json.dumps(gold).encode(), **fields)
    if metrics:
        Track.objects.update(benchmark_options={"metrics": metrics})
        phase = fresh(phase)
        phase.split.signature = phase.benchmark.signature
        phase.split.save()
        Phase.objects.update(ranking_metric=phase.benchmark.primary)
    return fresh(phase)


def answers(right, wrong="none"):
    """The first `right` are right. In `wrong`, braces stand for the item's number."""
    texts = {f"q{n}": ("line {}" if n < right else wrong).format(n) for n in range(ITEMS)}
    return upload_of(json.dumps(texts).encode())


def enter(phase, team, right=30, wrong="none"):
    return submit(phase=fresh(phase), team=team, upload=answers(right, wrong))


def described(run):
    return client_of(member_of(run.team)).get(f"/api/v1/submissions/{run.pk}").json()

import json
from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from leaderboard.frozen.results import freeze
from sciboard.competitions.changes import refresh_boards
from sciboard.competitions.models import Phase
from sciboard.submissions.intake import submit
from sciboard.submissions.models import Submission
from sciboard.submissions.references import add_reported_reference, add_scored_reference
from tests.support.builders import (
    client_of,
    fresh,
    gold_bytes,
    make_organizer,
    make_phase,
    make_team,
    member_of,
    prediction_bytes,
    send,
    upload_of,
    work,
)
from tests.support.pages import listed_ids, phase_page, words_of

pytestmark = pytest.mark.django_db


def run_page(run, client=None, **query):
    return (client or Client()).get(f"/runs/{run.pk}/", query)


def scored(phase, name, right, **fields):
    run = send(phase, make_team(phase, name), right, **fields)
    work()
    return run


def test_a_run_shows_its_interval_breakdowns_and_gaps():
    phase = make_phase(gold=gold_bytes(100), public_gold=True)
    add_scored_reference(
        phase=phase, name="Guess", kind="baseline", upload=upload_of(prediction_bytes(25, 100))
    )
    add_reported_reference(
        phase=phase, name="People", kind="human", values={"accuracy": 0.9}, source="a paper", actor=None
    )
    response = run_page(scored(phase, "<b>R&D", 75, items=100))
    text = words_of(response)
    assert "<b>R&D" not in response.text
    assert "75.0 Accuracy on 100 items, 95% interval 6" in text
    assert "even 50 76.0 odd 50 74.0" in text
    assert "90.0 −15.0 – Not tested" in text
    assert "Guess baseline 25.0 +50.0 +4" in text
    assert f"Gold version 1 Signature {phase.split.signature}" in text


@pytest.mark.parametrize(
    ("feedback", "visitor", "teammate"), [("public", 200, 200), ("own", 404, 200), ("blind", 404, 404)]
)
def test_feedback_decides_who_sees_a_run(feedback, visitor, teammate):
    phase = make_phase(feedback=feedback)
    add_scored_reference(phase=phase, name="Guess", kind="baseline", upload=upload_of(prediction_bytes(2)))
    run = scored(phase, "Alpha", 7)
    own = run_page(run, client_of(member_of(run.team)))
    assert (run_page(run).status_code, own.status_code) == (visitor, teammate)
    assert ("Guess" in own.text) == ("rank 1" in own.text) == (feedback == "public")
    assert run_page(run, client_of(make_organizer(phase))).status_code == 200
    assert phase_page("compare", phase, a=run.pk, b=run.pk).status_code == visitor
    assert ("Alpha" in phase_page("compare", phase).text) == (feedback == "public")


def test_a_run_off_the_board_is_its_teams_alone():
    phase = make_phase(public_gold=True)
    best = scored(phase, "Alpha", 7)
    worse = send(phase, best.team, 3)
    work()
    assert run_page(worse).status_code == 404
    assert phase_page("explorer", phase, run=worse.pk).status_code == 404
    assert "not on the leaderboard" in words_of(run_page(worse, client_of(member_of(best.team))))


def test_a_frozen_run_stays_after_it_leaves_the_board():
    phase = make_phase()
    run = scored(phase, "Alpha", 7)
    Submission.objects.update(description="Rude words")
    Phase.objects.update(closes_at=timezone.now() - timedelta(hours=1))
    freeze(phase=fresh(phase), actor=None)
    assert "Rude words" in words_of(run_page(run))
    Submission.objects.update(hidden_reason="Rude")
    refresh_boards(phase.competition_id)
    text = words_of(run_page(run))
    assert "figures in Result 1" in text
    assert "70.0 Accuracy" in text
    assert "Rude" not in text
    assert run_page(run, result=2).status_code == 404


@pytest.mark.parametrize(
    ("items", "switched_on", "is_shown"), [(60, ["domain"], True), (58, ["domain"], False), (60, [], False)]
)
def test_hidden_gold_shows_only_large_breakdowns_that_are_switched_on(items, switched_on, is_shown):
    phase = make_phase(gold=gold_bytes(items), shown_breakdowns=switched_on)
    first, second = scored(phase, "Alpha", 40, items=items), scored(phase, "Beta", 9, items=items)
    comparison = phase_page("compare", phase, a=first.pk, b=second.pk)
    assert ("By domain" in words_of(run_page(first))) == ("By domain" in words_of(comparison)) == is_shown
    assert listed_ids(comparison) == []
    assert "Only A" not in comparison.text


def test_the_public_parts_categories_are_not_counted():
    phase = make_phase(gold=gold_bytes(200), shown_breakdowns=["domain"], public_percent=50)
    assert "Domain Accuracy even 100.0 odd 100.0" in words_of(run_page(scored(phase, "A", 200, items=200)))


def test_warnings_name_items_only_to_the_team():
    phase = make_phase()
    run = scored(phase, "Alpha", 9, wrong="no letter")
    assert "q9" in words_of(run_page(run, client_of(member_of(run.team))))
    assert "has 1 warning" in words_of(run_page(run))
    assert "q9" not in words_of(run_page(run))


@pytest.mark.parametrize("public_gold", [True, False])
def test_the_confusion_matrix_needs_the_gold(public_gold):
    labels = ["Supported", "Supported", "Supported", "Refuted"]
    gold = [{"claim_id": f"c{n}", "claim": f"Claim {n // 2}", "label": one} for n, one in enumerate(labels)]
    phase = make_phase(
        benchmark="sciclaimeval-task1", gold=json.dumps(gold).encode(), public_gold=public_gold
    )
    answers = b"claim_id,pred_label\nc0,Supported\nc1,Refuted\nc2,Refuted\nc3,Refuted\n"
    team = make_team(phase, "Alpha")
    run = submit(phase=phase, team=team, upload=upload_of(answers))
    work()
    matrix = "Answered Refuted Answered Supported Refuted 1 0 Supported 2 1"
    assert (matrix in words_of(run_page(run, client_of(member_of(team))))) == public_gold
    assert matrix in words_of(run_page(run, client_of(make_organizer(phase))))


def test_a_comparison_gives_a_verdict_and_the_disagreements():
    phase = make_phase(gold=gold_bytes(40), public_gold=True)
    weak, strong = scored(phase, "Alpha", 18, items=40), scored(phase, "Beta", 38, items=40, wrong="C")

    def compare(**query):
        return phase_page("compare", phase, **{"a": weak.pk, "b": strong.pk, **query})

    text = words_of(compare())
    assert "Beta: Submission 1 is significantly better than Alpha: Submission 1" in text
    assert "−50.0 Accuracy" in text
    assert "even 20 45.0 95.0 −50.0" in text
    assert listed_ids(compare(only="b")) == [f"q{n}" for n in range(18, 38)]
    assert listed_ids(compare(only="neither")) == listed_ids(compare(page=2)) == ["q38", "q39"]
    assert listed_ids(compare(only="a")) == []
    assert "do not differ significantly" in words_of(compare(b=weak.pk))
    assert "Choose a run." in words_of(compare(b="x"))
    assert compare(b=10**30).status_code == 404
    assert compare(b=scored(make_phase("other"), "Gamma", 1).pk).status_code == 404

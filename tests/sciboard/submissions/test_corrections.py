import io
import threading

import pytest
from django.db import connection

from sciboard.competitions.creation import add_phase, add_split, read_split
from sciboard.competitions.gold import current_gold, draft_gold
from sciboard.competitions.gold_edits import Edit, differences
from sciboard.errors import Declined
from sciboard.jobs.models import Job
from sciboard.submissions import corrections, scheduling
from sciboard.submissions.intake import submit
from sciboard.submissions.models import Evaluation
from sciboard.submissions.rescoring import rescoring_of
from sciboard.submissions.status import status_of
from scoring import Refusal
from tests.support.builders import (
    board_rows,
    client_of,
    fresh,
    gold_bytes,
    make_phase,
    make_team,
    member_of,
    prediction_bytes,
    send,
    upload_of,
    work,
    work_with_a_broken_grader,
)

pytestmark = pytest.mark.django_db


@pytest.fixture
def phase():
    """Alpha answers A to q0–q6 and B to the rest; Beta answers A to q0–q7 and C to the rest."""
    phase = make_phase()
    send(phase, make_team(phase, "Alpha"), 7)
    send(phase, make_team(phase, "Beta"), 8, wrong="C")
    work()
    return phase


def scores(phase):
    return {row["name"]: row["metrics"]["accuracy"] for row in board_rows(phase)}


def edit(phase, **edits):
    return corrections.propose_edits(split=phase.split, edits=edits, note="Checked", actor=None)


def last_two_are_b(phase):
    return edit(phase, q8=Edit(answers=["B"]), q9=Edit(answers=["B"]))


def publish(version):
    corrections.publish(version=version, actor=None)


def test_the_board_switches_at_publishing_and_old_evaluations_stay(phase):
    runs = list(phase.submissions.values_list("pk", "number", "received_at"))
    version = last_two_are_b(phase)
    with pytest.raises(Declined, match="0 of 2 runs"):
        publish(version)
    work()
    alpha = phase.submissions.get(team__name="Alpha")
    own = client_of(member_of(alpha.team)).get(f"/api/v1/submissions/{alpha.pk}").json()
    assert (scores(phase), own["metrics"]) == ({"Beta": 0.8, "Alpha": 0.7}, {"accuracy": 0.7})
    publish(version)
    assert scores(phase) == {"Alpha": 0.9, "Beta": 0.8}
    assert list(phase.submissions.values_list("pk", "number", "received_at")) == runs
    assert Evaluation.objects.scored().count() == 4


def test_edits_gather_in_one_correction_and_can_be_taken_back(phase):
    stale = edit(phase, q9=Edit(also_accept=["B"]))
    edit(phase, q8=Edit(drop=True), q7=Edit(drop=True))
    version = edit(phase, q7=Edit(restore=True), q0=Edit(fields={"question": "Better?"}))
    split = fresh(phase.split)
    changes = differences(current_gold(split), draft_gold(split))
    assert [(one.item_id, one.kind) for one in changes] == [
        ("q0", "changed"),
        ("q8", "dropped"),
        ("q9", "changed"),
    ]
    assert (version.number, version.note) == (2, "Checked")
    work()
    with pytest.raises(Declined, match="has changed since"):
        publish(stale)
    publish(version)
    assert scores(phase) == {"Alpha": 8 / 9, "Beta": 8 / 9}


def test_a_discarded_correction_leaves_no_trace(phase):
    corrections.discard(version=last_two_are_b(phase), actor=None)
    edit(phase, q0=Edit(drop=True))
    assert edit(phase, q0=Edit(restore=True)) is None
    assert (phase.split.gold_versions.count(), Evaluation.objects.count()) == (1, 2)


@pytest.mark.parametrize(
    ("edits", "words"),
    [
        ({"nowhere": Edit(drop=True)}, "no item 'nowhere'"),
        ({"q0": Edit(answers=[" "])}, "needs an answer"),
        ({"q0": Edit(answers=["Z"])}, "A to D"),
        ({"q0": Edit(answers=["A"])}, "changes nothing"),
        ({"q0": Edit(fields={"answer": "B"})}, "cannot be edited as fields"),
        ({f"q{n}": Edit(drop=True) for n in range(10)}, "every item"),
    ],
)
def test_a_bad_edit_keeps_the_pending_correction(phase, edits, words):
    version = last_two_are_b(phase)
    with pytest.raises((Declined, Refusal), match=words):
        edit(phase, **edits)
    assert fresh(phase.split).pending_gold == version


def test_a_file_of_ids_and_answers_keeps_the_questions_and_a_foreign_one_is_refused(phase):
    def propose(content):
        gold = read_split(phase.benchmark, io.BytesIO(content))
        corrections.propose_gold(split=phase.split, gold=gold, actor=None)

    with pytest.raises(Declined, match="shares no id"):
        propose(b"id,answer\nother,A\n")
    propose(prediction_bytes(9).replace(b"prediction", b"answer"))
    split = fresh(phase.split)
    [change] = differences(current_gold(split), draft_gold(split))
    assert (change.item_id, change.after.answers, change.after.fields["question"]) == (
        "q9",
        ("B",),
        "Question 9?",
    )


def test_failed_rescoring_holds_back_publishing_until_it_is_retried(phase):
    version = last_two_are_b(phase)
    work_with_a_broken_grader(phase)
    with pytest.raises(Declined, match="could not be rescored"):
        publish(version)
    assert {(status_of(run), run.charge) for run in phase.submissions.all()} == {("scored", "quota")}
    for evaluation in rescoring_of(fresh(phase.split)).failed:
        scheduling.retry(evaluation)
    work()
    publish(version)
    assert scores(phase) == {"Alpha": 0.9, "Beta": 0.8}


def test_uploads_that_straddle_publishing_are_scored_on_the_new_gold(phase):
    before = fresh(phase)
    assert before.split.gold
    version = last_two_are_b(phase)
    work()
    queued = send(phase, make_team(phase, "Queued"), 1)
    publish(version)
    submit(phase=before, team=make_team(phase, "Checked"), upload=upload_of(prediction_bytes(2)))
    assert Job.objects.in_line("quick").first().evaluation == queued.evaluations.get(gold=version)
    work()
    assert scores(phase) == {"Alpha": 0.9, "Beta": 0.8, "Checked": 0.4, "Queued": 0.3}


def test_undoing_first_scores_later_runs_on_all_that_their_files_answer(phase):
    first = phase.split.gold
    version = edit(phase, q0=Edit(drop=True))
    work()
    publish(version)
    send(phase, make_team(phase, "Gamma"), 4)
    work()
    assert scores(phase)["Gamma"] == 3 / 9
    corrections.propose_return(version=first, actor=None)
    with pytest.raises(Declined, match="2 of 3 runs"):
        publish(first)
    corrections.discard(version=first, actor=None)
    corrections.propose_return(version=first, actor=None)
    work()
    publish(first)
    assert scores(phase) == {"Beta": 0.8, "Alpha": 0.7, "Gamma": 0.4}


def test_a_failed_run_stays_failed_and_is_retried_on_the_published_gold(phase):
    run = send(phase, make_team(phase, "Gamma"), 4)
    work_with_a_broken_grader(phase)
    version = last_two_are_b(phase)
    work()
    publish(version)
    corrections.propose_return(version=phase.split.gold, actor=None)
    assert status_of(fresh(run)) == "failed"
    scheduling.retry(run.evaluations.get())
    work()
    assert scores(phase)["Gamma"] == 0.6


def test_a_correction_cannot_bring_the_items_of_a_blind_phase_to_a_live_one(phase):
    secret = b'{"id": "s", "question": "Secret?", "options": ["w", "x", "y", "z"], "answer": "C"}'
    gold = read_split(phase.benchmark, io.BytesIO(secret))
    hidden = add_split(track=phase.split.track, name="hidden", gold=gold, actor=None)
    add_phase(split=hidden, slug="blind", feedback="blind", actor=None)
    gold = read_split(phase.benchmark, io.BytesIO(gold_bytes() + b"\n" + secret))
    version = corrections.propose_gold(split=phase.split, gold=gold, actor=None)
    work()
    with pytest.raises(Declined, match="would expose what “blind” hides"):
        publish(version)
    assert scores(phase) == {"Beta": 0.8, "Alpha": 0.7}


def test_a_correction_waits_for_a_new_grader(phase, monkeypatch):
    version = last_two_are_b(phase)
    work()
    monkeypatch.setattr(type(phase.benchmark), "version", 99)
    with pytest.raises(Declined, match="new version of the grader"):
        publish(version)


@pytest.mark.django_db(transaction=True)
def test_no_upload_is_lost_while_a_correction_is_published(phase, monkeypatch):
    monkeypatch.setattr("sciboard.jobs.queueing.announce", lambda *_: None)
    version = last_two_are_b(phase)
    work()
    teams = [make_team(phase, f"Team {n}") for n in range(6)]
    start = threading.Barrier(len(teams) + 1)

    def upload(team):
        start.wait()
        send(phase, team, 5)
        connection.close()

    threads = [threading.Thread(target=upload, args=[team]) for team in teams]
    for thread in threads:
        thread.start()
    start.wait()
    publish(version)
    for thread in threads:
        thread.join()
    work()
    assert scores(phase) == {"Alpha": 0.9, "Beta": 0.8} | {team.name: 0.7 for team in teams}


def test_rewording_one_claim_of_a_pair_is_warned_of():
    gold = b"claim_id,claim,label\na,It rises,Supported\nb,It rises,Refuted\n"
    split, reworded = (
        make_phase(benchmark="sciclaimeval-task1", gold=gold).split,
        Edit(fields={"claim": "Up"}),
    )
    [warning] = corrections.propose_edits(split=split, edits={"a": reworded}, actor=None).warnings
    assert "no longer do (ids a, b)" in warning
    assert corrections.propose_edits(split=split, edits={"b": reworded}, actor=None).warnings == []

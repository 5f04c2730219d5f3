"""A correction on more runs than one batch holds. The batch is made small here."""

import pytest
from django.core.files.storage import default_storage

from sciboard.competitions.gold import load_gold
from sciboard.competitions.gold_edits import Edit
from sciboard.competitions.models import GoldVersion
from sciboard.errors import Declined
from sciboard.jobs.models import Job
from sciboard.jobs.runner import Runner
from sciboard.submissions import corrections, discarding, scheduling
from sciboard.submissions.models import Evaluation
from tests.support.builders import board_rows, fresh, make_phase, make_team, send, work
from tests.support.panel import Panel

pytestmark = pytest.mark.django_db


@pytest.fixture
def phase(monkeypatch):
    """Alpha's best run has 8 right and the rest wrong as C. Its run with 7 right has the rest as B."""
    for module in (scheduling, discarding):
        monkeypatch.setattr(module, "BATCH", 2)
        monkeypatch.setattr(module, "PAUSE_BETWEEN_BATCHES", 0)
    phase = make_phase()
    alpha, beta = make_team(phase, "Alpha"), make_team(phase, "Beta")
    for team, right, wrong in [
        (alpha, 7, "B"),
        (beta, 1, "C"),
        (alpha, 8, "C"),
        (beta, 2, "C"),
        (beta, 3, "C"),
    ]:
        send(phase, team, right, wrong=wrong)
    work()
    return fresh(phase)


def correct(phase, *item_ids):
    edits = {item_id: Edit(answers=["B"]) for item_id in item_ids}
    return corrections.propose_edits(split=fresh(phase.split), edits=edits, actor=None)


def test_the_counted_runs_give_a_first_preview_and_publishing_waits_for_all(phase, monkeypatch):
    graded, grade = [], type(phase.benchmark).grade
    monkeypatch.setattr(
        type(phase.benchmark),
        "grade",
        lambda own, gold, *rest: graded.append(gold.ids) or grade(own, gold, *rest),
    )
    version, panel = correct(phase, "q8", "q9"), Panel.of(phase)
    # So far the new answers have been graded against themselves.
    graded.clear()
    assert not version.evaluations.exists()
    work("general")
    assert version.evaluations.count() == 5
    Runner("quick").run_next()
    assert "would move" not in panel.get("organize_gold", phase.split_id)
    Runner("quick").run_next()
    assert "every run that counts is rescored" in panel.get("organize_gold", phase.split_id)
    with pytest.raises(Declined, match="2 of 5"):
        corrections.publish(version=version, actor=None)
    work()
    corrections.publish(version=version, actor=None)
    assert [(row["name"], row["metrics"]["accuracy"]) for row in board_rows(phase)] == [
        ("Alpha", 0.9),
        ("Beta", 0.3),
    ]
    assert graded == [("q8", "q9")] * 5


def test_a_further_edit_replaces_the_correction_and_leaves_nothing_of_it(
    phase, django_capture_on_commit_callbacks, monkeypatch
):
    monkeypatch.setattr("sciboard.jobs.queueing.announce", lambda *_: None)
    first = correct(phase, "q8")
    work()
    second = correct(phase, "q9")
    assert (first.number, second.number, phase.split.gold_versions.count()) == (2, 2, 2)
    with django_capture_on_commit_callbacks(execute=True):
        work()
    assert list(GoldVersion._base_manager.all()) == [phase.split.gold, second]
    assert Evaluation.objects.count() == Job.objects.filter(kind="score_run").count() == 10
    assert not default_storage.exists(first.items_file)


def test_an_edit_that_came_while_another_was_being_stored_is_kept(monkeypatch):
    split, store = make_phase("other").split, corrections.stored_gold

    def overtaken(*arguments, **keywords):
        monkeypatch.setattr(corrections, "stored_gold", store)
        corrections.propose_edits(split=split, edits={"q1": Edit(drop=True)}, actor=None)
        return store(*arguments, **keywords)

    monkeypatch.setattr(corrections, "stored_gold", overtaken)
    version = corrections.propose_edits(split=split, edits={"q0": Edit(drop=True)}, actor=None)
    assert fresh(split).pending_gold == version
    assert set(load_gold(split.gold).ids) - set(load_gold(version).ids) == {"q0", "q1"}

import json

import numpy as np
import pytest
from django.core.files.storage import default_storage
from django.test import Client
from django.urls import reverse

from sciboard.competitions.gold_edits import Edit
from sciboard.competitions.models import Part
from sciboard.competitions.parts import current_positions_in
from sciboard.competitions.phases import update_phase
from sciboard.competitions.split_files import inputs_download, template_download
from sciboard.competitions.splits import stored_files
from sciboard.errors import Declined
from sciboard.jobs.models import Job
from sciboard.operations.doctor.contents import check_checksums
from sciboard.submissions import corrections
from sciboard.submissions.intake import submit
from sciboard.submissions.models import RespondentScore
from sciboard.submissions.references import add_scored_reference
from scoring.benchmarks import scivqa
from scoring.benchmarks.verisciqa import VeriSciQA
from tests.support.builders import (
    api_url,
    board_rows,
    client_of,
    fresh,
    make_organizer,
    make_phase,
    make_team,
    mathvista_phase,
    member_of,
    prediction_bytes,
    ranks,
    send,
    send_mathvista,
    upload_of,
    work,
)
from tests.support.pages import phase_page, words_of
from tests.support.review import Queue
from tests.support.verdicts import contest, judge, judged_contest, propose_pool, publish_pending, publish_pool

pytestmark = pytest.mark.django_db


def judged(phase):
    return {row["name"]: row["metrics"].get("judged_accuracy") for row in board_rows(phase)}


def board(phase, **query):
    return Client().get(api_url(phase, "leaderboard"), query).json()


def has_metric(phase):
    return "judged_accuracy" in [metric.name for metric in fresh(phase).benchmark.metrics]


def edit(phase, **edits):
    return corrections.propose_edits(split=phase.split, edits=edits, actor=None)


def go_back(phase, number):
    corrections.propose_return(version=phase.split.gold_versions.get(number=number), actor=None)


def test_a_board_gains_the_column_at_publishing_and_loses_it_on_undo():
    phase = contest()
    before = board(phase)
    judge(phase, "B", "q8", "q9")
    version = propose_pool(phase)
    work()
    assert board(phase) == before
    assert not has_metric(phase)

    publish_pending(phase)
    after = board(phase, sort="judged_accuracy")
    assert has_metric(phase)
    assert after["columns"] == ["accuracy", "judged_accuracy"]
    assert after["signature"] == f"{before['signature']}|verdicts:v{version.number}"
    assert [(row["name"], row["rank"], row["metrics"]) for row in after["rows"]] == [
        ("Alpha", 2, {"accuracy": 0.7, "judged_accuracy": 0.9}),
        ("Beta", 1, {"accuracy": 0.8, "judged_accuracy": 0.8}),
    ]
    assert after["signature"] in words_of(phase_page("board", phase))

    go_back(phase, 1)
    publish_pending(phase)
    assert board(phase) == before
    assert not has_metric(phase)


def test_a_new_upload_is_scored_with_the_boards_version_and_not_the_pool():
    phase = judged_contest()
    judge(phase, "B", "q0", "q1")
    send(phase, make_team(phase, "Gamma"), 0)
    work()
    assert judged(phase) == {"Alpha": 0.9, "Beta": 0.8, "Gamma": 0.2}
    assert judged(publish_pool(phase))["Gamma"] == 0.4


def test_other_verdicts_grade_nothing_again_and_leave_downloads_and_preparation_alone(monkeypatch):
    monkeypatch.setattr(VeriSciQA, "prepares_gold", True, raising=False)
    phase = contest()

    def derived():
        split = fresh(phase.split)
        downloads = [one(split).identity for one in (template_download, inputs_download)]
        return downloads, split.gold.prepared_for, Job.objects.filter(kind="prepare_gold").count()

    before = derived()
    monkeypatch.setattr(VeriSciQA, "grade", lambda *_: 1 / 0)
    monkeypatch.setattr("sciboard.submissions.evaluating.regrade", lambda *_, **__: 1 / 0)
    judge(phase, "B", "q8")
    assert judged(publish_pool(phase)) == {"Alpha": 0.8, "Beta": 0.8}
    assert derived() == before


def test_other_verdicts_leave_the_review_queue_as_it_is():
    phase = contest()
    queue = Queue(phase)
    queue.decide(queue.flag("q0", "wrong", answers=["D"]))
    queue.preview()
    queue.publish()
    queue.decide(queue.flag("q1", "also wrong", answers=["D"]))
    queue.flag("q2", "doubted", answers=["D"])
    judge(phase, "B", "q8")
    propose_pool(phase)
    assert queue.statuses() == ["gold", "accepted", "open"]
    queue.publish()
    assert queue.statuses() == ["gold", "accepted", "open"]
    assert [state.is_published for state in queue.states()] == [True, False, False]


def test_a_correction_voids_the_changed_items_verdicts_and_undoing_it_brings_them_back():
    phase = judged_contest()
    signature = board(phase)["signature"]
    edit(phase, q8=Edit(answers=["D"]))
    publish_pending(phase)
    assert judged(phase) == {"Alpha": 0.8, "Beta": 0.8}
    assert board(phase)["signature"] != signature
    with pytest.raises(Declined, match="changes nothing"):
        propose_pool(phase)
    go_back(phase, 2)
    publish_pending(phase)
    assert (judged(phase)["Alpha"], board(phase)["signature"]) == (0.9, signature)


def test_edits_and_verdicts_share_a_pending_version_and_its_files(django_capture_on_commit_callbacks):
    phase = contest()
    judge(phase, "B", "q8", "q9")
    with django_capture_on_commit_callbacks(execute=True):
        edited = edit(phase, q8=Edit(answers=["D"]))
        both = propose_pool(phase)
    assert default_storage.exists(both.items_file)
    with django_capture_on_commit_callbacks(execute=True):
        verdicts_alone = edit(phase, q8=Edit(restore=True))
    assert not default_storage.exists(edited.items_file)
    assert default_storage.exists(verdicts_alone.verdicts_file)
    assert (verdicts_alone.number, verdicts_alone.items_file) == (2, phase.split.gold.items_file)
    publish_pending(phase)
    assert judged(phase)["Alpha"] == 0.9
    assert sorted(stored_files(phase.split)) == [verdicts_alone.items_file, verdicts_alone.verdicts_file]


def test_discarding_deletes_only_the_new_verdicts(django_capture_on_commit_callbacks):
    phase = judged_contest()
    judge(phase, "C", "q8")
    version = propose_pool(phase)
    with django_capture_on_commit_callbacks(execute=True):
        corrections.discard(version=version, actor=None)
    assert not default_storage.exists(version.verdicts_file)
    assert all(map(default_storage.exists, stored_files(phase.split)))
    assert judged(phase) == {"Alpha": 0.9, "Beta": 0.8}


def test_a_pool_that_is_as_published_again_takes_the_pending_version_back():
    phase = judged_contest()
    judge(phase, "B", "q8", right=False)
    propose_pool(phase)
    judge(phase, "B", "q8")
    assert propose_pool(phase) is None
    assert fresh(phase.split).pending_gold is None


def test_a_phase_ranks_by_judged_accuracy_only_once_it_is_published():
    phase = contest()
    judge(phase, "B", "q8", "q9")
    propose_pool(phase)
    with pytest.raises(Declined, match="no metric 'judged_accuracy'"):
        update_phase(phase=phase, actor=None, ranking_metric="judged_accuracy")
    publish_pending(phase)
    update_phase(phase=phase, actor=None, ranking_metric="judged_accuracy")
    assert ranks(phase) == [("Alpha", 1), ("Beta", 2)]
    low, high = board_rows(phase)[0]["interval"]
    assert low < 0.9 < high


@pytest.mark.parametrize("how", ["undo", "empty pool", "all void"])
def test_no_version_without_verdicts_is_published_while_a_phase_ranks_by_them(how):
    phase = judged_contest()
    update_phase(phase=phase, actor=None, ranking_metric="judged_accuracy")
    if how == "undo":
        go_back(phase, 1)
    elif how == "empty pool":
        phase.split.verdicts.all().delete()
        propose_pool(phase)
    else:
        edit(phase, q8=Edit(drop=True), q9=Edit(fields={"question": "Another?"}))
    with pytest.raises(Declined, match=r"ranks by judged accuracy, and version \d has no verdicts"):
        publish_pending(phase)
    assert ranks(phase) == [("Alpha", 1), ("Beta", 2)]
    update_phase(phase=phase, actor=None, ranking_metric="accuracy")
    publish_pending(phase)
    assert not has_metric(phase)


@pytest.fixture
def bertscore_runs(monkeypatch):
    """SciVQA without its model: BERTScore is 0, and the runs that ask for it are noted."""
    runs, real = [], scivqa.score_items

    def score_items(score, gold, predictions, context):
        if score is not scivqa.bertscore.bert_scores:
            return real(score, gold, predictions, context)
        runs.append(predictions)
        return {f"bertS.{name}": np.zeros(len(gold.items)) for name in ("precision", "recall", "f1")}

    monkeypatch.setattr(scivqa, "score_items", score_items)
    for name, value in {"lane": "quick", "needs_bertscore": False, "prepares_gold": False}.items():
        monkeypatch.setattr(scivqa.SciVQA, name, value)
    return runs


def test_scivqa_ranks_by_either_accuracy_and_computes_bertscore_once(bertscore_runs):
    phase = make_phase(
        benchmark="scivqa", gold=b"instance_id,question,answer\na,How many?,20\nb,Is it?,Yes\n"
    )
    for name, answers in {"Terse": ["20", "No"], "Wordy": ["It is twenty.", "Yes, it is."]}.items():
        content = json.dumps(dict(zip("ab", answers, strict=True))).encode()
        submit(phase=phase, team=make_team(phase, name), upload=upload_of(content))
    work()
    assert ranks(phase) == [("Terse", 1), ("Wordy", 2)]
    assert board(phase, sort="answer_accuracy")["rows"][0]["name"] == "Wordy"
    update_phase(phase=phase, actor=None, ranking_metric="answer_accuracy")
    assert ranks(phase) == [("Wordy", 1), ("Terse", 2)]

    judge(phase, "It is twenty.", "a", right=False)
    judge(phase, "No", "b")
    assert judged(publish_pool(phase)) == {"Wordy": 0.5, "Terse": 1}
    update_phase(phase=phase, actor=None, ranking_metric="judged_accuracy")
    assert ranks(phase) == [("Terse", 1), ("Wordy", 2)]
    assert board(phase)["columns"][-3:] == ["avg_f1", "answer_accuracy", "judged_accuracy"]
    assert len(bertscore_runs) == 2


def test_a_benchmark_with_its_own_columns_gains_it_also_in_slices():
    phase = mathvista_phase(public_gold=True)
    send_mathvista(phase, make_team(phase, "Alpha"), 6)
    judge(phase, "2", "9")
    publish_pool(phase)
    assert board(phase)["columns"] == ["accuracy", "GPS", "judged_accuracy"]
    [row] = board(phase, slice="task:geometry problem solving")["rows"]
    assert row["metrics"] == {"accuracy": 0.6, "judged_accuracy": 0.7}


def test_each_person_of_a_human_row_is_judged_on_their_own_answers():
    phase = contest()
    row = add_scored_reference(
        phase=phase, name="People", kind="human", upload=upload_of(prediction_bytes(8))
    )
    row.respondents.create(name="As the row", answers={"q0": "A", "q8": "B"})
    row.respondents.create(name="Otherwise", answers={"q8": "C", "q9": "B"})
    judge(phase, "B", "q8", "q9")
    scores = RespondentScore.objects.filter(evaluation__gold=publish_pool(phase).split.gold)
    assert dict(scores.values_list("respondent__name", "metrics")) == {
        "As the row": {"accuracy": 0.5, "judged_accuracy": 1},
        "Otherwise": {"accuracy": 0, "judged_accuracy": 0.5},
    }


@pytest.mark.parametrize("public_gold", [False, True])
def test_the_sources_are_counted_for_those_who_may_see_the_gold(public_gold):
    phase = judged_contest(public_gold=public_gold)
    run = phase.submissions.get(team__name="Alpha")
    for user, may_see in [(make_organizer(phase), True), (member_of(run.team), public_gold)]:
        client = client_of(user)
        counts = client.get(f"/api/v1/submissions/{run.pk}").json()["verdicts"]
        assert counts == ({"person": 1, "model": 1, "rules": 8} if may_see else None)
        page = words_of(client.get(reverse("run", args=[run.pk])))
        assert ("1 by people, 1 by a model, 8 by the rules" in page) == may_see
        assert phase.split.shown_signature in page
        assert phase.split.shown_signature in words_of(client.get(run.get_absolute_url()))


def test_the_counts_leave_out_the_private_part():
    phase = contest(public_percent=40)
    private = [f"q{at}" for at in current_positions_in(Part.PRIVATE, phase)]
    judge(phase, "A", *private, right=False)
    publish_pool(phase)
    run = phase.submissions.get(team__name="Beta")
    shown = client_of(make_organizer(phase)).get(f"/api/v1/submissions/{run.pk}").json()
    assert shown["verdicts"] == {"person": 0, "model": 0, "rules": 4}
    assert shown["metrics"]["judged_accuracy"] == shown["metrics"]["accuracy"]


def test_the_doctor_names_lost_verdicts():
    default_storage.delete(judged_contest().split.gold.verdicts_file)
    assert "the verdicts of test, version 2" in str(check_checksums())

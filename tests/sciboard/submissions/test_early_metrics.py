from dataclasses import replace

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from sciboard.competitions.gold import current_gold
from sciboard.competitions.models import Phase
from sciboard.errors import QuotaUsed
from sciboard.jobs.models import Job, Lane, Worker
from sciboard.mail.jobs import deliver
from sciboard.notifications.failures import tell_failed_jobs
from sciboard.organizing.activity import failures, recent_jobs
from sciboard.organizing.moderation import retry_within_quota
from sciboard.submissions import early_scoring
from sciboard.submissions.corrections import propose_gold
from sciboard.submissions.references import add_scored_reference
from sciboard.submissions.runs import withdraw
from scoring import Gold
from scoring.benchmarks.scivqa import SciVQA
from scoring.metrics import bertscore
from tests.support.builders import (
    api_url,
    board_rows,
    client_of,
    fresh,
    make_organizer,
    make_team,
    member_of,
    upload_of,
    work,
)
from tests.support.pages import words_of
from tests.support.verdicts import judge, publish_pending, publish_pool
from tests.support.waiting import described, enter, stand_in, waiting_phase  # noqa: F401

pytestmark = pytest.mark.usefixtures("stand_in")
ROUGE = [f"{name}.{part}" for name in ("rouge1", "rougeL") for part in ("f1", "precision", "recall")]


def early_and_final(run):
    work(Lane.QUICK)
    early = described(run)["early_metrics"]
    work(Lane.MODEL)
    assert described(run)["early_metrics"] is None
    return early, described(run)["metrics"]


def fail_scoring(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(bertscore, "bert_scores", lambda *_: 1 / 0)
        work(Lane.MODEL)


def test_they_show_while_no_model_is_at_hand_and_rank_nothing():
    phase = waiting_phase()
    run = enter(phase, team := make_team(phase, "Alpha"), right=30)
    assert described(run)["early_metrics"] is None
    work(Lane.QUICK)
    shown, client = described(run), client_of(member_of(team))
    assert shown["early_metrics"] == dict.fromkeys([*ROUGE, "answer_accuracy"], 0.75)
    assert (shown["status"], shown["metrics"], board_rows(phase)) == ("queued", None, [])
    assert client.get(api_url(phase, "submissions")).json()["rows"] == [shown]
    pages = [run.get_absolute_url(), reverse("team", args=["task"])]
    for page in map(client.get, pages):
        assert "ROUGE-L F1 0.7500" in words_of(page)
        assert "hx-trigger" in page.text
    work(Lane.MODEL)
    assert not any(
        "Early metrics" in page.text or "hx-trigger" in page.text for page in map(client.get, pages)
    )


@pytest.mark.parametrize(
    ("metrics", "mean", "expected"),
    [
        (None, "mean(rouge1.f1,rougeL.recall)", [*ROUGE, "answer_accuracy", "mean(rouge1.f1,rougeL.recall)"]),
        (None, "mean(bertS.f1,rouge1.f1)", [*ROUGE, "answer_accuracy"]),
        ("bertscore,bleu,exact_match,mcc", None, ["bleu", "exact_match", "mcc"]),
        ("bertscore", None, []),
    ],
)
def test_they_equal_the_final_values_with_verdicts_on_the_public_part(metrics, mean, expected):
    phase = waiting_phase(metrics, public_percent=50, **({"ranking_metric": mean} if mean else {}))
    judge(phase, "It is line 39.", "q39", right=False)
    # Wrong as an exact match, and right by the rules that stand in for a verdict.
    run = enter(publish_pool(phase), make_team(phase, "Alpha"), right=13, wrong="It is line {}.")
    early, final = early_and_final(run)
    assert early == {name: final[name] for name in [*expected, "judged_accuracy"]}


def test_a_track_with_only_bertscore_has_none_and_keeps_its_refund():
    phase = waiting_phase("bertscore")
    run = enter(phase, team := make_team(phase, "Alpha"))
    work(Lane.QUICK)
    assert described(run)["early_metrics"] is None
    withdraw(submission=run, actor=member_of(team))
    assert fresh(run).charge == "free"


def test_a_sample_is_scored_on_its_own_items():
    phase, file = waiting_phase(), upload_of(b'{"q1": "line 1", "q2": "none"}')
    run = add_scored_reference(phase=phase, name="Ada", kind="human", upload=file, is_sample=True).submission
    work(Lane.QUICK)
    page = words_of(client_of(make_organizer(phase)).get(run.get_absolute_url()))
    assert "on 2 items" in page
    assert "ROUGE-1 F1 0.5000" in page


def test_they_follow_a_correction_once_it_is_published():
    phase = waiting_phase()
    run = enter(phase, make_team(phase, "Alpha"), right=30)
    first, *rest = current_gold(phase.split).items
    propose_gold(split=phase.split, gold=Gold((replace(first, answers=("other",)), *rest)), actor=None)
    work(Lane.QUICK)
    assert described(run)["early_metrics"]["rouge1.f1"] == 30 / 40
    publish_pending(phase)
    early, final = early_and_final(run)
    assert early["rouge1.f1"] == final["rouge1.f1"] == 29 / 40


def test_their_failure_harms_nothing_and_is_told_to_nobody(monkeypatch):
    monkeypatch.setattr(SciVQA, "without_model", lambda _: 1 / 0)
    phase = waiting_phase()
    make_organizer(phase)
    run = enter(phase, make_team(phase, "Alpha"))
    early, final = early_and_final(run)
    assert Job.objects.get(kind="score_early").state == "failed"
    assert (early, final["rouge1.f1"], fresh(run).charge) == (None, 0.75, "quota")
    tell_failed_jobs()
    assert [*failures(phase.competition), *recent_jobs(phase.competition)] == []
    assert not Job.objects.filter(kind=deliver.name).exists()


@pytest.mark.parametrize("ending", ["withdrawn", "failed"])
@pytest.mark.parametrize(
    ("feedback", "are_computed", "charge"),
    [("public", True, "quota"), ("own", True, "quota"), ("blind", True, "free"), ("public", False, "free")],
)
def test_a_run_whose_team_could_see_them_keeps_its_charge(
    ending, feedback, are_computed, charge, monkeypatch
):
    phase = waiting_phase(feedback=feedback, total_quota=1)
    run = enter(phase, team := make_team(phase, "Alpha"))
    if are_computed:
        work(Lane.QUICK)
    if ending == "withdrawn":
        withdraw(submission=run, actor=member_of(team))
    else:
        fail_scoring(monkeypatch)
        assert ("It costs no quota" in described(run)["error"]) == (charge == "free")
    work(Lane.QUICK)
    assert (described(run)["status"], described(run)["early_metrics"]) == (ending, None)
    assert fresh(run).charge == charge
    if charge == "quota":
        with pytest.raises(QuotaUsed):
            enter(phase, team, right=5)


def test_a_reveal_ends_the_refund_of_a_blind_run(monkeypatch):
    phase = waiting_phase(feedback="blind")
    run = enter(phase, make_team(phase, "Alpha"))
    work(Lane.QUICK)
    Phase.objects.update(reveal_at=timezone.now())
    fail_scoring(monkeypatch)
    assert fresh(run).charge == "quota"


def test_a_run_that_is_refunded_while_they_are_computed_gets_none(monkeypatch):
    phase = waiting_phase()
    run, compute = enter(phase, make_team(phase, "Alpha")), early_scoring._early_scores
    monkeypatch.setattr(
        early_scoring, "_early_scores", lambda *all: fail_scoring(monkeypatch) or compute(*all)
    )
    work(Lane.QUICK)
    assert (fresh(run).charge, run.evaluations.get().early_scores) == ("free", None)


def test_retry_all_takes_a_failed_run_that_kept_its_charge(monkeypatch):
    phase = waiting_phase(total_quota=2)
    run = enter(phase, team := make_team(phase, "Alpha"))
    work(Lane.QUICK)
    fail_scoring(monkeypatch)
    enter(phase, team, right=5)
    assert retry_within_quota(evaluations=failures(phase.competition), actor=None) == 1
    work(Lane.MODEL)
    assert described(run)["status"] == "scored"


def test_a_list_makes_no_more_queries_for_more_waiting_runs():
    phase = waiting_phase()
    client = client_of(member_of(team := make_team(phase, "Alpha")))
    enter(phase, team, right=1)
    work(Lane.MODEL)
    Worker.objects.create(name="one", lane=Lane.MODEL, seen_at=timezone.now())

    def queries(*rights):
        for right in rights:
            enter(phase, team, right)
        work(Lane.QUICK)
        with CaptureQueriesContext(connection) as made:
            rows = client.get(api_url(phase, "submissions")).json()["rows"]
            client.get(reverse("upload", args=["task", "test"]))
        assert all(row["early_metrics"] and row["seconds_left"] for row in rows[:-1])
        return len(made)

    queries(2)
    assert queries(3) == queries(4, 5, 6)

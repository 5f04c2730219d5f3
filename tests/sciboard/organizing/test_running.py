import re
from datetime import UTC, datetime, timedelta

import pytest
from django.utils import timezone

from sciboard.errors import Declined
from sciboard.jobs.models import Job, Worker
from sciboard.submissions.models import Evaluation, Submission
from sciboard.submissions.scheduling import reconcile
from sciboard.teams.models import Team
from tests.support.builders import (
    board_rows,
    fresh,
    make_phase,
    make_team,
    member_of,
    prediction_bytes,
    ranks,
    send,
    work,
    work_with_a_broken_grader,
)
from tests.support.panel import Panel

pytestmark = pytest.mark.django_db


def test_disqualifying_and_hiding_move_the_board_and_are_logged():
    phase = make_phase()
    panel, first, second = Panel.of(phase), make_team(phase, "A"), make_team(phase, "B")
    send(phase, first, 2), send(phase, second, 5)
    best = send(phase, first, 9)
    work()
    panel.post("organize_hide_run", best.pk, reason="Trained on test")
    assert ranks(phase) == [("B", 1), ("A", 2)]
    panel.post("organize_disqualify", second.pk, reason="Two <accounts>")
    assert ranks(phase) == [("A", 1)]
    panel.post("organize_activate", second.pk)
    panel.post("organize_show_run", best.pk)
    assert ranks(phase) == [("A", 1), ("B", 2)]
    log = panel.get("organize_log")
    for logged in ("Trained on test", "Two &lt;accounts&gt;", "disqualified", "Showed run 2 of A"):
        assert logged in log
    assert phase.competition.audit_log.filter(actor=panel.user).count() == 4
    listed = panel.get("organize_runs", team=second.pk)
    assert ("50.0" in listed, "90.0" in listed) == (True, False)


def test_a_waiting_team_is_approved():
    phase = make_phase()
    panel, team = Panel.of(phase), make_team(phase, "A")
    Team.objects.update(status="pending")
    assert "1 awaiting" in panel.get("organize")
    assert "Approve" in panel.get("organize_teams")
    panel.post("organize_activate", team.pk)
    assert fresh(team).status == "active"


def test_a_grant_lifts_quota_and_deadline_and_an_upload_needs_neither():
    phase = make_phase(total_quota=0, closes_at=timezone.now() - timedelta(days=1), time_zone="Asia/Tokyo")
    panel, team = Panel.of(phase), make_team(phase, "A")
    panel.post("organize_upload", team.pk, "test", file=prediction_bytes(3))
    assert (team.submissions.get().charge, team.submissions.get().uploaded_by) == ("free", panel.user)
    panel.post("organize_grant", team.pk, "test", extra_submissions=1, closes_at="2099-01-01T09:00")
    assert team.grants.get().closes_at == datetime(2099, 1, 1, tzinfo=UTC)
    assert send(phase, team, 4).charge == "extra"
    with pytest.raises(Declined, match="used all"):
        send(phase, team, 5)


def test_the_dashboard_shows_activity_workers_and_failures():
    phase = make_phase()
    panel, team = Panel.of(phase), make_team(phase, "A")
    for right, day in enumerate((3, 3, 5)):
        send(phase, team, right, received_at=datetime(2025, 5, day, tzinfo=UTC))
    failed = Evaluation.objects.first()
    Job.objects.filter(evaluation=failed).update(state="failed", cause="MemoryError")
    page = panel.get("organize")
    for shown in ("3 May 2025: 2", "5 May 2025: 1", "2 waiting", "No worker is alive", "MemoryError"):
        assert shown in page
    Worker.objects.create(name="one", lane="quick", seen_at=timezone.now())
    page = panel.post("organize_retry", failed.pk)
    assert ("3 waiting" in page, "1 worker alive" in page, "MemoryError" in page) == (True, True, False)
    assert "retried already" in panel.post("organize_retry", failed.pk)


def test_retrying_all_does_not_turn_an_outage_into_more_runs_than_the_quota():
    phase = make_phase(total_quota=1)
    panel, eager, patient = Panel.of(phase), make_team(phase, "Eager"), make_team(phase, "Patient")
    for team, right in ((patient, 5), (eager, 9), (eager, 8), (eager, 2)):
        send(phase, team, right)
        work_with_a_broken_grader(phase)
    assert "queue: 2. Left out: 2" in panel.post("organize_retry_all")
    work()
    assert ranks(phase) == [("Patient", 1), ("Eager", 2)]


def test_a_run_that_a_new_grader_fails_on_is_listed_until_a_later_one_scores_it(monkeypatch):
    phase = make_phase(total_quota=1)
    panel, run = Panel.of(phase), send(phase, make_team(phase, "A"), 5)
    work()
    monkeypatch.setattr(type(phase.benchmark), "version", 98)
    reconcile(phase.split)
    work_with_a_broken_grader(phase)
    reconcile(phase.split)
    assert "ZeroDivisionError" in panel.get("organize")
    assert "off the leaderboard until" in panel.client.get(run.get_absolute_url()).text
    monkeypatch.setattr(type(phase.benchmark), "version", 99)
    reconcile(phase.split)
    work()
    assert "ZeroDivisionError" not in panel.get("organize")


def test_the_record_of_the_terms_shows_each_text_with_its_people():
    phase = make_phase()
    first, second = (member_of(make_team(phase, name)) for name in "AB")
    for user, text in ((first, "Be fair."), (second, "Be fair.\r\n"), (second, "Be kind.")):
        phase.competition.acceptances.create(user=user, text=text)
    _, kind, fair = Panel.of(phase).get("organize_teams").split("<details>")
    assert ("Be kind." in kind, first.email in kind, second.email in kind) == (True, False, True)
    assert ("Be fair." in fair, first.email in fair, second.email in fair) == (True, True, True)


def test_a_sub_page_marks_its_tab():
    phase = make_phase()
    panel = Panel.of(phase)
    for tab, *page in (
        ("Dashboard", "organize"),
        ("Data", "organize_split", phase.split_id),
        ("Phases", "organize_results", phase.slug),
        ("Pages", "organize_new_announcement"),
    ):
        assert re.findall(r'aria-current="\w+">(\w+)', panel.get(*page)) == [tab]


def test_mail_goes_to_each_member_or_is_offered_to_copy(settings, mailoutbox):
    phase = make_phase()
    panel, teams = Panel.of(phase), [make_team(phase, name) for name in "ABC"]
    Team.objects.filter(name="C").update(status="disqualified")
    addresses = sorted(member_of(team).email for team in teams[:2])
    assert f">{', '.join(addresses)}<" in panel.get("organize_mail")
    settings.SENDS_MAIL = True
    panel.post("organize_mail", subject="Deadline", body="One more day.")
    assert [message.to for message in mailoutbox] == [[address] for address in addresses]
    assert "One more day." in panel.get("organize_log")


def test_rows_are_scored_reported_published_and_removed():
    phase = make_phase()
    panel = Panel.of(phase)
    panel.post("organize_scored_row", "test", name="Majority", kind="baseline", file=prediction_bytes(4))
    assert "look like fractions" in panel.post("organize_reported_row", "test", figure_accuracy="0.803")
    panel.post(
        "organize_reported_row",
        "test",
        name="Readers",
        kind="human",
        source="Table 2",
        figure_accuracy="80.3",
    )
    work()
    assert [row["name"] for row in board_rows(phase)] == ["Readers", "Majority"]
    assert phase.reference_rows.get(name="Readers").reported == {"accuracy": 0.803}
    for row in phase.reference_rows.all():
        panel.post("organize_remove_row", row.pk)
    assert (board_rows(phase), Submission.objects.count()) == ([], 0)
    panel.post("organize_published_rows", "test")
    assert len(board_rows(phase)) == 2
    assert "Add the published rows" not in panel.get("organize_rows", "test")


@pytest.mark.parametrize(
    ("status", "effect", "rows"),
    [
        ("active", "It counts", 1),
        ("pending", "until you approve", 0),
        ("disqualified", "while the team is disq", 0),
    ],
)
def test_an_upload_for_a_team_says_whether_it_counts(status, effect, rows):
    phase = make_phase()
    panel, team = Panel.of(phase), make_team(phase, "A")
    Team.objects.update(status=status)
    for page in (
        panel.get("organize_upload", team.pk, "test"),
        panel.post("organize_upload", team.pk, "test", file=prediction_bytes(3)),
    ):
        assert (effect in page, "It counts" in page) == (True, bool(rows))
    work()
    assert len(board_rows(phase)) == rows

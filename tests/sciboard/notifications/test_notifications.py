import re
from datetime import timedelta

import pytest
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from sciboard.account_deletion.deleting import delete_account
from sciboard.competitions.gold import current_gold
from sciboard.competitions.gold_edits import Edit
from sciboard.competitions.models import Competition, Phase
from sciboard.competitions.parts import positions_in
from sciboard.competitions.phases import reveal_phase, update_phase
from sciboard.competitions.rules import competition_scope
from sciboard.jobs.kinds import declarations
from sciboard.jobs.models import Job
from sciboard.mail.models import Mark, Message, OptOut, Topic
from sciboard.notifications.jobs import DUTIES
from sciboard.notifications.reveals import forget_past_reveals
from sciboard.organizing.moderation import activate_team, disqualify_team
from sciboard.submissions import corrections
from sciboard.teams.registration import register_team
from tests.support.builders import (
    client_of,
    fresh,
    make_organizer,
    make_phase,
    make_team,
    make_user,
    member_of,
    send,
    work,
    work_with_a_broken_grader,
)
from tests.support.panel import Panel

pytestmark = pytest.mark.django_db
HOUR = timedelta(hours=1)


@pytest.fixture
def inbox(mail_server, settings):
    """Sweeps, sends, and returns what has arrived since the last call."""
    settings.SITE_URL = "http://testserver"

    def arrived():
        for duty in DUTIES:
            duty()
        work()
        messages, mail_server.messages = mail_server.messages, []
        return messages

    return arrived


def heads(messages):
    return [(message["To"], message["Subject"]) for message in messages]


def change(phase, **fields):
    Phase.objects.filter(pk=phase.pk).update(**fields)


def announce(panel, title="News", **fields):
    return panel.post("organize_new_announcement", title=title, body="Grüße", is_mailed="on", **fields)


def waiting_team(phase, name):
    Competition.objects.update(registration="approved")
    return register_team(competition=fresh(phase.competition), name=name, founder=make_user())


def fail_jobs(phase, count):
    failed = {"state": "failed", "finished_at": timezone.now(), "error": "the gold says B"}
    scope = competition_scope(phase.competition_id)
    Job.objects.bulk_create(Job(kind="x", title="Loading", scope=scope, **failed) for _ in range(count))


def correct(phase, ids):
    edits = dict.fromkeys(ids, Edit(answers=["B"]))
    version = corrections.propose_edits(split=fresh(phase).split, edits=edits, note="B it is", actor=None)
    work()
    corrections.publish(version=version, actor=None)


def test_the_sweeper_has_every_duty():
    assert set(DUTIES) <= set(declarations().upkeep)


def test_an_announcement_is_mailed_when_asked_and_not_to_the_disqualified(inbox):
    phase = make_phase()
    team, panel = make_team(phase, "Alpha"), Panel.of(phase)
    disqualify_team(team=make_team(phase, "Out"), reason="Cheated", actor=None)
    assert re.search(r'name="is_mailed"[^>]*checked', panel.get("organize_new_announcement"))
    announce(panel)
    [message] = inbox()
    assert heads([message]) == [(member_of(team).email, "[A task] News")]
    assert message["Reply-To"] == panel.user.email
    assert message.get_content().startswith("Grüße")
    pk = phase.competition.announcements.get().pk
    assert not re.search(r'name="is_mailed"[^>]*checked', panel.get("organize_announcement", pk))
    panel.post("organize_announcement", pk, title="Fixed")
    Competition.objects.update(visibility="draft")
    announce(panel)
    assert inbox() == []


@pytest.mark.parametrize(
    ("title", "subject"),
    [
        ("One\r\nBcc: x@example.org", "One Bcc: x@example.org"),
        ("=?utf-8?q?One=0ABcc:_x?= " * 5 + "é", None),
        ("=?utf-8?q?Two?=", None),
        ("<b>{{ 1 }} Привет & %s", None),
    ],
)
def test_a_subject_arrives_as_it_was_typed(inbox, title, subject):
    phase = make_phase()
    make_team(phase, "Alpha")
    announce(Panel.of(phase), title)
    [message] = inbox()
    assert (message["Subject"], message["Bcc"]) == (f"[A task] {subject or title}", None)


def test_the_link_in_a_mail_turns_off_its_kind_alone_and_only_when_pressed(inbox):
    phase = make_phase()
    team, panel = waiting_team(phase, "Alpha"), Panel("task", make_organizer(phase))
    inbox()
    announce(panel)
    [message] = inbox()
    link, stranger = message["List-Unsubscribe"].strip().strip("<>"), Client(enforce_csrf_checks=True)
    assert link in message.get_content()
    assert "Turn it off" in stranger.get(link).text
    assert stranger.post(link.replace("announcement", "run_failed")).status_code == 404
    assert not OptOut.objects.exists()
    for _ in range(2):
        assert "This mail is off" in stranger.post(link, {"List-Unsubscribe": "One-Click"}).text
    announce(panel)
    activate_team(team=team, actor=None)
    assert heads(inbox()) == [(member_of(team).email, "[A task] Your team is approved")]
    stranger.post(link, {"resume": ""})
    announce(panel)
    assert len(inbox()) == 1
    stranger.post(link)
    delete_account(user=member_of(team))
    assert (stranger.get(link).status_code, OptOut.objects.count()) == (404, 0)


def test_the_account_page_saves_a_choice_but_no_stale_one():
    client, url = client_of(make_user()), reverse("mail_preferences")
    shown = re.search(r'name="shown" value="(\w+)"', client.get(url).text)[1]
    client.post(url, {"shown": shown, "topics": ["run_failed"]})
    assert "Nothing was saved" in client.post(url, {"shown": shown, "topics": Topic.values}).text
    assert set(OptOut.objects.values_list("topic", flat=True)) == set(Topic.values) - {"run_failed"}


def test_waiting_teams_are_told_together_and_once(inbox):
    phase = make_phase()
    organizer = make_organizer(phase)
    for name in ("Alpha & Co", "Beta"):
        waiting_team(phase, name)
    [message] = inbox()
    assert heads([message]) == [(organizer.email, "[A task] 2 teams wait for approval")]
    assert "- Alpha & Co" in message.get_content()
    assert inbox() == []


def test_a_refused_mail_undoes_nothing_and_causes_no_further_mail(inbox, mail_server):
    phase = make_phase()
    make_organizer(phase)
    team = waiting_team(phase, "Alpha")
    mail_server.refusals[member_of(team).email] = "550 No such person"
    activate_team(team=team, actor=None)
    assert inbox() + inbox() == []
    assert (fresh(team).status, Job.objects.get(kind="mail").state) == ("active", "failed")


def test_a_site_without_mail_queues_none_and_tells_no_old_news_later(inbox, settings):
    settings.SENDS_MAIL = False
    phase = make_phase()
    panel = Panel.of(phase)
    activate_team(team=waiting_team(phase, "Alpha"), actor=None)
    waiting_team(phase, "Beta")
    fail_jobs(phase, 1)
    assert "is_mailed" not in panel.get("organize_new_announcement")
    assert "is saved" in announce(panel)
    inbox()
    assert not Message.objects.exists()
    settings.SENDS_MAIL = True
    assert inbox() == []


def test_a_failed_run_is_told_to_its_team_and_the_organizers_without_its_error(inbox):
    phase = make_phase(feedback="blind")
    team, organizer = make_team(phase, "Alpha"), make_organizer(phase)
    make_team(phase, "Beta")
    run = send(phase, team, 7)
    work_with_a_broken_grader(phase)
    messages = inbox()
    assert sorted(heads(messages)) == sorted(
        [
            (member_of(team).email, "[A task] A run could not be scored"),
            (organizer.email, "[A task] A job has failed"),
        ]
    )
    text = "".join(message.get_content() for message in messages)
    assert f"http://testserver/submissions/{run.pk}/" in text
    assert "ZeroDivision" not in text
    assert inbox() == []


def test_a_failure_on_pending_gold_is_kept_from_the_team(inbox):
    phase = make_phase()
    organizer = make_organizer(phase)
    send(phase, make_team(phase, "Alpha"), 7)
    work()
    corrections.propose_edits(split=fresh(phase).split, edits={"q9": Edit(answers=["B"])}, actor=None)
    work_with_a_broken_grader(phase)
    assert [message["To"] for message in inbox()] == [organizer.email]


def test_a_hundred_failures_make_one_mail_and_later_ones_wait_for_the_next(inbox):
    phase = make_phase()
    make_organizer(phase)
    fail_jobs(phase, 100)
    [message] = inbox()
    assert "Loading (100 times)" in message.get_content()
    assert "gold" not in message.get_content()
    for _ in range(2):
        fail_jobs(phase, 1)
        assert inbox() == []
    Mark.objects.filter(kind="paused").update(expires_at=timezone.now())
    assert [message["Subject"] for message in inbox()] == ["[A task] 2 jobs have failed"]


def test_a_reveal_by_the_clock_is_told_once(inbox):
    now = timezone.now()
    phase = make_phase(feedback="blind", closes_at=now - 2 * HOUR, reveal_at=now + HOUR)
    team = make_team(phase, "Alpha")
    assert inbox() == []
    change(phase, reveal_at=now)
    assert heads(inbox()) == [(member_of(team).email, "[A task] The results are revealed")]
    update_phase(phase=phase, actor=None, reveal_at=now - HOUR)
    assert inbox() == []


def test_a_reveal_by_hand_is_told_though_no_sweep_saw_the_phase_hide(inbox):
    phase = make_phase(feedback="own", closes_at=timezone.now() - HOUR)
    make_team(phase, "Alpha")
    reveal_phase(phase=phase, actor=None)
    assert len(inbox() + inbox()) == 1


def test_a_reveal_from_before_an_upgrade_or_a_restore_is_not_told(inbox):
    now = timezone.now()
    phase = make_phase(feedback="blind", closes_at=now - HOUR, reveal_at=now)
    make_team(phase, "Alpha")
    assert inbox() == []
    change(phase, reveal_at=now + HOUR)
    inbox()
    change(phase, reveal_at=now)
    forget_past_reveals()
    assert inbox() == []


@pytest.mark.parametrize("feedback", ["public", "own", "blind"])
def test_a_correction_is_told_to_teams_who_see_their_score_move(inbox, feedback):
    phase = make_phase(feedback=feedback)
    alpha = make_team(phase, "Alpha")
    send(phase, alpha, 7)
    send(phase, make_team(phase, "Beta"), 8, wrong="C")
    work()
    correct(phase, ["q8", "q9"])
    messages = inbox()
    assert [one["To"] for one in messages] == ([] if feedback == "blind" else [member_of(alpha).email])
    assert all("from 70.0 to 90.0" in one.get_content() for one in messages)


def test_a_correction_of_the_private_part_is_told_only_after_the_reveal(inbox):
    phase = make_phase(public_percent=50)
    send(phase, make_team(phase, "Alpha"), 10)
    work()
    gold = current_gold(phase.split)
    first, second, *rest = (gold.ids[at] for at in positions_in("private", phase, gold))
    correct(phase, [first])
    assert inbox() == []
    change(phase, closes_at=timezone.now() - HOUR, reveal_at=timezone.now())
    inbox()
    correct(phase, [second])
    [message], size = inbox(), len(rest) + 2
    assert f"from {100 * (size - 1) / size:.1f} to {100 * (size - 2) / size:.1f}" in message.get_content()


def test_a_mail_is_signed_with_the_name_of_the_site(inbox, settings):
    settings.SITE_NAME = "Sample & site"
    activate_team(team=waiting_team(make_phase(), "Alpha"), actor=None)
    [message] = inbox()
    assert "Sample & site" in message.get_content().splitlines()

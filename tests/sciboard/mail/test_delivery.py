import pytest
from django.utils import timezone

from sciboard.account_deletion.deleting import delete_account
from sciboard.accounts.models import User
from sciboard.jobs import queueing
from sciboard.jobs.models import Job
from sciboard.mail.models import Message
from sciboard.mail.sending import Letter, send_mail
from sciboard.teams.membership import create_team
from tests.support.builders import client_of, make_phase, make_user, work
from tests.support.panel import Panel, followed_jobs
from tests.support.site import free_port

pytestmark = pytest.mark.django_db
A, B, C = (f"{name}@example.org" for name in "abc")


@pytest.fixture
def panel():
    phase = make_phase()
    for address in (A, B, C):
        create_team(competition=phase.competition, name=address[0], founder=make_user(address))
    return Panel.of(phase)


def mail_all(panel):
    page = panel.client.post(
        panel.url("organize_mail"), {"subject": "News", "body": "Grüße"}, follow=True
    ).text
    return followed_jobs(panel.client, page)


def work_later():
    Job.objects.update(not_before=timezone.now())
    work()


def test_each_gets_a_message_of_their_own_and_none_stays_stored(panel, mail_server):
    assert "All 3 messages are sent" in mail_all(panel)
    assert mail_server.recipients == [A, B, C]
    first = mail_server.messages[0]
    assert (first["Reply-To"], first.get_content().strip()) == (panel.user.email, "Grüße")
    assert not Message.objects.exists()


def test_a_refused_address_stops_no_other_and_is_named(panel, mail_server):
    mail_server.refusals[B] = "550 No such <user>"
    page = mail_all(panel)
    assert f"could not be sent to {B}: the mail server refused the address (“No such &lt;user&gt;”)" in page
    assert "sent to the other 2" in page
    assert (mail_server.recipients, Job.objects.get().state) == ([A, C], "failed")
    assert f"could not be sent to {B}" in panel.get("organize")

    mail_server.refusals.clear()
    queueing.retry(Job.objects.get())
    work()
    assert mail_server.recipients == [A, C, B]


@pytest.mark.parametrize("reply", ["451 Greylisted", "421 Closing the connection"])
def test_a_passing_refusal_is_tried_again_and_nobody_gets_two(panel, mail_server, reply):
    mail_server.refusals |= {A: reply, B: "550 No"}
    assert "The next attempt is at" in mail_all(panel)
    mail_server.refusals.clear()
    work_later()
    assert mail_server.recipients == [C, A]
    assert Job.objects.get().error.startswith(f"The mail could not be sent to {B}:")


def test_a_server_that_stays_down_is_given_up_at_the_fifth_attempt(panel, mail_server, settings):
    settings.EMAIL_PORT = free_port()
    assert f"{A}, {B}, {C}: the mail server is unavailable" in mail_all(panel)
    for _ in range(6):
        work_later()
    assert list(Job.objects.values_list("state", "attempts")) == [("failed", 5)]


def test_a_team_is_told_of_an_invitation_that_did_not_arrive(panel, mail_server):
    mail_server.refusals["typo@example.org"] = "550 No"
    client = client_of(User.objects.get(email=A))
    client.post("/competitions/task/team/invitations/", {"email": "typo@example.org"})
    work()
    assert "could not be sent to typo@example.org" in client.get("/competitions/task/team/").text
    assert client_of(User.objects.get(email=B)).get(Job.objects.get().get_absolute_url()).status_code == 404


def test_deleting_an_account_erases_its_address_from_unsent_mail(panel, mail_server):
    mail_server.refusals[B] = "451 Later"
    mail_all(panel)
    delete_account(user=User.objects.get(email=B))
    assert B not in str([*Job.objects.values(), *Message.objects.values()])


def test_deleting_an_account_spares_the_mail_to_a_similar_address(panel, mail_server):
    similar = f"jo{B}"
    mail_server.refusals |= {B: "550 Unknown", similar: "550 Unknown"}
    job = send_mail([Letter(to, "News", "Text") for to in (B, similar)], title="News", scope="", owner=None)
    work()
    delete_account(user=User.objects.get(email=B))
    job.refresh_from_db()
    assert f"could not be sent to a deleted account, {similar}: " in job.error
    assert [message.to for message in job.messages.all()] == [similar]

import socket
import ssl
import subprocess

import pytest
from aiosmtpd.smtp import AuthResult
from django.utils import timezone

from sciboard.account_deletion.deleting import delete_account
from sciboard.accounts.models import User
from sciboard.jobs import queueing
from sciboard.jobs.models import Job
from sciboard.mail.models import Message
from sciboard.mail.sending import Letter, send_mail
from sciboard.teams.membership import create_team
from tests.support.builders import client_of, make_phase, make_user, work
from tests.support.mail_server import MailServer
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


def test_a_server_that_never_greets_holds_no_worker_and_loses_no_mail(panel, mail_server, settings):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        settings.EMAIL_PORT, settings.EMAIL_TIMEOUT = silent.getsockname()[1], 0.1
        page = mail_all(panel)
    assert f"{A}, {B}, {C}: the mail server did not respond in time" in page
    assert "The next attempt is at" in page
    settings.EMAIL_PORT, settings.EMAIL_TIMEOUT = mail_server.port, 10
    work_later()
    assert (mail_server.recipients, Job.objects.get().state) == ([A, B, C], "done")


def test_a_server_that_hangs_at_one_address_still_gets_the_others(panel, mail_server, settings):
    settings.EMAIL_TIMEOUT, mail_server.hangs_at = 1, {B}
    assert f"could not be sent to {B}: the mail server did not respond in time" in mail_all(panel)
    assert mail_server.recipients == [A, C]
    mail_server.hangs_at.clear()
    work_later()
    assert mail_server.recipients == [A, C, B]


def test_a_login_goes_only_to_a_trusted_server_and_a_wrong_one_is_named(
    panel, mail_server, settings, tmp_path, monkeypatch
):
    make = "openssl req -x509 -newkey ed25519 -nodes -subj /CN=mail -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([*make.split(), "-keyout", "key", "-out", "certificate"], cwd=tmp_path, check=True)
    tls, logins = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER), []
    tls.load_cert_chain(tmp_path / "certificate", tmp_path / "key")

    def check(server, session, envelope, mechanism, login):
        logins.append(login)
        return AuthResult(success=tuple(login) == (b"site", b"right"), handled=False)

    with MailServer(
        tls_context=tls, require_starttls=True, auth_required=True, authenticator=check
    ) as server:
        settings.EMAIL_PORT, settings.EMAIL_USE_TLS = server.port, True
        settings.EMAIL_HOST_USER, settings.EMAIL_HOST_PASSWORD = "site", "wrong"
        assert "no secure connection to the mail server" in mail_all(panel)
        assert logins == []
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "certificate"))
        work_later()
        assert "refused the site’s login" in Job.objects.get().error
        settings.EMAIL_HOST_PASSWORD = "right"
        work_later()
        assert server.recipients == [A, B, C]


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

"""Each mailed link, read from what a real SMTP server received, and followed."""

import re
import socket

import pytest
from django.test import Client

from sciboard.accounts.models import User
from sciboard.accounts.users import confirmed_addresses
from tests.support.builders import client_of, make_phase, make_team, make_user, member_of, work
from tests.support.panel import followed_jobs

pytestmark = pytest.mark.django_db
SITE, EMAIL, PASSWORD = "https://board.example.org:8443", "new@example.org", "a long enough phrase"
NEW_PASSWORD = {"password1": PASSWORD, "password2": PASSWORD}


@pytest.fixture(autouse=True)
def behind_a_proxy(mail_server, settings):
    """Requests name another host than the public one."""
    settings.SITE_URL, settings.ACCOUNT_EMAIL_VERIFICATION = SITE, "optional"


def received_link(mail_server):
    work()
    [message] = mail_server.messages
    assert message["To"] == EMAIL
    assert "testserver" not in str(message)
    return re.search(rf"{SITE}(/\S+)", message.get_content())[1]


def sign_up(client):
    return client.post("/accounts/signup/", {"email": EMAIL, **NEW_PASSWORD}, follow=True).text


def test_a_new_address_is_confirmed(client, mail_server):
    assert "The message is sent" in followed_jobs(client, sign_up(client))
    user, link = User.objects.get(), received_link(mail_server)
    assert Client().get(link).status_code == 200
    assert confirmed_addresses(user) == set(), "a mail scanner that opens the link confirms nothing"
    Client().post(link)
    assert confirmed_addresses(user) == {EMAIL}


def test_a_password_is_reset_once(client, mail_server):
    make_user(EMAIL)
    client.post("/accounts/password/reset/", {"email": EMAIL})
    link = received_link(mail_server)
    client.post(client.get(link).url, NEW_PASSWORD)
    assert User.objects.get().check_password(PASSWORD)
    assert "used already" in Client().get(link, follow=True).text


def test_an_invitation_leads_into_the_team(mail_server):
    team = make_team(make_phase(), "Łódź & 中文")
    client_of(member_of(team)).post("/competitions/task/team/invitations/", {"email": EMAIL})
    link = received_link(mail_server)
    [message] = mail_server.messages
    assert f"“{team.name}”" in message.get_content()
    client_of(make_user(EMAIL)).post(link)
    assert team.memberships.filter(user__email=EMAIL).exists()


def test_a_newcomer_whose_address_is_refused_is_told_and_stays_signed_in(client, mail_server):
    mail_server.refusals[EMAIL] = "550 No such user"
    assert "refused the address (“No such user”)" in followed_jobs(client, sign_up(client))
    assert client.get("/accounts/tokens/").status_code == 200


def test_no_page_waits_for_a_hanging_server(client, settings):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        settings.EMAIL_PORT, settings.EMAIL_TIMEOUT = silent.getsockname()[1], 0.1
        page = sign_up(client)
        silent.setblocking(False)
        with pytest.raises(BlockingIOError):
            silent.accept()
        assert "did not respond in time" in followed_jobs(client, page)

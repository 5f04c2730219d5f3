import re

import pytest
from django.test import Client

from sciboard.accounts.models import User
from sciboard.accounts.tokens import user_of_token
from sciboard.accounts.users import confirmed_addresses
from tests.support.builders import client_of, fresh, make_user, work
from tests.support.panel import followed_jobs
from tests.support.site import free_port

pytestmark = pytest.mark.django_db
EMAIL, PASSWORD = "new@example.org", "a long enough phrase"
NEW_PASSWORD = {"password1": PASSWORD, "password2": PASSWORD}


@pytest.fixture
def with_mail(settings):
    settings.SENDS_MAIL, settings.ACCOUNT_EMAIL_VERIFICATION = True, "optional"


def link_in(text):
    return re.search(r"http://testserver(/accounts/[^\s<]+)", text)[1]


def choose_password(link):
    client = Client()
    return client.post(client.get(link, follow=True).request["PATH_INFO"], NEW_PASSWORD)


def can_sign_in():
    client = Client()
    client.post("/accounts/login/", {"login": EMAIL, "password": PASSWORD})
    return client.get("/accounts/tokens/").status_code == 200


def staff_action(action, user):
    staff = client_of(User.objects.create_superuser("staff@example.org"))
    return staff.post("/admin/accounts/user/", {"action": action, "_selected_action": user.pk})


def test_without_mail_staff_make_the_password_link(client):
    page = client.get("/accounts/password/reset/").text
    assert "sends no mail" in page
    assert "<form" not in page
    link = link_in(staff_action("make_password_links", make_user(EMAIL)).text)
    choose_password(link)
    assert can_sign_in()
    assert "used already" in Client().get(link).text


def test_staff_confirm_an_address():
    user = make_user(EMAIL)
    staff_action("confirm_addresses", user)
    assert confirmed_addresses(user) == {EMAIL}


def test_with_mail_a_new_address_is_confirmed(with_mail, client, mailoutbox):
    client.post("/accounts/signup/", {"email": EMAIL, **NEW_PASSWORD})
    work()
    assert confirmed_addresses(User.objects.get()) == set()
    client.post(link_in(mailoutbox[0].body))
    assert confirmed_addresses(User.objects.get()) == {EMAIL}


def test_an_account_made_by_a_command_resets_and_confirms_by_mail(with_mail, client, mailoutbox):
    user = make_user(EMAIL)
    client.post("/accounts/password/reset/", {"email": EMAIL})
    work()
    choose_password(link_in(mailoutbox[0].body))
    assert can_sign_in()
    client_of(fresh(user)).post("/accounts/email/", {"email": EMAIL, "action_send": ""})
    work()
    client.post(link_in(mailoutbox[1].body))
    assert confirmed_addresses(user) == {EMAIL}


def test_a_mail_server_that_is_down_does_not_stop_a_sign_up(with_mail, client, settings):
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", free_port()
    page = client.post("/accounts/signup/", {"email": EMAIL, **NEW_PASSWORD}, follow=True).text
    page += followed_jobs(client, page)
    assert "could not be sent" in page
    assert not re.search("have sent|email sent|is sent", page)
    assert can_sign_in()


def test_a_token_is_shown_once_and_revoked_by_its_owner():
    user = make_user()
    client = client_of(user)
    token = re.search(r"sb_[\w-]+", client.post("/accounts/tokens/", {"label": "laptop"}).text)[0]
    assert token not in client.get("/accounts/tokens/").text
    revoke = f"/accounts/tokens/{user.tokens.get(label='laptop').pk}/revoke/"
    assert client_of(make_user()).post(revoke).status_code == 404
    assert user_of_token(token) == user
    client.post(revoke)
    assert user_of_token(token) is None


def test_reloading_the_token_page_makes_no_second_token(client):
    client.force_login(user := make_user())
    first, again = (client.post("/accounts/tokens/", {"label": "laptop"}).text for _ in range(2))
    assert "no other was made" in again
    assert user_of_token(re.search(r"sb_[\w-]+", first)[0]) == user.tokens.get().user


def test_a_new_password_names_the_tokens_that_still_work():
    user = User.objects.create_user(EMAIL, "the old phrase")
    client, page = client_of(user), "/accounts/password/change/"
    assert "does not end" in client.get(page).text
    changed = client.post(page, {"oldpassword": "the old phrase", **NEW_PASSWORD}, follow=True)
    reset = choose_password(link_in(staff_action("make_password_links", user).text))
    for text in (changed.text, reset.client.get("/accounts/email/").text):
        assert "Your API tokens still work: “test”" in text

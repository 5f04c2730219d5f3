"""Somebody adds another person's address by a typo, and never confirms it."""

import re

import pytest
from allauth.account.models import EmailAddress, EmailConfirmationHMAC
from allauth.core.context import request_context
from allauth.socialaccount.helpers import complete_social_login
from allauth.socialaccount.models import SocialApp
from allauth.socialaccount.providers.google.provider import GoogleProvider
from django.contrib.auth import get_user
from django.contrib.auth.models import AnonymousUser
from django.contrib.messages.storage import default_storage
from django.test import Client
from django.urls import reverse

from sciboard.accounts.models import User
from sciboard.accounts.users import addresses_of, confirmed_addresses
from tests.support.builders import client_of, fresh, make_user, work

pytestmark = pytest.mark.django_db
MAIN, OTHERS, PASSWORD = "typist@example.org", "owner@example.org", "a long enough phrase"
NEW_PASSWORD = {"password1": PASSWORD, "password2": PASSWORD}


@pytest.fixture(params=["added on the page", "already in the database"])
def typist(request, settings, mailoutbox):
    settings.SENDS_MAIL, settings.ACCOUNT_EMAIL_VERIFICATION = True, "optional"
    user = User.objects.create_user(MAIN, PASSWORD)
    if request.param == "added on the page":
        change_address(user, "add", OTHERS)
    else:
        EmailAddress.objects.create(user=user, email=OTHERS)
    work()
    mailoutbox.clear()
    return user


@pytest.fixture
def old_link(typist):
    key = EmailConfirmationHMAC(EmailAddress.objects.get(user=typist, email=OTHERS)).key
    return reverse("account_confirm_email", args=[key])


def change_address(user, action, email):
    return client_of(fresh(user)).post("/accounts/email/", {"email": email, f"action_{action}": ""})


def signed_in_by(email):
    client = Client()
    client.post("/accounts/login/", {"login": email, "password": PASSWORD})
    return get_user(client)


def reset_links(email, mailoutbox):
    Client().post("/accounts/password/reset/", {"email": email})
    work()
    return re.findall(r"/accounts/password/reset/key/\S+", " ".join(mail.body for mail in mailoutbox))


def reset_by(link):
    client = Client()
    client.post(client.get(link, follow=True).request["PATH_INFO"], NEW_PASSWORD)
    return get_user(client)


def sign_up_by_password(rf):
    Client().post("/accounts/signup/", {"email": OTHERS.title(), **NEW_PASSWORD})


def sign_up_by_provider(rf):
    request = rf.get("/")
    request.user, request.session = AnonymousUser(), Client().session
    request._messages = default_storage(request)
    provider = GoogleProvider(request, SocialApp(provider="google", client_id="site"))
    with request_context(request):
        profile = {"sub": "1", "email": OTHERS, "email_verified": True}
        complete_social_login(request, provider.sociallogin_from_response(request, profile))


def be_added_by_a_command(rf):
    make_user(OTHERS)


def be_added_by_staff(rf):
    User.objects.create_user(OTHERS)


@pytest.mark.parametrize(
    "join", [sign_up_by_password, sign_up_by_provider, be_added_by_a_command, be_added_by_staff]
)
def test_the_owner_gets_an_account_and_the_old_link_ends(typist, old_link, rf, mailoutbox, join):
    join(rf)
    owner = User.objects.exclude(pk=typist.pk).get(email=OTHERS)
    [link] = reset_links(OTHERS, mailoutbox)
    Client().post(old_link)
    assert addresses_of(fresh(typist)) == {MAIN}
    assert reset_by(link) == owner
    assert signed_in_by(OTHERS) == owner


def test_the_owner_adds_it_to_their_account(typist, old_link, mailoutbox):
    owner = make_user()
    change_address(owner, "add", OTHERS)
    Client().post(old_link)
    assert addresses_of(typist) == {MAIN}
    Client().post(reverse("account_confirm_email", args=[EmailConfirmationHMAC(_row(owner)).key]))
    assert confirmed_addresses(owner) == {OTHERS}


def _row(user):
    return EmailAddress.objects.get(user=user, email=OTHERS)


def test_it_serves_for_nothing_until_it_is_confirmed(typist, old_link, mailoutbox):
    assert reset_links(OTHERS, mailoutbox) == []
    assert signed_in_by(OTHERS).is_anonymous
    assert "already associated" in change_address(typist, "add", OTHERS).text

    Client().post(old_link)
    assert signed_in_by(OTHERS) == typist
    assert [reset_by(link) for link in reset_links(OTHERS, mailoutbox)] == [typist]
    change_address(typist, "primary", OTHERS)
    assert fresh(typist).email == OTHERS


def test_an_owner_with_the_same_password_signs_in_to_their_own_account(typist):
    owner = User.objects.create_user(OTHERS, PASSWORD)
    assert signed_in_by(OTHERS) == owner


@pytest.mark.parametrize(("action", "email"), [("primary", OTHERS), ("remove", MAIN)])
def test_it_cannot_become_the_main_address(typist, action, email):
    change_address(typist, action, email)
    assert fresh(typist).email == MAIN


def test_an_unconfirmed_main_address_stays_its_accounts(typist, mailoutbox):
    assert [reset_by(link) for link in reset_links(MAIN, mailoutbox)] == [typist]
    assert "already registered" in Client().post("/accounts/signup/", {"email": MAIN, **NEW_PASSWORD}).text
    assert signed_in_by(MAIN) == typist


def test_a_mistyped_main_address_is_free_once_staff_have_changed_it(client):
    client.post("/accounts/signup/", {"email": OTHERS, **NEW_PASSWORD})
    User.objects.update(email=MAIN)
    assert signed_in_by(OTHERS).is_anonymous
    client.post("/accounts/delete/", {"password": PASSWORD})
    assert not User.objects.exists()

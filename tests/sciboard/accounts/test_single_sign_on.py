"""Signing in through an OpenID Connect provider on loopback."""

import html
import re

import httpx
import pytest
from allauth.socialaccount.providers import registry
from allauth.socialaccount.providers.openid_connect.provider import OpenIDConnectProvider
from django.contrib.auth import get_user
from django.test import Client
from django.urls import include, path

from sciboard import urls
from sciboard.accounts.models import User
from sciboard.accounts.users import confirmed_addresses, vouch_for
from sciboard.config.variables import BadSetting, sign_in_providers
from tests.support.builders import client_of, make_user
from tests.support.site import free_port

pytestmark = pytest.mark.django_db
EMAIL = "member@example.org"


class UrlsWithProvider:
    urlpatterns = [
        *urls.urlpatterns,
        path("accounts/", include("allauth.socialaccount.providers.openid_connect.urls")),
    ]


@pytest.fixture(autouse=True)
def configure(settings, monkeypatch, identity_provider):
    """As the settings do when the site starts with these variables."""
    registry.load()
    monkeypatch.setitem(registry.provider_map, OpenIDConnectProvider.id, OpenIDConnectProvider)
    settings.ROOT_URLCONF = UrlsWithProvider

    def configure(**variables):
        settings.SOCIALACCOUNT_PROVIDERS = sign_in_providers(identity_provider.variables | variables)

    configure()
    return configure


def press_the_button(client, page="/accounts/login/"):
    return client.post(html.unescape(re.search(r'action="(/accounts/oidc/[^"]+)"', client.get(page).text)[1]))


def way_back(response):
    return httpx.get(response.url, trust_env=False).headers["Location"]


def sign_in(client, page="/accounts/login/"):
    response = press_the_button(client, page)
    return client.get(way_back(response), follow=True) if response.status_code == 302 else response


@pytest.mark.parametrize("is_verified", [True, False])
def test_a_newcomer_gets_an_account_and_arrives_where_they_were_going(client, identity_provider, is_verified):
    identity_provider.person["email_verified"] = is_verified
    arrived = sign_in(client, "/accounts/login/?next=/accounts/tokens/")
    assert (arrived.request["PATH_INFO"], get_user(client).email) == ("/accounts/tokens/", EMAIL)
    assert confirmed_addresses(get_user(client)) == ({EMAIL} if is_verified else set())


def test_a_person_returns_to_their_account_under_a_new_address(client, identity_provider):
    sign_in(Client())
    identity_provider.person["email"] = "renamed@example.org"
    sign_in(client)
    assert get_user(client) == User.objects.get()


def test_a_matching_address_opens_an_account_only_once_its_owner_has_linked_it(client):
    owner = make_user(EMAIL)
    vouch_for(owner)
    form = sign_in(client).request["PATH_INFO"]
    assert "sign in to that account first" in client.post(form, {"email": EMAIL}).text
    assert not get_user(client).is_authenticated
    sign_in(client_of(owner), "/accounts/3rdparty/")
    sign_in(client)
    assert get_user(client) == owner == User.objects.get()


def test_where_the_provider_gives_no_address_the_typed_one_is_not_confirmed(client, identity_provider):
    identity_provider.person = {"sub": "1"}
    client.post(sign_in(client).request["PATH_INFO"], {"email": EMAIL})
    assert (get_user(client).email, confirmed_addresses(get_user(client))) == (EMAIL, set())


def test_a_person_may_decline(client, identity_provider):
    identity_provider.person = None
    assert "cancel" in sign_in(client).text
    assert not User.objects.exists()


def test_the_way_back_serves_only_the_browser_that_set_out(client):
    assert Client().get(way_back(press_the_button(client))).status_code == 401
    assert not User.objects.exists()


@pytest.mark.parametrize("claim", [{"aud": "another-site"}, {"iss": "another-provider"}, {"exp": 1}])
def test_a_token_that_is_not_for_this_site_now_signs_nobody_in(client, identity_provider, claim):
    identity_provider.claims |= claim
    assert sign_in(client).status_code == 401
    assert not User.objects.exists()


@pytest.mark.parametrize(
    ("name", "value", "cause"),
    [
        ("SECRET", "mistyped", "invalid_client"),
        ("CLIENT_ID", "mistyped", "unauthorized_client"),
        ("URL", "{provider}/mistyped", "404"),
        ("URL", "http://127.0.0.1:{unused_port}", "Connection refused"),
    ],
)
def test_a_wrong_setting_or_an_outage_is_explained_and_logged(
    client, configure, identity_provider, caplog, name, value, cause
):
    configure(
        **{f"SCIBOARD_OIDC_{name}": value.format(provider=identity_provider.url, unused_port=free_port())}
    )
    response = sign_in(client)
    assert (response.status_code, "sign in with your password" in response.text) == (401, True)
    assert cause in caplog.text


def test_a_provider_that_goes_down_midway_is_explained(client, configure):
    callback = way_back(press_the_button(client))
    configure(SCIBOARD_OIDC_URL=f"http://127.0.0.1:{free_port()}")
    assert "could not be reached" in client.get(callback).text


def test_an_issuer_that_is_no_address_stops_the_site(configure):
    with pytest.raises(BadSetting, match="SCIBOARD_OIDC_URL must be"):
        configure(SCIBOARD_OIDC_URL="login.example.org")

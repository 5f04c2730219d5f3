from ipaddress import ip_network

import pytest
from django.test import RequestFactory

from sciboard.operations.proxy import behind_proxy


@pytest.fixture(autouse=True)
def _https_site(settings):
    settings.TRUSTED_PROXIES = [ip_network("10.0.0.0/8")]
    settings.SECURE_SSL_REDIRECT = True


def seen(peer, **headers):
    return behind_proxy(lambda request: request)(RequestFactory().get("/", REMOTE_ADDR=peer, headers=headers))


@pytest.mark.parametrize(
    ("peer", "forwarded_for", "client"),
    [
        ("10.0.0.1", "203.0.113.7", "203.0.113.7"),
        ("10.0.0.1", "198.51.100.1, 203.0.113.7", "203.0.113.7"),
        ("10.0.0.1", "10.0.0.9, 203.0.113.7, 10.0.0.2", "203.0.113.7"),
        ("::ffff:10.0.0.1", "2001:db8::7", "2001:db8::7"),
        ("10.0.0.1", "203.0.113.7, unknown", "10.0.0.1"),
        ("10.0.0.1", "", "10.0.0.1"),
        ("198.51.100.1", "203.0.113.7", "198.51.100.1"),
    ],
)
def test_only_a_trusted_proxy_names_the_client(peer, forwarded_for, client):
    assert seen(peer, x_forwarded_for=forwarded_for).META["REMOTE_ADDR"] == client


@pytest.mark.parametrize(
    ("peer", "said", "scheme"),
    [
        ("10.0.0.1", "https", "https"),
        ("10.0.0.1", "http", "http"),
        ("10.0.0.1", "", "https"),
        ("198.51.100.1", "https", "http"),
        ("198.51.100.1", "", "http"),
    ],
)
def test_only_a_trusted_proxy_names_the_scheme(peer, said, scheme):
    assert seen(peer, x_forwarded_proto=said).scheme == scheme


def test_a_proxy_that_is_not_trusted_is_pointed_out_once(caplog):
    for _ in range(2):
        seen("198.51.100.2", x_forwarded_proto="https")
    assert caplog.text.count("SCIBOARD_TRUSTED_PROXIES") == 1

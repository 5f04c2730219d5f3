import pytest
from django.core.exceptions import ImproperlyConfigured

from sciboard.environment import mail_server, sign_in_providers


@pytest.mark.parametrize(
    ("url", "server"),
    [
        ("smtp://localhost", ("smtp", "localhost", 25, "", "")),
        ("smtps://example.org:2465", ("smtps", "example.org", 2465, "", "")),
        (
            "smtp+tls://a@example.org:b%2Fc@example.org",
            ("smtp+tls", "example.org", 587, "a@example.org", "b/c"),
        ),
    ],
)
def test_a_mail_server_is_read_from_its_address(url, server):
    assert mail_server(url) == server


@pytest.mark.parametrize(
    "url", ["example.org", "imap://example.org:1", "smtp://", "smtp://a:hush/@example.org"]
)
def test_a_wrong_address_is_refused_without_its_password(url):
    with pytest.raises(ImproperlyConfigured, match="EMAIL_URL") as error:
        mail_server(url)
    assert "hush" not in str(error.value)


def test_a_half_configured_provider_names_what_it_lacks():
    with pytest.raises(ImproperlyConfigured, match="SCIBOARD_ORCID_SECRET"):
        sign_in_providers({"SCIBOARD_ORCID_CLIENT_ID": "id"})

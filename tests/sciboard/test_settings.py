import pytest

from tests.support.builders import make_phase

STRICT = {
    "default-src 'self'",
    "img-src 'self' data:",
    "base-uri 'none'",
    "form-action 'self'",
    "frame-ancestors 'none'",
    "object-src 'none'",
}


def policy_of(response):
    return set(response["Content-Security-Policy"].split("; "))


def test_an_https_site_passes_the_deployment_checks(make_site):
    site = make_site(SCIBOARD_URL="https://board.example.org")
    assert "no issues" in site.run("manage", "check", "--deploy", "--fail-level=WARNING").stdout


@pytest.mark.django_db
@pytest.mark.parametrize(
    "path", ["/", "/competitions/task/phases/test/", "/accounts/login/", "/api/v1/docs", "/nothing"]
)
def test_pages_allow_only_the_sites_own_content_and_no_frame(client, path):
    make_phase()
    response = client.get(path)
    assert policy_of(response) == STRICT
    assert response["X-Frame-Options"] == "DENY"

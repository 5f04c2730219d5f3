"""Signing in through an identity provider, here a small one on loopback."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

import pytest
from playwright.sync_api import expect

from tests.support.browser import assert_accessible

pytestmark = pytest.mark.live


class Provider(BaseHTTPRequestHandler):
    def do_GET(self):
        url, base = urlsplit(self.path), f"http://127.0.0.1:{self.server.server_port}"
        query = dict(parse_qsl(url.query))
        answers = {
            "/.well-known/openid-configuration": {
                f"{name}_endpoint": f"{base}/{name}" for name in ("authorization", "token", "userinfo")
            },
            "/token": {"access_token": "sample", "token_type": "Bearer"},
            "/userinfo": {"sub": "1", "email": "member@example.org", "email_verified": True},
        }
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if url.path == "/authorization":
            self.send_response(302)
            self.send_header("Location", f"{query['redirect_uri']}?code=sample&state={query['state']}")
        else:
            self.send_response(200)
            self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(answers.get(url.path)).encode())

    do_POST = do_GET


@pytest.fixture
def provider_url():
    with ThreadingHTTPServer(("127.0.0.1", 0), Provider) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_a_provider_signs_a_newcomer_in_and_confirms_the_address(make_site, open_page, provider_url):
    clients = {
        f"SCIBOARD_{name}_{key}": "sample"
        for name in ("ORCID", "GITHUB", "OIDC")
        for key in ("CLIENT_ID", "SECRET")
    }
    site = make_site(
        SCIBOARD_OIDC_URL=provider_url,
        SCIBOARD_OIDC_NAME="Sample University",
        no_proxy="127.0.0.1",
        **clients,
    )
    page = open_page(site.start("serve", "--no-worker"))
    page.goto("/accounts/email/")
    expect(page.get_by_role("button", name="Continue with")).to_have_count(3)
    assert_accessible(page)
    page.get_by_role("button", name="Continue with Sample University").click()
    expect(page.get_by_role("listitem")).to_have_text("member@example.org main confirmed")
    page.get_by_role("link", name="Linked accounts").click()
    expect(page.get_by_role("main")).to_contain_text("Sample University")
    assert_accessible(page)

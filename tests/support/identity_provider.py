"""An OpenID Connect provider on loopback, with the authorization code flow and one client."""

import json
import secrets
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

import jwt
import pytest
from cryptography.hazmat.primitives.asymmetric import rsa

CLIENT_ID, SECRET = "sample-client", "sample-secret"


class IdentityProvider(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        #: Whoever is signed in at the provider. With None, they decline.
        self.person = {"sub": "1", "email": "member@example.org", "email_verified": True}
        #: What an ID token says beside the person.
        self.claims = {"iss": self.url, "aud": CLIENT_ID, "exp": int(time.time()) + 3600}
        self.key = rsa.generate_private_key(65537, 2048)
        self.codes, self.tokens = {}, {}

    @property
    def variables(self):
        """What an operator sets to use it."""
        values = {"URL": self.url, "NAME": "Sample University", "CLIENT_ID": CLIENT_ID, "SECRET": SECRET}
        return {f"SCIBOARD_OIDC_{name}": value for name, value in values.items()}


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        address, provider = urlsplit(self.path), self.server
        match address.path:
            case "/.well-known/openid-configuration":
                names = ("authorization", "token", "userinfo")
                endpoints = {f"{name}_endpoint": f"{provider.url}/{name}" for name in names}
                self.respond(200, endpoints | {"issuer": provider.url, "jwks_uri": f"{provider.url}/keys"})
            case "/keys":
                key = jwt.algorithms.RSAAlgorithm.to_jwk(provider.key.public_key(), as_dict=True)
                self.respond(200, {"keys": [key | {"kid": "1"}]})
            case "/authorization":
                self.authorize(dict(parse_qsl(address.query)))
            case "/userinfo":
                person = provider.tokens.get(self.headers["Authorization"])
                self.respond(200 if person else 401, person)
            case _:
                self.respond(404)

    def authorize(self, query):
        if (query["client_id"], query["response_type"]) != (CLIENT_ID, "code"):
            outcome = {"error": "unauthorized_client"}
        elif not {"openid", "email"} <= set(query["scope"].split()):
            outcome = {"error": "invalid_scope"}
        elif self.server.person is None:
            outcome = {"error": "access_denied"}
        else:
            outcome = {"code": secrets.token_hex()}
            self.server.codes[outcome["code"], query["redirect_uri"]] = self.server.person
        self.respond(
            302, Location=f"{query['redirect_uri']}?{urlencode(outcome | {'state': query['state']})}"
        )

    def do_POST(self):
        form, provider = (
            dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode())),
            self.server,
        )
        if (form["client_id"], form["client_secret"]) != (CLIENT_ID, SECRET):
            self.respond(401, {"error": "invalid_client"})
        elif person := provider.codes.pop((form["code"], form["redirect_uri"]), None):
            token = secrets.token_hex()
            provider.tokens[f"Bearer {token}"] = person
            identity = jwt.encode(person | provider.claims, provider.key, "RS256", {"kid": "1"})
            self.respond(200, {"access_token": token, "token_type": "Bearer", "id_token": identity})
        else:
            self.respond(400, {"error": "invalid_grant"})

    def respond(self, status, body=None, **headers):
        self.send_response(status)
        for name, value in {"Content-Type": "application/json", **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())


@pytest.fixture
def identity_provider(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with IdentityProvider() as provider:
        threading.Thread(target=provider.serve_forever, args=[0.02], daemon=True).start()
        yield provider
        provider.shutdown()

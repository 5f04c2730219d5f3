"""The settings that take more than one variable's plain value."""

from collections.abc import Mapping
from typing import Any, NamedTuple
from urllib.parse import unquote, urlsplit

from django.core.exceptions import ImproperlyConfigured

_MAIL_PORTS = {"smtp": 25, "smtp+tls": 587, "smtps": 465}
_PROVIDERS = {"ORCID": "orcid", "GITHUB": "github", "OIDC": "openid_connect"}


class MailServer(NamedTuple):
    scheme: str
    host: str
    port: int
    user: str
    password: str


def mail_server(url: str) -> MailServer:
    try:
        parts = urlsplit(url)
        port = parts.port or _MAIL_PORTS.get(parts.scheme)
    except ValueError:
        port = None
    if not (port and parts.scheme in _MAIL_PORTS and parts.hostname):
        # The value is not quoted, as it holds a password.
        raise ImproperlyConfigured(
            "EMAIL_URL must look like smtp+tls://USER:PASSWORD@HOST:PORT, or start with smtps:// or smtp://. "
            "Percent-encode any / ? # in the password."
        )
    user, password = unquote(parts.username or ""), unquote(parts.password or "")
    return MailServer(parts.scheme, parts.hostname, port, user, password)


def sign_in_providers(variables: Mapping[str, str]) -> dict[str, dict[str, Any]]:
    """allauth's settings for each provider that has a client id."""
    return {
        provider: {"APPS": [_client(variables, name)]}
        for name, provider in _PROVIDERS.items()
        if variables.get(f"SCIBOARD_{name}_CLIENT_ID")
    }


def _client(variables: Mapping[str, str], name: str) -> dict[str, Any]:
    def required(suffix: str) -> str:
        if value := variables.get(f"SCIBOARD_{name}_{suffix}"):
            return value
        raise ImproperlyConfigured(f"SCIBOARD_{name}_CLIENT_ID is set, so set SCIBOARD_{name}_{suffix} too.")

    client = {"client_id": required("CLIENT_ID"), "secret": required("SECRET")}
    if name != "OIDC":
        return client
    return {
        **client,
        "provider_id": "sso",
        "name": variables.get("SCIBOARD_OIDC_NAME") or "single sign-on",
        "settings": {"server_url": required("URL").rstrip("/")},
    }

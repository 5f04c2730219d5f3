"""Reading the environment's variables. No message quotes a value that may hold a password."""

import ipaddress
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import SplitResult, unquote, urlsplit

import click
import dj_database_url
from django.core.exceptions import ImproperlyConfigured

from scoring import Limits

_ENCODE = "Percent-encode any / ? # % [ ] in the password."
_SQLITE = "django.db.backends.sqlite3"
_SQLITE_OPTIONS = {
    "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
    # Take the write lock up front: a reader that turns writer fails at once instead of waiting.
    "transaction_mode": "IMMEDIATE",
    "timeout": 30,
}
_MAIL_PORTS = {"smtp": 25, "smtp+tls": 587, "smtps": 465}
_PROVIDERS = {"ORCID": "orcid", "GITHUB": "github", "OIDC": "openid_connect"}


class BadSetting(ImproperlyConfigured, click.ClickException):
    """Whichever import first reads the settings, a command shows this as one line."""


class MailServer(NamedTuple):
    scheme: str
    host: str
    port: int
    user: str
    password: str


def whole_number(name: str, default: int, *, least: int = 1) -> int:
    value = os.environ.get(name) or str(default)
    if not value.isdecimal() or int(value) < least:
        raise BadSetting(f"{name} must be a whole number, {least} or more, not {value!r}.")
    return int(value)


def choice(name: str, *choices: str) -> str:
    """The first choice is the default."""
    value = os.environ.get(name) or choices[0]
    if value not in choices:
        raise BadSetting(f"{name} must be {' or '.join(choices)}, not {value!r}.")
    return value


def limits() -> Limits:
    # Only a worker reads this one, but the site should not start without it being right.
    whole_number("SCIBOARD_MAX_CACHE_BYTES", 0, least=0)
    try:
        return Limits.from_environment()
    except ValueError as error:
        raise BadSetting(str(error)) from None


def origin(name: str) -> str:
    url = os.environ.get(name, "").strip().rstrip("/")
    if not url:
        return ""
    parts = _split(url, "https", "http")
    if not (parts and parts.hostname) or parts.path or parts.query or parts.fragment or parts.username:
        raise BadSetting(f"{name} must look like https://HOST or http://HOST:PORT, with no path.")
    return parts.geturl().lower()


def networks(name: str, default: str) -> list[ipaddress.IPv4Network | ipaddress.IPv6Network]:
    entries = (os.environ.get(name) or default).replace(",", " ").split()
    try:
        return [ipaddress.ip_network(entry, strict=False) for entry in entries]
    except ValueError as error:
        raise BadSetting(f"{name} must list addresses or networks, such as 10.0.0.0/8: {error}.") from None


def database(data_dir: Path) -> dict[str, Any]:
    url = os.environ.get("DATABASE_URL")
    if not url:
        config: dict[str, Any] = {"ENGINE": _SQLITE, "NAME": str(data_dir / "sciboard.sqlite3")}
    else:
        config = _parsed_database(url)
    defaults = _SQLITE_OPTIONS if config["ENGINE"] == _SQLITE else {"connect_timeout": 5}
    options = {**defaults, **config.get("OPTIONS", {})}
    return {**config, "OPTIONS": options, "CONN_MAX_AGE": 60, "CONN_HEALTH_CHECKS": True}


def _parsed_database(url: str) -> dict[str, Any]:
    parts = _split(url, "postgres", "postgresql", "pgsql", "sqlite")
    if not (parts and parts.path.strip("/")):
        raise BadSetting(f"DATABASE_URL must look like postgres://USER:PASSWORD@HOST/NAME. {_ENCODE}")
    return dict(dj_database_url.parse(url))


def redis_url() -> str:
    url = os.environ.get("REDIS_URL", "")
    parts = _split(url, "redis", "rediss")
    if url and not (parts and parts.hostname and (parts.path.strip("/") or "0").isdecimal()):
        raise BadSetting(f"REDIS_URL must look like redis://HOST:6379/0 or redis://:PASSWORD@HOST. {_ENCODE}")
    return url


def file_storage() -> dict[str, Any]:
    if not (bucket := os.environ.get("SCIBOARD_S3_BUCKET")):
        return {"BACKEND": "sciboard.config.folder_storage.FolderStorage"}
    options = {
        "bucket_name": bucket,
        "endpoint_url": origin("SCIBOARD_S3_ENDPOINT") or None,
        "region_name": os.environ.get("SCIBOARD_S3_REGION") or "us-east-1",
        # Without these two, boto3 would search the machine and its network for credentials.
        "access_key": _required(os.environ, "SCIBOARD_S3_ACCESS_KEY", by="SCIBOARD_S3_BUCKET"),
        "secret_key": _required(os.environ, "SCIBOARD_S3_SECRET_KEY", by="SCIBOARD_S3_BUCKET"),
    }
    return {"BACKEND": "sciboard.config.bucket_storage.BucketStorage", "OPTIONS": options}


def mail_server(url: str) -> MailServer:
    parts = _split(url, *_MAIL_PORTS)
    if not (parts and parts.hostname):
        raise BadSetting(
            "EMAIL_URL must look like smtp+tls://USER:PASSWORD@HOST:PORT, or start with smtps:// or smtp://. "
            + _ENCODE
        )
    user, password = unquote(parts.username or ""), unquote(parts.password or "")
    return MailServer(parts.scheme, parts.hostname, parts.port or _MAIL_PORTS[parts.scheme], user, password)


def sign_in_providers(variables: Mapping[str, str]) -> dict[str, dict[str, Any]]:
    """allauth's settings for each provider that has a client id."""
    return {
        provider: {"APPS": [_client(variables, name)]}
        for name, provider in _PROVIDERS.items()
        if variables.get(f"SCIBOARD_{name}_CLIENT_ID")
    }


def _client(variables: Mapping[str, str], name: str) -> dict[str, Any]:
    def required(suffix: str) -> str:
        return _required(variables, f"SCIBOARD_{name}_{suffix}", by=f"SCIBOARD_{name}_CLIENT_ID")

    client = {"client_id": required("CLIENT_ID"), "secret": required("SECRET")}
    if name != "OIDC":
        return client
    issuer = _split(required("URL"), "https", "http")
    if not (issuer and issuer.hostname):
        raise BadSetting(
            "SCIBOARD_OIDC_URL must be the provider's issuer, such as https://login.example.org."
        )
    return {
        **client,
        "provider_id": "sso",
        "name": variables.get("SCIBOARD_OIDC_NAME") or "single sign-on",
        "settings": {"server_url": issuer.geturl().rstrip("/")},
    }


def _required(variables: Mapping[str, str], name: str, *, by: str) -> str:
    if value := variables.get(name):
        return value
    raise BadSetting(f"{by} is set, so set {name} too.")


def _split(url: str, *schemes: str) -> SplitResult | None:
    """None unless it is a well-formed address with one of these schemes."""
    try:
        parts = urlsplit(url)
        has_port_zero = parts.port == 0
    except ValueError:
        return None
    # After a bare / or # in a password, its start would pass for the host, and be quoted in errors.
    is_cut_short = "@" in parts.path + parts.fragment
    return parts if parts.scheme in schemes and not (has_port_zero or is_cut_short) else None

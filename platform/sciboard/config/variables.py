"""Reading the environment's variables. No message quotes a value that may hold a password."""

import ipaddress
import json
import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import SplitResult, unquote, urlsplit

import click
import dj_database_url
from django.core.exceptions import ImproperlyConfigured

from sciboard.config import endpoints
from sciboard.config.endpoints import VARIABLE_PREFIX, NamedEndpoint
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
_ENDPOINT_SETTINGS = ("URL", "MODEL", "KEY", "PARAMETERS", "CONCURRENCY", "TIMEOUT", "RETRIES")
_ENDPOINT_VARIABLE = re.compile(rf"{VARIABLE_PREFIX}([A-Z0-9_]{{1,50}})_(?:{'|'.join(_ENDPOINT_SETTINGS)})")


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


def named_endpoints() -> dict[str, NamedEndpoint]:
    """The chat endpoints that the site may call, by their names in lower case."""
    found = {}
    for variable in sorted(name for name, value in os.environ.items() if value):
        if match := _ENDPOINT_VARIABLE.fullmatch(variable):
            found[match[1].lower()] = _endpoint(match[1], by=variable)
        elif variable.startswith(VARIABLE_PREFIX):
            raise BadSetting(
                f"{variable} is no setting. Write {VARIABLE_PREFIX}, a name in capitals, an underscore, "
                f"and one of {', '.join(_ENDPOINT_SETTINGS)}."
            )
    return found


def _endpoint(name: str, *, by: str) -> NamedEndpoint:
    prefix = f"{VARIABLE_PREFIX}{name}_"
    url, model = (_required(os.environ, prefix + part, by=by).strip() for part in ("URL", "MODEL"))
    key = os.environ.get(f"{prefix}KEY", "").strip()
    if not endpoints.is_plain_address(url):
        raise BadSetting(f"{prefix}URL must look like https://HOST/v1, with no password or query.")
    if not endpoints.could_be_key(key):
        raise BadSetting(f"{prefix}KEY holds characters that no key has. Copy it again.")
    return NamedEndpoint(
        name=name.lower(),
        url=url,
        model=model,
        key=key,
        parameters=_request_parameters(f"{prefix}PARAMETERS"),
        concurrency=whole_number(f"{prefix}CONCURRENCY", endpoints.DEFAULT_CONCURRENCY),
        timeout=whole_number(f"{prefix}TIMEOUT", endpoints.DEFAULT_TIMEOUT),
        retries=whole_number(f"{prefix}RETRIES", endpoints.DEFAULT_RETRIES, least=0),
    )


def _request_parameters(name: str) -> dict[str, Any]:
    try:
        parameters = json.loads(os.environ.get(name) or "{}", parse_constant=str)
    except ValueError:
        parameters = None
    if not isinstance(parameters, dict) or endpoints.OWN_FIELDS & parameters.keys():
        raise BadSetting(
            f'{name} must be a JSON object such as {{"max_tokens": 2000}}, without model, messages or stream.'
        )
    return parameters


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

"""What holds for a chat endpoint's settings, whether a command or the site's environment gives them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import httpx

DEFAULT_CONCURRENCY, MOST_CONCURRENCY = 4, 256
DEFAULT_TIMEOUT = 300
DEFAULT_RETRIES = 5
DEFAULT_SEED = 0
#: The fields of a request that no parameter may set.
OWN_FIELDS = frozenset({"model", "messages", "stream"})
VARIABLE_PREFIX = "SCIBOARD_ENDPOINT_"


@dataclass(frozen=True, kw_only=True)
class NamedEndpoint:
    """One that the operator lets the site call."""

    name: str
    url: str
    model: str
    key: str = field(default="", repr=False)
    parameters: Mapping[str, Any] = field(default_factory=dict)
    concurrency: int = DEFAULT_CONCURRENCY
    timeout: float = DEFAULT_TIMEOUT
    retries: int = DEFAULT_RETRIES

    def __str__(self) -> str:
        return f"{self.name}: {self.model} at {httpx.URL(self.url).host}"


def request_fields(parameters: Mapping[str, Any], seed: int = DEFAULT_SEED) -> dict[str, Any]:
    """A parameter that is None leaves its field out."""
    fields = {"temperature": 0, "seed": seed, **parameters}
    return {name: value for name, value in fields.items() if value is not None}


def is_plain_address(text: str) -> bool:
    """Without a password or a query, since journals and messages hold it."""
    try:
        url = httpx.URL(text)
    except httpx.InvalidURL:
        return False
    has_host = url.scheme in ("http", "https") and bool(url.host) and 0 < (url.port or 80) < 2**16
    return has_host and not (url.userinfo or url.query)


def could_be_key(text: str) -> bool:
    """Any other would be quoted by the error about its header."""
    return text.isascii() and text.isprintable()

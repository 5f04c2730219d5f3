"""An OpenAI-compatible chat endpoint, and how it is to be asked."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True, kw_only=True)
class Controls:
    """What advice calls the settings: a command has options, and a site has variables."""

    url: str
    model: str
    key: str
    concurrency: str
    timeout: str
    parameters: str
    #: How a field of the requests is left out, with `{}` for its name.
    leaving_out: str
    #: Sentences on how to go on after a stop, and how to do without the replies that fail.
    resuming: str
    skipping: str = ""


@dataclass(frozen=True, kw_only=True)
class Endpoint:
    url: str
    model: str
    key: str = field(repr=False)
    #: The rest of each request's body.
    parameters: Mapping[str, Any]
    concurrency: int
    timeout: float
    retries: int
    controls: Controls

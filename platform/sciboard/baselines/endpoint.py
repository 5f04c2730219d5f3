"""Asking an OpenAI-compatible chat endpoint. The `openai` library retries, and honours `Retry-After`."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import httpx
import openai

from sciboard.baselines.faults import KEY_VARIABLE, read_error
from sciboard.baselines.replies import Outcome, Reply, read_completion
from sciboard.errors import Declined

#: The library insists on a key, which a local server ignores.
_NO_KEY = "no-key-given"
_CONNECT_SECONDS = 10


@dataclass(frozen=True, kw_only=True)
class Endpoint:
    url: str
    model: str
    #: The rest of each request's body.
    parameters: Mapping[str, Any]
    timeout: float
    retries: int
    key: str = field(default_factory=lambda: os.environ.get(KEY_VARIABLE, "").strip(), repr=False)

    def __post_init__(self) -> None:
        if not _is_plain_address(self.url):
            raise Declined("Give --api-url as in http://localhost:8001/v1, with no password or query.")
        if not (self.key.isascii() and self.key.isprintable()):
            raise Declined(f"{KEY_VARIABLE} holds characters that no key has. Copy it again.")

    def client(self) -> openai.AsyncOpenAI:
        return openai.AsyncOpenAI(
            base_url=self.url,
            api_key=self.key or _NO_KEY,
            timeout=openai.Timeout(self.timeout, connect=_CONNECT_SECONDS),
            max_retries=self.retries,
            # Items may be secret, and go to the address given and no other.
            http_client=openai.DefaultAsyncHttpxClient(follow_redirects=False),
        )

    async def ask(self, client: openai.AsyncOpenAI, messages: list[Any]) -> Reply:
        """Raises `Declined` for an error that every other item would get too."""
        try:
            response = await client.chat.completions.with_raw_response.create(
                model=self.model, messages=messages, extra_body=dict(self.parameters)
            )
        except openai.APITimeoutError:
            return Reply(
                outcome=Outcome.FAILED, text="The request timed out. Check --api-url, or raise --timeout."
            )
        except openai.APIConnectionError as error:
            cause = error.__cause__ or error
            # By name, as the class belongs to whichever HTTP client the library uses.
            if type(cause).__name__ in ("ReadError", "WriteError", "RemoteProtocolError"):
                return Reply(outcome=Outcome.FAILED, text=f"The endpoint dropped the connection. {cause}")
            raise Declined(f"{self.url} cannot be reached: {cause}") from None
        except openai.APIStatusError as error:
            return read_error(error.status_code, self._without_key(error.response.text))
        text = response.http_response.text
        try:
            body = response.http_response.json()
        except ValueError:
            return read_completion(self._without_key(text))
        match body:
            # Once a model has begun, OpenRouter sends an error with status 200.
            case {"error": {"code": int(status)}} if 400 <= status < 600:
                return read_error(status, self._without_key(text))
        return read_completion(body)

    def _without_key(self, text: str) -> str:
        return re.sub(rf"\b{re.escape(self.key)}(?!\w)", "[key]", text) if self.key else text


def _is_plain_address(text: str) -> bool:
    try:
        url = httpx.URL(text)
    except httpx.InvalidURL:
        return False
    has_host = url.scheme in ("http", "https") and bool(url.host) and 0 < (url.port or 80) < 2**16
    return has_host and not (url.userinfo or url.query)

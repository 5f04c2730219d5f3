"""Asking an OpenAI-compatible chat endpoint. The `openai` library retries, and honours `Retry-After`."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import httpx
import openai

from sciboard.baselines.replies import Outcome, Reply, read_completion
from sciboard.errors import Declined

KEY_VARIABLE = "OPENAI_API_KEY"

#: The library insists on a key, which a local server ignores.
_NO_KEY = "no-key-given"
_CONNECT_SECONDS = 10
_WRONG_KEY = f"The endpoint does not accept the key. Set {KEY_VARIABLE} to one that may use this model."
_WRONG_MODEL = "The endpoint has no such model. Check --model, and --api-url, which usually ends in /v1."
_ADVICE = {
    401: _WRONG_KEY,
    403: _WRONG_KEY,
    404: _WRONG_MODEL,
    429: "The endpoint's rate limit or quota is used up. Try later, or with a lower --concurrency.",
}
#: Some servers report these with status 400, as if one item were at fault.
_ADVICE_BY_MESSAGE = {
    re.compile(r"api.key.{0,10}(not valid|invalid)|(invalid|incorrect).api.key", re.I): _WRONG_KEY,
    re.compile(r"model\W?(\s\S+)?.(not.found|does not exist)|(invalid|unknown|not a valid).model\b", re.I): (
        _WRONG_MODEL
    ),
}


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
            return self._error_reply(error.status_code, error.response.text)
        try:
            return read_completion(response.http_response.json())
        except ValueError:
            return read_completion(response.http_response.text)

    def _error_reply(self, status: int, body: str) -> Reply:
        body = re.sub(rf"\b{re.escape(self.key)}(?!\w)", "[key]", body) if self.key else body
        message = f"Status {status}: {' '.join(body.split()):.400}"
        if status >= 500 or status in (408, 409):
            return Reply(outcome=Outcome.FAILED, text=message)
        if status not in (400, 413, 422):
            raise Declined(f"{_ADVICE.get(status, 'The endpoint does not accept chat requests.')}\n{message}")
        for pattern, advice in _ADVICE_BY_MESSAGE.items():
            if pattern.search(message):
                raise Declined(f"{advice}\n{message}")
        return Reply(outcome=Outcome.REJECTED, text=message)


def _is_plain_address(text: str) -> bool:
    try:
        url = httpx.URL(text)
    except httpx.InvalidURL:
        return False
    has_host = url.scheme in ("http", "https") and bool(url.host) and 0 < (url.port or 80) < 2**16
    return has_host and not (url.userinfo or url.query)

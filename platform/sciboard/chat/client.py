"""The one module that calls a model. The `openai` library retries, and honours `Retry-After`."""

import json
import re
from collections.abc import Mapping
from typing import Any

import openai

from sciboard.chat.endpoint import Endpoint
from sciboard.chat.faults import read_error
from sciboard.chat.replies import Outcome, Reply, read_completion
from sciboard.errors import Declined

#: The library insists on a key, which a local server ignores.
_NO_KEY = "no-key-given"
_CONNECT_SECONDS = 10
#: In the error of a server that fails on structured output, where others reject it.
_FORMAT = re.compile(r"response.format|schema|grammar|structured", re.IGNORECASE)


class Client:
    def __init__(self, endpoint: Endpoint) -> None:
        self._endpoint = endpoint
        #: Whether the server accepts `response_format`, once that is known.
        self._takes_format: bool | None = None
        self._client = openai.AsyncOpenAI(
            base_url=endpoint.url,
            api_key=endpoint.key or _NO_KEY,
            timeout=openai.Timeout(endpoint.timeout, connect=_CONNECT_SECONDS),
            max_retries=endpoint.retries,
            # Items may be secret, and go to the address given and no other.
            http_client=openai.DefaultAsyncHttpxClient(follow_redirects=False),
        )

    async def close(self) -> None:
        await self._client.close()

    async def ask(self, messages: list[Any], response_format: Mapping[str, Any] | None = None) -> Reply:
        """Raises `Declined` for an error that every other request would get too."""
        if not response_format or self._takes_format is False:
            return await self._send(messages)
        reply = await self._send(messages, response_format=response_format)
        if reply.is_from_model:
            self._takes_format = True
        # Servers word their refusal of the field in too many ways. What tells is a reply without it.
        elif not self._takes_format and (reply.outcome == Outcome.REJECTED or _FORMAT.search(reply.text)):
            reply = await self._send(messages)
            if reply.is_from_model and self._takes_format is None:
                self._takes_format = False
        return reply

    async def _send(self, messages: list[Any], **fields: object) -> Reply:
        endpoint, controls = self._endpoint, self._endpoint.controls
        try:
            response = await self._client.chat.completions.with_raw_response.create(
                model=endpoint.model, messages=messages, extra_body={**fields, **endpoint.parameters}
            )
        except openai.APITimeoutError:
            advice = f"Check {controls.url}, or raise {controls.timeout}."
            return Reply(outcome=Outcome.FAILED, text=f"The request timed out. {advice}")
        except openai.APIConnectionError as error:
            cause = error.__cause__ or error
            said = self._fit_to_show(str(cause))
            # By name, as the class belongs to whichever HTTP client the library uses.
            if type(cause).__name__ in ("ReadError", "WriteError", "RemoteProtocolError"):
                return Reply(outcome=Outcome.FAILED, text=f"The endpoint dropped the connection. {said}")
            raise Declined(f"{endpoint.url} cannot be reached: {said}") from None
        except openai.APIStatusError as error:
            return read_error(error.status_code, self._fit_to_show(error.response.text), controls)
        text = response.http_response.text
        # A model's own words stay as they are: a local server's key may be an ordinary word.
        if (reply := read_completion(_parsed(text))).is_from_model:
            return reply
        text = self._fit_to_show(text)
        match body := _parsed(text):
            # Once a model has begun, OpenRouter sends an error with status 200.
            case {"error": {"code": int(status)}} if 400 <= status < 600:
                return read_error(status, text, controls)
        return read_completion(body)

    def _fit_to_show(self, text: str) -> str:
        """Without the key, and without NUL, which a database refuses."""
        key, text = self._endpoint.key, text.replace("\0", "")
        return re.sub(rf"(?<!\w){re.escape(key)}(?!\w)", "[key]", text) if key else text


def _parsed(text: str) -> Any:
    try:
        return json.loads(text.removeprefix("\ufeff"))
    except ValueError:
        return text

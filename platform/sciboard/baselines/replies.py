"""What an endpoint said to one item."""

from enum import StrEnum
from typing import Any

from pydantic import BaseModel, ValidationError


class Outcome(StrEnum):
    ANSWERED = "answered"
    EMPTY = "empty"
    #: By the model or a content filter.
    REFUSED = "refused"
    CUT_OFF = "cut off"
    #: By the endpoint, which would not take the request.
    REJECTED = "rejected"
    #: No reply came, retries included.
    FAILED = "failed"


class Reply(BaseModel):
    outcome: Outcome
    #: The model's words, or else what went wrong.
    text: str
    input_tokens: int = 0
    output_tokens: int = 0
    raw: Any = None

    @property
    def is_from_model(self) -> bool:
        return self.outcome not in (Outcome.REJECTED, Outcome.FAILED)


class _Part(BaseModel):
    type: str = "text"
    text: str = ""


class _Message(BaseModel):
    content: str | list[_Part] | None = None
    refusal: str | None = None


class _Choice(BaseModel):
    message: _Message | None = None
    finish_reason: str | None = None


class _Usage(BaseModel):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


class _Completion(BaseModel):
    """Looser than the `openai` library's own, since compatible servers leave much out."""

    choices: list[_Choice] | None
    usage: _Usage | None = None


def read_completion(body: Any) -> Reply:
    try:
        completion = _Completion.model_validate(body)
    except ValidationError:
        return Reply(outcome=Outcome.FAILED, text=f"This is not a chat completion: {body!s:.200}", raw=body)
    choice = completion.choices[0] if completion.choices else _Choice()
    message, usage = choice.message or _Message(), completion.usage or _Usage()
    text = message.content or message.refusal or ""
    if isinstance(text, list):
        text = "\n".join(part.text for part in text if part.type == "text")
    return Reply(
        outcome=Outcome.REFUSED if message.refusal else _outcome(choice.finish_reason, text),
        text=text,
        input_tokens=usage.prompt_tokens or 0,
        output_tokens=usage.completion_tokens or 0,
        raw=body,
    )


def _outcome(finish_reason: str | None, text: str) -> Outcome:
    endings = {"length": Outcome.CUT_OFF, "content_filter": Outcome.REFUSED, "error": Outcome.FAILED}
    has_words = text.rpartition("</think>")[2].strip()
    return endings.get(finish_reason or "", Outcome.ANSWERED if has_words else Outcome.EMPTY)

"""What an endpoint said to one request."""

from collections import Counter
from collections.abc import Collection
from enum import StrEnum
from typing import Any

from pydantic import BaseModel, ValidationError


class Outcome(StrEnum):
    ANSWERED = "answered"
    EMPTY = "empty"
    #: By the model or a content filter.
    REFUSED = "refused"
    #: At the token limit, or by any other ending that is not a normal stop.
    CUT_OFF = "cut off"
    #: By the endpoint, which would not take the request.
    REJECTED = "rejected"
    #: No reply came, retries included, or the server broke it off.
    FAILED = "failed"


#: By `finish_reason`. Any other reason counts as cut off.
_ENDINGS = {
    **dict.fromkeys(("", "stop", "stop_sequence", "eos", "eos_token", "end_turn"), Outcome.ANSWERED),
    **dict.fromkeys(("content_filter", "refusal", "safety", "recitation"), Outcome.REFUSED),
    **dict.fromkeys(("error", "abort", "cancelled", "insufficient_system_resource"), Outcome.FAILED),
}


class Reply(BaseModel):
    outcome: Outcome
    #: The model's words, or else what went wrong.
    text: str
    input_tokens: int = 0
    output_tokens: int = 0
    finish_reason: str = ""
    raw: Any = None

    @property
    def is_from_model(self) -> bool:
        return self.outcome not in (Outcome.REJECTED, Outcome.FAILED)


def count_outcomes(replies: Collection[Reply]) -> str:
    counts = Counter(reply.outcome for reply in replies)
    return f"Replies: {', '.join(f'{counts[one]:,} {one}' for one in Outcome if counts[one])}."


def count_tokens(replies: Collection[Reply]) -> str:
    read, written = sum(one.input_tokens for one in replies), sum(one.output_tokens for one in replies)
    return f"Tokens: {read:,} in, {written:,} out."


class _Part(BaseModel):
    type: str = "text"
    text: str = ""


class _Message(BaseModel):
    content: str | list[_Part] | None = None
    refusal: str | None = None


class _Choice(BaseModel):
    message: _Message | None = None
    finish_reason: str | None = None
    error: Any = None


class _Usage(BaseModel):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


class _Completion(BaseModel):
    """Looser than the `openai` library's own, since compatible servers leave much out."""

    choices: list[_Choice] | None
    usage: _Usage | None = None
    error: Any = None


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
    reason = choice.finish_reason or ""
    outcome = Outcome.REFUSED if message.refusal else _outcome(reason, text)
    if completion.error or outcome == Outcome.FAILED:
        cause = completion.error or choice.error or f"its finish_reason is {reason!r}"
        outcome, text = Outcome.FAILED, f"The endpoint broke off the reply: {cause!s:.200}"
    return Reply(
        outcome=outcome,
        text=text,
        input_tokens=usage.prompt_tokens or 0,
        output_tokens=usage.completion_tokens or 0,
        finish_reason=reason,
        raw=body,
    )


def _outcome(finish_reason: str, text: str) -> Outcome:
    # Gemini adds a cause, as in "content_filter: RECITATION".
    outcome = _ENDINGS.get(finish_reason.partition(":")[0].strip().lower(), Outcome.CUT_OFF)
    has_words = text.rpartition("</think>")[2].strip()
    return Outcome.EMPTY if outcome == Outcome.ANSWERED and not has_words else outcome

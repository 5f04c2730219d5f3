"""What an endpoint's error means: whether one item or the whole run is at fault, and what to change."""

import re
from collections.abc import Iterable

from sciboard.chat.endpoint import Controls
from sciboard.chat.replies import Outcome, Reply
from sciboard.errors import Declined

# Each is filled in from an endpoint's `Controls`.
_WRONG_KEY = "The endpoint does not accept the key. Set {0.key} to one that may use this model."
_WRONG_MODEL = "The endpoint has no such model. Check {0.model}, and {0.url}, which usually ends in /v1."
_NO_CREDIT = "The account or its key is out of credit. Add some. {0.resuming}"
_ADVICE_BY_STATUS = {
    401: _WRONG_KEY,
    402: _NO_CREDIT,
    403: _WRONG_KEY,
    404: _WRONG_MODEL,
    429: "The endpoint's rate limit or quota is used up. Try later, or lower {0.concurrency}.",
}
#: Servers disagree on the status of these, and some give 400 as if one item were at fault.
_ADVICE_BY_MESSAGE = {
    r"api.key.{0,10}(not valid|invalid)|(invalid|incorrect).api.key": _WRONG_KEY,
    r"model\W?(\s\S+)?.(not.found|does not exist)|(invalid|unknown|not a valid).model\b": _WRONG_MODEL,
    r"server is pinned to": _WRONG_MODEL,
    r"insufficient.(credit|balance|quota)|credit balance|key limit exceeded": _NO_CREDIT,
}
_FLAGGED_INPUT = re.compile(r"requires moderation|input was flagged|flagged_input", re.IGNORECASE)
_OBJECTION = (
    r"(?:\b(?:unsupported|unknown|unrecogni[sz]ed|unexpected|invalid|deprecated|extra_forbidden|must be"
    r"|not (?:support(?:ed)?|permitted|allowed))\b|n't support)"
)


def read_error(status: int, body: str, controls: Controls) -> Reply:
    """Raises `Declined` for an error that every other item would get too."""
    message = f"Status {status}: {' '.join(body.split()):.400}"
    if status >= 500 or status in (408, 409):
        return Reply(outcome=Outcome.FAILED, text=message)
    # OpenRouter gives 403 for one moderated input, and quotes it: its words must not pick the advice.
    if status == 403 and _FLAGGED_INPUT.search(body):
        return Reply(outcome=Outcome.REJECTED, text=message)
    for pattern, advice in _ADVICE_BY_MESSAGE.items():
        if re.search(pattern, message, re.IGNORECASE):
            raise Declined(f"{advice.format(controls)}\n{message}")
    if status in (400, 413, 422):
        return Reply(outcome=Outcome.REJECTED, text=message)
    advice = _ADVICE_BY_STATUS.get(status, "The endpoint does not accept chat requests.")
    raise Declined(f"{advice.format(controls)}\n{message}")


def check_parameters(rejection: str, parameters: Iterable[str], controls: Controls) -> None:
    """Raises `Declined` if the rejection objects to one of the fields that every request has."""
    if names := [name for name in parameters if _objects_to(name, rejection)]:
        options = " ".join(map(controls.leaving_out.format, names))
        raise Declined(
            f"The endpoint does not accept the request's {' and '.join(names)}. "
            f"Set another value with {controls.parameters}, or send none with {options}.\n{rejection}"
        )


def _objects_to(name: str, rejection: str) -> bool:
    # A name before a colon and a value is only the request, quoted back.
    named = rf"\b{re.escape(name)}\b(?!\\?['\"]:\s*[-\d])"
    pattern = rf"{_OBJECTION}.{{0,50}}{named}|{named}.{{0,50}}{_OBJECTION}"
    return bool(re.search(pattern, rejection, re.IGNORECASE))

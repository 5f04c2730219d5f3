"""Turn the values of any format into text, or into plain JSON values."""

import json
import math
import re
from decimal import Decimal
from typing import Any

_SURROGATE = re.compile("[\ud800-\udfff]")
_OPTION_LETTER = re.compile(r"\s*[A-Za-z]\s*")
_WHOLE_NUMBER = re.compile(r"-?\d{1,100}")
_JSON_NUMBER = re.compile(r"-?(0|[1-9][0-9]*)(\.[0-9]+)?([eE][-+]?[0-9]+)?")


class Number(str):
    """A number as the file spells it."""

    __slots__ = ()


def _constant(name: str) -> Number | None:
    return None if name == "NaN" else Number(name)


JSON_DECODER = json.JSONDecoder(parse_int=Number, parse_float=Number, parse_constant=_constant, strict=False)


def as_text(value: Any) -> str:
    """A value's text, safe to store. No value at all is the empty text."""
    if isinstance(value, str):
        # Databases refuse NUL, and tokenizers refuse half a surrogate pair.
        text = str(value).replace("\0", "")
        return text if text.isascii() else _SURROGATE.sub("\ufffd", text)
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    if isinstance(value, bytes):
        return as_text(value.decode(errors="replace"))
    if isinstance(value, bool | list | tuple | dict):
        return json.dumps(as_plain(value), ensure_ascii=False)
    return str(value)


def as_answer(value: Any) -> str:
    """The text of a prediction, which may be a list."""
    if not isinstance(value, list):
        return as_text(value)
    parts = [as_answer(part) for part in value]
    if all(map(_OPTION_LETTER.fullmatch, parts)):
        return ",".join(part.strip() for part in parts)
    if len(parts) > 1 and all(isinstance(part, Number | int | float) for part in value):
        return f"[{', '.join(parts)}]"
    return ", ".join(parts)


def as_plain(value: Any) -> Any:
    """A value that `json.dumps` writes as standard JSON. Embedded files are dropped."""
    if isinstance(value, Number) and _WHOLE_NUMBER.fullmatch(value):
        return int(value)
    if isinstance(value, Number | float | Decimal):
        if not math.isfinite(number := float(value)):
            return None
        # The choice 0.50 has to go on equalling the answer 0.50.
        return str(value) if isinstance(value, Number) and repr(number) != value else number
    if isinstance(value, str):
        return as_text(value)
    if isinstance(value, dict):
        return {as_text(key): as_plain(one) for key, one in value.items() if not isinstance(one, bytes)}
    if isinstance(value, list | tuple):
        return [as_plain(one) for one in value if not isinstance(one, bytes)]
    if value is None or isinstance(value, bytes):
        return None
    return value if isinstance(value, int) else as_text(value)


def as_json(value: Any) -> str:
    """A value that was read, as JSON in which 0.50 is still the number 0.50. Embedded files are dropped."""
    if isinstance(value, Number | Decimal) and _JSON_NUMBER.fullmatch(str(value)):
        return str(value)
    if isinstance(value, dict):
        kept = ((key, one) for key, one in value.items() if not isinstance(one, bytes))
        return "{" + ", ".join(f"{json.dumps(str(key))}: {as_json(one)}" for key, one in kept) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(as_json(one) for one in value if not isinstance(one, bytes)) + "]"
    return json.dumps(value if isinstance(value, str) else as_plain(value))

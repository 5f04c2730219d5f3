"""The fields of a gold record, whether its file kept their types or wrote them all as text."""

import ast
import json
import re
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from string import ascii_uppercase
from typing import Any

_QUOTED = r"""(?:'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+")"""
#: pandas writes a list that it read from parquet as `['a' 'b']`, or inside a dict as `array([...], ...)`.
_NUMPY_SYNTAX = re.compile(rf"""({_QUOTED})(\s+(?=['"]))?|array\(|,\s*dtype=object\)""")


def text_of(value: Any) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return "" if value is None else str(value).strip()


def list_of(value: Any) -> list[str]:
    """A list's entries, as they are spelled. Anything else is a list of one, or of none if blank."""
    value = _structure(value)
    if isinstance(value, list):
        return [str(entry) for entry in value if entry is not None]
    return [text_of(value)] if text_of(value) else []


def mapping_of(value: Any) -> Mapping[str, Any]:
    value = _structure(value)
    return value if isinstance(value, Mapping) else {}


def lettered(value: Any) -> tuple[tuple[str, str], ...]:
    """Options with their letters, from a list or from an object keyed by letter."""
    if by_letter := mapping_of(value):
        return tuple((str(letter), text_of(text)) for letter, text in by_letter.items() if text is not None)
    return tuple(zip(ascii_uppercase, list_of(value), strict=False))


def _structure(value: Any) -> Any:
    is_spelled_out = isinstance(value, str) and value.lstrip().startswith(("[", "{"))
    return _parse_literal(value.strip()) if is_spelled_out else value


@lru_cache(maxsize=256)
def _parse_literal(text: str) -> Any:
    """A list or object in JSON's or Python's spelling; the text itself if it is neither."""
    with suppress(ValueError, RecursionError):
        return json.loads(text, parse_float=str, parse_int=str)
    with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        return ast.literal_eval(
            _NUMPY_SYNTAX.sub(lambda part: (part[1] or "") + ("," if part[2] else ""), text)
        )
    return text

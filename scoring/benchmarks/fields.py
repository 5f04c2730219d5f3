"""The fields of a gold record, whether its file preserved their types or wrote them all as text."""

from collections.abc import Mapping
from string import ascii_uppercase
from typing import Any

from scoring.literals import parse_literal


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


def web_address(value: Any) -> str:
    """Pages make a link of it, so other schemes are dropped."""
    return text_of(value) if text_of(value).lower().startswith(("http://", "https://")) else ""


def _structure(value: Any) -> Any:
    is_spelled_out = isinstance(value, str) and value.lstrip().startswith(("[", "{"))
    return parse_literal(value.strip()) if is_spelled_out else value

"""The entries of a set or a ranking."""

import unicodedata
from collections.abc import Collection
from typing import Any

from scoring.errors import WrongShape
from scoring.lists import Note
from scoring.reading.values import Number, as_text


def read_entries(value: list[Any] | dict[Any, Any], note: Note) -> list[str]:
    """As texts, each at its first place."""
    if value and isinstance(value, dict):
        raise WrongShape("is an object, not a list")
    entries = list(dict.fromkeys(_clean_texts(value) or map(read_entry, value)))
    if len(entries) < len(value):
        note("Lists with a repeated entry, which counts once")
    return entries


def _clean_texts(value: Collection[Any]) -> list[str] | None:
    """The usual list, checked as a whole, since a large split has millions of entries."""
    is_clean = (
        set(map(type, value)) == {str} and (joined := "".join(value)).isascii() and joined.isprintable()
    )
    return texts if is_clean and all(texts := list(map(str.strip, value))) else None


def read_entry(value: Any) -> str:
    if value is None or isinstance(value, list | dict):
        raise WrongShape("has an entry that is neither a text nor a number")
    if not (text := unicodedata.normalize("NFC", as_text(value)).strip()):
        raise WrongShape("has a blank entry")
    # pandas and NumPy write the label 3 as 3.0.
    return text.removesuffix(".0") if isinstance(value, Number | float) else text

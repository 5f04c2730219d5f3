"""Names that people type, which later reach tables, headers and mail."""

import unicodedata

from sciboard.errors import Declined

NAME_LENGTH = 80
_DIRECTION_OVERRIDES = frozenset("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")


def single_line(text: str) -> str:
    """The text with its control characters and runs of white space turned into single spaces."""
    visible = (
        " " if unicodedata.category(char) in {"Cc", "Cs"} or char in _DIRECTION_OVERRIDES else char
        for char in unicodedata.normalize("NFC", text)
    )
    return " ".join("".join(visible).split())


def clean_name(text: str) -> str:
    name = single_line(text)
    if not name:
        raise Declined("The name is empty.")
    if len(name) > NAME_LENGTH:
        raise Declined(f"The name has {len(name)} characters. Keep it to {NAME_LENGTH}.")
    return name

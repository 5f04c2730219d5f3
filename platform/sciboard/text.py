"""Names that people type, which later reach tables, headers and mail."""

import re
import unicodedata

from sciboard.errors import Declined

NAME_LENGTH = 80
_DIRECTION_OVERRIDES = frozenset("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")
#: The bidirectional classes of right-to-left letters, digits and controls.
_RIGHT_TO_LEFT = frozenset({"R", "AL", "AN", "RLE", "RLO", "RLI"})
#: What draws nothing and is no format character: Unicode's other default-ignorable code points, such as
#: Hangul's fillers and the variation selectors, and then the blank symbols, such as Braille's.
_BLANK = re.compile(
    "[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u2065\u3164\ufe00-\ufe0f\uffa0\ufff0-\ufff8\U000e0000-\U000e0fff"
    "\u2800\ufffc\U00013441\U00013442\U00016fe4\U0001d159]"
)


def single_line(text: str) -> str:
    """The text with its control characters and runs of white space turned into single spaces."""
    visible = (
        " " if unicodedata.category(char) in {"Cc", "Cs"} or char in _DIRECTION_OVERRIDES else char
        for char in unicodedata.normalize("NFC", text)
    )
    return " ".join("".join(visible).split())


def isolated(value: object) -> str:
    """Reads in its own direction and moves nothing around it, also where there is no markup for `<bdi>`."""
    text = str(value)
    if _RIGHT_TO_LEFT.isdisjoint(map(unicodedata.bidirectional, text)):
        return text
    return f"\N{FIRST STRONG ISOLATE}{text}\N{POP DIRECTIONAL ISOLATE}"


def clean_name(text: str) -> str:
    name = single_line(text)
    if not name:
        raise Declined("The name is empty.")
    if len(name) > NAME_LENGTH:
        raise Declined(f"The name has {len(name)} characters. Keep it to {NAME_LENGTH}.")
    return name


def is_invisible(text: str) -> bool:
    """Accents with no letter to stand on count as nothing."""
    return all(unicodedata.category(char).startswith("M") for char in _drawn(text))


def comparable(name: str) -> str:
    """Equal for names that differ only in case, spacing, invisible characters or a letter's variant form."""
    # Not left to the database, as SQLite folds the case of ASCII letters only.
    folded = unicodedata.normalize("NFKD", _drawn(name)).casefold()
    return _drawn(unicodedata.normalize("NFKD", folded))


def _drawn(text: str) -> str:
    unspaced = _BLANK.sub("", single_line(text)).replace(" ", "")
    return "".join(char for char in unspaced if unicodedata.category(char) != "Cf")

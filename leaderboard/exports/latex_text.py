"""Any text as LaTeX, and the room that it takes."""

import math
import re
import unicodedata

from anyascii import anyascii

from leaderboard.lettering import COMPUTER_MODERN, SERIF, ems, printable, wrapped
from sciboard.text import single_line

#: In points.
FONT_SIZE = 8
#: Makes DejaVu's large letters match those around them, and leaves them above 7 pt.
UNICODE_SCALE = 0.9
UNICODE_COMMAND = r"\sciboardtext"
#: Computer Modern is wider at 8 pt than its 10 pt design, and wider than Times or Libertine.
_WIDENING, _BOLD_WIDENING = 1.08, 1.15
#: Greek words and Vietnamese letters, of which pdflatex could only put an imitation together.
_BEYOND_ACCENTS = re.compile("[\u0370-\u03ff]{2}|[\u1ea0-\u1ef9]")

_GREEK_NAMES = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho varsigma sigma tau "
    "upsilon phi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega"
)
_GREEK = dict(zip("αβγδεζηθικλμνξπρςστυφχψωΓΔΘΛΞΠΣΥΦΨΩ", _GREEK_NAMES.split(), strict=True))
_SYMBOLS = {
    **{mark: f"\\{mark}" for mark in "&%#_{}"},
    # In braces, these start no optional argument, ligature or shorthand.
    **{mark: f"{{{mark}}}" for mark in "[]*"},
    **{mark: f"{mark}{{}}" for mark in "-'"},
    **{letter: f"\\ensuremath{{\\{name}}}" for letter, name in _GREEK.items()},
    **dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧο", "ABEZHIKMNOPTXo", strict=True)),
    **{
        letter: f"\\{name}{{}}"
        for letter, name in zip(
            "ßøØæÆœŒłŁı", ("ss", "o", "O", "ae", "AE", "oe", "OE", "l", "L", "i"), strict=True
        )
    },
    "\\": r"\textbackslash{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "$": r"\symbol{36}",
    '"': r"\texttt{\symbol{34}}",
    "`": r"\`{}",
    "–": "--{}",
    "—": "---{}",
    "‘": "{`}",
    "’": "{'}",
    "“": "{``}",
    "”": "{''}",
    "·": r"\ensuremath{\cdot}",
    "×": r"\ensuremath{\times}",
}
_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327",
        "`'^~=u.\"rHvdc",
        strict=True,
    )
)


def latex_text(text: str, room: float = math.inf) -> str:
    """Words that are wider than `room` points may break."""
    text = _printable(text)
    if not _needs_unicode(text):
        return _spelled(text, room, as_unicode=False)
    romanized = _spelled(anyascii(text), room, as_unicode=False)
    return f"{UNICODE_COMMAND}{{{_spelled(text, room, as_unicode=True)}}}{{{romanized}}}"


def text_width(text: str, *, is_bold: bool = False) -> float:
    """In points, and rather too much than too little."""
    text = _printable(text)
    return _width(text, _needs_unicode(text)) * (_BOLD_WIDENING if is_bold else 1)


def text_lines(text: str, room: float) -> list[str]:
    text = _printable(text)
    as_unicode = _needs_unicode(text)
    return wrapped(text, room, lambda piece: _width(piece, as_unicode))


def is_respelled(text: str) -> bool:
    return _printable(text) != single_line(text)


def _printable(text: str) -> str:
    text = single_line(text)
    return text if text.isascii() else printable(text, SERIF)


def _needs_unicode(text: str) -> bool:
    return not text.isascii() and (bool(_BEYOND_ACCENTS.search(text)) or not all(map(_spelling, text)))


def _width(text: str, as_unicode: bool) -> float:
    standard = _WIDENING * ems(anyascii(text), COMPUTER_MODERN)
    return FONT_SIZE * max(standard, UNICODE_SCALE * ems(text, SERIF) if as_unicode else 0)


def _spelled(text: str, room: float, *, as_unicode: bool) -> str:
    def word_of(word: str) -> str:
        joint = r"\allowbreak{}" if _width(word, as_unicode) > room else ""
        return joint.join(
            char if as_unicode and not char.isascii() else _spelling(char) or "" for char in word
        )

    return " ".join(map(word_of, text.split(" ")))


def _spelling(char: str) -> str | None:
    """As pdflatex sets it with no package, whatever the font encoding."""
    if char in _SYMBOLS or char.isascii():
        return _SYMBOLS.get(char, char)
    base, *marks = list(unicodedata.normalize("NFD", char))
    if base.isascii() and len(marks) == 1 and marks[0] in _ACCENTS:
        return f"\\{_ACCENTS[marks[0]]}{{{_spelling(base)}}}"
    return None

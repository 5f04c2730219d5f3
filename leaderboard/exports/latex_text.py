"""Any text as LaTeX that pdflatex sets with no package, whatever the font encoding."""

import unicodedata

from sciboard.text import single_line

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


def latex_text(text: str) -> str:
    """A character that the standard fonts lack is written as its code point."""
    return "".join(_spelling(char) or f"{{[}}U+{ord(char):04X}{{]}}" for char in single_line(text))


def _spelling(char: str) -> str | None:
    if char in _SYMBOLS or char.isascii():
        return _SYMBOLS.get(char, char)
    base, *marks = list(unicodedata.normalize("NFD", char))
    if base in _GREEK and marks == ["\u0301"]:
        return rf"\ensuremath{{\acute{{\{_GREEK[base]}}}}}"
    spelling = _spelling(base) if marks else None
    if spelling is None or not _ACCENTS.keys() >= set(marks):
        return None
    for mark in marks:
        spelling = f"\\{_ACCENTS[mark]}{{{spelling}}}"
    return spelling

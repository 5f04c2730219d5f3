"""TeX within users' text, as MathML, which browsers set without a script."""

import re

import nh3
from django.utils.html import escape
from math_core import LatexError, LatexToMathML

LONGEST_FORMULA = 2000
#: Characters of TeX that are converted in one text.
MOST_TEX = 20_000

TAGS = {
    *("math", "mrow", "mi", "mn", "mo", "mtext", "mspace", "mpadded", "mphantom", "mstyle", "menclose"),
    *("mfrac", "msqrt", "mroot", "msub", "msup", "msubsup", "munder", "mover", "munderover"),
    *("mmultiscripts", "mprescripts", "mtable", "mtr", "mtd"),
}
_ATTRIBUTES = {
    *("display", "displaystyle", "scriptlevel", "mathvariant", "linethickness", "width", "height", "depth"),
    *("form", "stretchy", "symmetric", "largeop", "movablelimits", "minsize", "maxsize", "lspace", "rspace"),
    *("accent", "accentunder", "notation", "class"),
}
ATTRIBUTES = dict.fromkeys(TAGS, _ATTRIBUTES)

DOLLARS = re.compile(
    r"""
    (?<!\\) \$\$ (?P<display> (?:[^$\\]|\\.)++ ) \$\$
    | (?<![\\$]) (?: (?<![0-9]) | (?=\$\\) ) \$  # after a digit, only as in 18$\pi$
      (?! [\s),;:?/] | [0-9][0-9.,]*+ \s+ [A-Za-z]{2} )  # "in $)" and "$5 and" are money
      (?P<inline> (?:[^$\\]|\\.)++ )
      (?<!\s) \$ (?![0-9])
    """,
    re.VERBOSE | re.DOTALL,
)
#: In Markdown these are escaped brackets, so only plain text has them.
_BRACKETS = r"\\\( (?P<round> (?:[^\\]|\\[^()])++ ) \\\) | \\\[ (?P<square> (?:[^\\]|\\[^][])++ ) \\\]"
_DELIMITED = re.compile(f"{DOLLARS.pattern} | {_BRACKETS}", DOLLARS.flags)
_COMMAND = re.compile(r"\\[A-Za-z]+")
_WORD_OR_DOLLAR = re.compile(r"[^\W\d_]{3}|\$")
#: Signs that people type within TeX, and that the converter knows only by name.
_SIGNS = str.maketrans(
    {"∠": r"\angle ", "△": r"\triangle ", "√": r"\sqrt ", "⊙": r"\odot ", "⊥": r"\perp ", "∥": r"\parallel "}
)
_CELL_STYLE = re.compile(r'<mtd style="([^"]*)"')
_CELL_CLASSES = re.compile(r"(?<=text-align: )(?:left|right)|border-(?:top|bottom|left|right)|width")
#: Words, and lengths too small to push the page apart.
_MODEST_VALUE = re.compile(r"[a-z -]+|-?\d(\.\d+)?(em|ex)?|-?\d\d?(\.\d+)?(pt|px)")

# No macros, since a short one can expand to a great deal.
_converter = LatexToMathML(allow_unreliable_rendering=True, fancy_error=False, max_expansions=0)
_cleaner = nh3.Cleaner(
    tags=TAGS,
    attributes=ATTRIBUTES,
    attribute_filter=lambda _tag, _name, value: value if _MODEST_VALUE.fullmatch(value) else None,
)


class Typesetter:
    """For one text. What is too long or no valid TeX stays as it was typed."""

    def __init__(self) -> None:
        self._left = MOST_TEX

    def delimited(self, found: re.Match[str]) -> str:
        kind = str(found.lastgroup)
        return self.mathml(found[kind], is_display=kind in ("display", "square")) or escape(found[0])

    def mathml(self, tex: str, *, is_display: bool = False) -> str | None:
        if len(tex) > min(LONGEST_FORMULA, self._left):
            return None
        self._left -= len(tex)
        # As a comment, a percent sign would silently take the rest of a question with it.
        tex = re.sub(r"(?<!\\)%", r"\\%", tex.translate(_SIGNS))
        try:
            mathml = _converter.convert_with_local_state(tex, displaystyle=is_display)
        except LatexError:
            return None
        # Chromium sets the combining arrow of \vec over the letter before.
        mathml = mathml.replace(">\N{COMBINING RIGHT ARROW ABOVE}<", ' class="vector">→<')
        return _cleaner.clean(_CELL_STYLE.sub(_cell_with_classes, mathml))


def with_maths(text: str) -> str:
    """Plain text as HTML. A text such as `2 \\sqrt{3}`, with a command and no word, needs no delimiters."""
    typesetter, pieces, end = Typesetter(), [], 0
    for found in _DELIMITED.finditer(text):
        pieces += [_as_typed(text[end : found.start()]), typesetter.delimited(found)]
        end = found.end()
    if not pieces and _COMMAND.search(text) and not _WORD_OR_DOLLAR.search(_COMMAND.sub(" ", text)):
        return typesetter.mathml(text) or _as_typed(text)
    return "".join([*pieces, _as_typed(text[end:])])


def _as_typed(text: str) -> str:
    return re.sub(r"\r\n?|\n", "<br>", escape(text))


def _cell_with_classes(cell: re.Match[str]) -> str:
    """The content security policy allows no style attribute."""
    return f'<mtd class="{" ".join(_CELL_CLASSES.findall(cell[1]))}"'

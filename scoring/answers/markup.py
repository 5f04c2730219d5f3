"""The Markdown and LaTeX around an answer."""

import re

_BRACE = re.compile(r"[{}]")
_FONT = re.compile(r"\\(?:text\w*+|math\w++)\{([^{}]*+)\}")
_MARKUP = re.compile(
    r"\\(?:text\w*+|math\w++|boxed|displaystyle|left|right|[!()\[\]])|\^\{?\\circ\}?|\\?[$%]|[`°\"“”€£¥]"
    r"|\*\*|(?<![\d)])(?<![\d)] )\*|\*(?! ?[\d(])"
)
_SPACE = re.compile(r"\\[,;: ]|\\quad|~")


def plain(text: str) -> str:
    """Without emphasis, delimiters, and currency, percent and degree signs."""
    return _SPACE.sub(" ", _MARKUP.sub("", _FONT.sub(r"\1", text))).replace("{,}", ",")


def last_box(text: str) -> str | None:
    r"""The content of the last `\boxed{}`; of one that is never closed, the rest of the text."""
    _, found, rest = text.rpartition("boxed{")
    if not found:
        return None
    depth = 1
    for brace in _BRACE.finditer(rest):
        depth += 1 if brace[0] == "{" else -1
        if depth == 0:
            return rest[: brace.start()]
    return rest

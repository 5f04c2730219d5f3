"""The words of a text, and the F1 of those that two texts share."""

import re
import string
import unicodedata
from collections import Counter
from collections.abc import Callable

import regex

from scoring.metrics.answer_match import same_text

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Bopomofo}\p{Yi}\p{Line_Break=Complex_Context}"
_TOKEN = regex.compile(
    rf"[[{_UNSPACED}]&&[\p{{L}}\p{{N}}]]\p{{M}}*|[[\p{{L}}\p{{N}}\p{{M}}]--[{_UNSPACED}]]+", regex.VERSION1
)
#: Joiners, soft hyphens, marks of direction and variation selectors. A space of no width still parts words.
_INVISIBLE = regex.compile(r"[\p{Default_Ignorable_Code_Point}--\u200b]", regex.VERSION1)
_ASCII_WORD = re.compile(r"[a-z0-9]+")
_PUNCTUATION = re.compile(f"[{re.escape(string.punctuation)}]")
_ARTICLE = re.compile(r"\b(?:a|an|the)\b")


def ascii_tokens(text: str) -> list[str]:
    """Runs of a to z and digits, as rouge-score has them before stemming."""
    return _ASCII_WORD.findall(text.lower())


def unicode_tokens(text: str) -> list[str]:
    """Runs of letters and digits. In a script without spaces, each character with its marks."""
    if text.isascii():
        return ascii_tokens(text)
    tokens: list[str] = _TOKEN.findall(unicodedata.normalize("NFKC", _INVISIBLE.sub("", text)).casefold())
    return tokens


def squad_tokens(text: str) -> list[str]:
    """In lower case, and without punctuation and English articles."""
    return _ARTICLE.sub(" ", _PUNCTUATION.sub("", text.lower())).split()


def token_f1(tokenize: Callable[[str], list[str]], prediction: str, reference: str) -> float:
    said, wanted = tokenize(prediction), tokenize(reference)
    if not (said and wanted):
        return same_text(prediction, reference)
    return 2 * shared_tokens(said, wanted) / (len(said) + len(wanted))


def shared_tokens(first: list[str], second: list[str]) -> int:
    """A token counts as often as both have it."""
    distinct = set(first)
    if len(distinct) == len(first):
        return len(distinct.intersection(second))
    return (Counter(first) & Counter(second)).total()

"""EvalScope 1.14's rules: a parser of its own for multiple choice, and Math-Verify for other questions."""

import re
from collections.abc import Collection
from itertools import takewhile

from scoring.benchmarks.mathvista import math_verify
from scoring.benchmarks.mathvista.dataset import Question
from scoring.data import Item

#: Bounds the time that a response takes. The rules look for what comes last.
_LENGTH_READ = 20_000

_MARKER = re.compile(r"(?i:answer)\s*+:\s*+\**+\s*+")
_TYPESETTING = re.compile(r"(?:(?:\$|\\\(|\\(?:boxed|fbox|text|textbf|mathbf|mathrm)\s*+\{)\s*+)*+")
_BRACKETED = re.compile(r"[(\[（【]\s*+([A-Za-z\d](?:\s*+[,，/、]\s*+[A-Za-z\d])*+)\s*+[)\]）】]")
_UNBRACKETED = re.compile(r"([A-Za-z\d][A-Za-z\d ,，/、]{0,80})")


def read(response: str, item: Item) -> str:
    text = response[-_LENGTH_READ:]
    letters = Question.of(item).by_letter
    return _letter(text, letters) if letters else math_verify.extract(text)


def is_right(answer: str, item: Item) -> bool:
    choices = Question.of(item).by_letter
    if not choices:
        return any(math_verify.is_equal(answer, accepted) for accepted in item.answers)
    first_letters = {choice.strip(): letter for letter, choice in reversed(choices.items())}
    return any(answer == first_letters.get(accepted.strip(), accepted) for accepted in item.answers)


def _letter(response: str, letters: Collection[str]) -> str:
    """The one letter after the last `ANSWER:` that has any; without that, the last capital of the text."""
    for marker in reversed(list(_MARKER.finditer(response))):
        typesetting = _TYPESETTING.match(response, marker.end())
        start = typesetting.end() if typesetting else marker.end()
        label = _BRACKETED.match(response, start) or _UNBRACKETED.match(response, start)
        if label and (named := _leading_letters(label[1], letters)):
            return named if len(named) == 1 else ""
    capital = next(filter(str.isupper, reversed(response)), "")
    return capital if capital in letters else ""


def _leading_letters(label: str, letters: Collection[str]) -> str:
    """`B, not C` names B, and `A or B` both."""
    words = re.findall(r"[A-Za-z\d]+", re.sub(r"(?<=[A-Z]),? (?i:and|or) ", " ", label))
    return "".join(takewhile(lambda word: all(letter in letters for letter in word), words))

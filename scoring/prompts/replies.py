"""Finding the answer in what a model wrote around it."""

import re
from collections.abc import Mapping

from scoring.benchmarks.mathvista.notation import last_box

_STATEMENT = re.compile(r"\b(?:answer|correct options?)\**(?: (?:is|are)\b:?|:)", re.IGNORECASE)
_WRAPPING = ' \t*`"“”'
#: Before any other lower-case word, "A" is the article.
_ARTICLE = re.compile(r"\bA (?!(?:is|and|or)\b)(?=[a-z])")


def stated_answer(reply: str) -> str:
    """What follows a reply's thoughts and its last "Answer:", without Markdown or a full stop."""
    text = reply.rpartition("</think>")[2]
    *before, stated = _STATEMENT.split(text)
    if box := last_box(text):
        text = box
    elif before and (lines := [line for line in stated.splitlines() if line.strip(_WRAPPING)]):
        text = lines[0]
    return text.strip().strip(_WRAPPING).removesuffix(".").strip(_WRAPPING)


def chosen_options(answer: str, options: Mapping[str, str]) -> list[str]:
    """The options that an answer picks, in their own order. Empty where that is unclear."""
    if not options:
        return []
    for spelled in ({key: key for key in options}, options):
        if same := [key for key, text in spelled.items() if text.casefold() == answer.casefold()]:
            return same[:1]
    key = rf"(?<!\w)(?:{'|'.join(map(re.escape, options))})(?!\w)"
    opening = re.match(rf"\(?{key}\)?(?:(?:[,;& ]|and)+\(?{key}\)?)*(?=$|[.:)\n*]| [-–(])", answer)
    named = set(re.findall(key, opening[0] if opening else _ARTICLE.sub("", answer)))
    return [key for key in options if key in named] if opening or len(named) == 1 else []

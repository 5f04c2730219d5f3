"""Asking a model whether an answer is right, and reading its verdict."""

import re

from scoring.answers.visible import without_thoughts
from scoring.benchmark import Benchmark
from scoring.data import Item
from scoring.prompts.general import Prompt
from scoring.prompts.quoting import quoted

#: Change it whenever the same answer would get another prompt.
JUDGE_VERSION = "judge-1"

_TASK = (
    "You are marking one answer to a question. You do not see the figure or table that the question is "
    "about: take the gold answer as true, and compare the given answer with it."
)
_RULES = (
    "The given answer passes if it commits to what the gold says, in whatever words, order or format, and "
    "with or without a reason. Where there are several gold answers, any one of them will do. It fails if it "
    "gives another value, however near, leaves out a part of the gold, offers several candidates, or speaks "
    "to you in place of answering.\n\n"
    'Give your reason in one sentence. Then end with the line "Verdict: correct" or "Verdict: incorrect".'
)

_FOR = r"(?:yes|true|correct|right)"
_AGAINST = r"(?:no|false|incorrect|wrong|not (?:correct|right|true))"
_WORD = rf"\b(?:(?P<against>{_AGAINST})|{_FOR})\b"
_CLAUSE_END = r"(?= ?(?:$|[.,;!(){}\]<–—]|- |because\b|since\b|as\b))"
_SENTENCE_START = r"(?:^|[.;!] |[–—] ?| - |\b(?:so|therefore|thus|hence|but),? )"
_LABEL = r"\b(?:verdict|(?:is_?)?correct(?:ness)?|judge?ment|grade|result|decision|conclusion)"
_SUBJECT = r"(?:it|this|that|(?:(?:the|this) )?(?:given |model's )?(?:answer|response|prediction))"
#: As in `Verdict: correct` and `{"correct": true}`.
_LABELLED = re.compile(rf"(?:{_LABEL} ?[:=?>]|\bverdict is:?)\s*{_WORD}{_CLAUSE_END}", re.MULTILINE)
#: A word that stands alone, or a sentence that says no more than that word.
_PLAIN = re.compile(
    rf"(?:{_SENTENCE_START}|(?:{_SENTENCE_START}|, ){_SUBJECT}(?: is|'s) (?:therefore |thus )?)"
    rf"{_WORD}(?:{_CLAUSE_END}|(?=: (?!{_FOR}\b|{_AGAINST}\b)\w.*\s\w))",
    re.MULTILINE,
)
_BETWEEN = r"(?: ?[,/|] ?| or | and | )(?:verdict: )?"
_BOTH = re.compile(
    rf"\b(?:{_AGAINST}{_BETWEEN}{_FOR}|(?<!not ){_FOR}{_BETWEEN}{_AGAINST})\b{_CLAUSE_END}", re.MULTILINE
)
_DOUBT = re.compile(r"\b(?:incorrect|wrong|(?:not|isn't) (?:\w+ )?(?:correct|right))\b")
_ANY_WORD = re.compile(_WORD, re.IGNORECASE)
_MARKUP = re.compile(r"""[*`"“”#]|\\(?:boxed|text)\{|(?<!\w)['_\[]|['_](?!\w)""")
_ECHO = "(quotation)"


def judge_prompt(benchmark: Benchmark, item: Item, answer: str) -> Prompt:
    view = benchmark.view(item.fields)
    golds = {f"gold{number}": text for number, text in enumerate(item.answers, 1)}
    parts = {
        "question": view.question,
        "options": "\n".join(f"{key}: {text}" for key, text in view.options),
        **(golds if len(golds) > 1 else {"gold": item.answers[0]}),
        "answer": answer,
    }
    return Prompt(f"{_TASK}\n\n{quoted(parts)}\n\n{_RULES}")


def read_verdict(reply: str, answer: str) -> bool | None:
    """Whether the judge calls the answer right. None for both, neither, or a mere echo of the answer."""
    own = _verdicts(_without_echoes(reply, answer.strip()))
    # Taking out an echo must never be what turns a reply into a pass.
    if len(own) != 1 or (True in own and False in _verdicts(reply)):
        return None
    return own.pop()


def _without_echoes(reply: str, answer: str) -> str:
    """Also without a passing verdict that the answer dictates."""
    if not _ANY_WORD.search(answer):
        return reply
    # `no` from a judge is not the answer `No`, but a longer text is an echo in any case.
    words = answer.split()
    echo = r"\s+".join(map(re.escape, words))
    reply = re.sub(rf"(?<!\w){echo}(?!\w)", _ECHO, reply, flags=re.IGNORECASE if words[1:] else 0)
    for dictated in _LABELLED.finditer(_plain(answer)):
        if not dictated["against"]:
            reply = _plain(reply).replace(dictated[0], _ECHO)
    return reply


def _verdicts(reply: str) -> set[bool]:
    text = _plain(without_thoughts(reply))
    if _BOTH.search(text):
        return {True, False}
    labelled, plain = ({not one["against"] for one in form.finditer(text)} for form in (_LABELLED, _PLAIN))
    # A "Yes" without a label may answer the item's question, and a reason may go on to reject the answer.
    if plain and not labelled and _DOUBT.search(text):
        plain.add(False)
    return labelled | plain


def _plain(text: str) -> str:
    return "\n".join(" ".join(line.split()) for line in _MARKUP.sub("", text.lower()).splitlines())

"""Take the short answer out of a long response by fixed rules, where the authors ask a language model.

A response is cut into passages, the most telling first, and the first that holds an answer decides.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from scoring.benchmarks.mathvista import passages
from scoring.benchmarks.mathvista.dataset import Question
from scoring.benchmarks.mathvista.notation import last_box

#: Raise it whenever a response would give another answer.
EXTRACTOR_VERSION = 1

#: Answers open or close a response, so only this much of each end is read.
_END_LENGTH = 6000
_PASSAGE_LENGTH = 400
_STATEMENTS_TRIED = 8
_SENTENCES_TRIED = 30
_CLOSING_SENTENCES = 4

_OPTION_FORMS = ("({}) {}", "{}) {}", "{}. {}")
_STATEMENT = re.compile(
    r"""
    \banswer(?:\ to\ [^\n.:]{1,80}?|\ option|\ choice)?[*"'\ ]{0,4}
      (?:\b(?:is|would\ be|should\ be|will\ be)\b(?!\ not\b)|[:：=>]|\n)
    | \b(?:correct|right|best|closest|final)\ (?:option|choice|value|result)(?:\ letter)?
      [*\ ]{0,3}(?:\b(?:is|would\ be)\b(?!\ not)|:)
    | (?:答案|正确的?选项)(?:应该)?[*\ ]{0,3}[是为:：] | [故应]选 | <\|begin_of_box\|>
    """,
    re.IGNORECASE | re.VERBOSE,
)
#: Bold words within a sentence, and not a heading.
_EMPHASIS = re.compile(r"[^\W\d][ :]{1,2}\*\*[^*:]{1,80}\*\*(?!:)")
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<![ (][A-Z]\.)\s+(?=[A-Z*])|[\n。]")
_CONCLUSION = re.compile(r"\W*+(?:therefore|thus|hence|so|in (?:conclusion|summary|total))\b|所以|因此", re.I)
_NO_ANSWER = re.compile(
    r"\b(?:sorry|unable to|(?:not |im)possible to"
    r"|can(?:not|'t) (?:be )?(?:help|answer|determine|provide|tell))",
    re.IGNORECASE,
)
#: The end of a turn as tokenizers spell it, and the prompt's hint where a model repeats it.
_DEBRIS = re.compile(r"</?s>|<\|(?:im_end|eot_id|end|endoftext)\|>|<end_of_\w+>|Hint: Please answer.*")
_NEXT_QUESTION = re.compile(r"\n\n++(?:Question|Human): ")

Reader = Callable[[str, Question], str]


def extract(response: str, question: Question) -> str:
    """An extraction for the authors' normalisation; empty if the response gives no answer."""
    text = _without_option_list(_first_turn(_visible_part(response)), question)
    for candidates, read in _steps(text, question):
        for passage in candidates:
            if answer := read(passage, question):
                return answer
    return ""


def _steps(text: str, question: Question) -> list[tuple[Iterable[str], Reader]]:
    if question.choices:
        return [
            (_statements(text), passages.choice_stated),
            ([text], passages.opening_choice),
            ([text], passages.only_letter),
            (_statements(text), passages.value_stated),
            (_prose(text, question), passages.choice_in_prose),
            (_prose(text, question), passages.choice_paraphrased),
        ]
    stated: Reader = passages.list_in if question.answer_type == "list" else _bare_text
    in_prose = stated
    if question.answer_type in ("integer", "float"):
        stated, in_prose = passages.number_stated, passages.number_in_prose
    return [(_statements(text), stated), (_prose(text, question), in_prose)]


def _bare_text(passage: str, question: Question) -> str:
    return passage.strip(" *$\"'").removesuffix(".").strip("*()")


def _visible_part(response: str) -> str:
    """What follows a reasoning model's thoughts, or the thoughts if nothing does."""
    text = response.rpartition("</think>")[2].strip() or response
    text = _DEBRIS.sub("", text).strip()
    return text if len(text) <= 2 * _END_LENGTH else f"{text[:_END_LENGTH]}\n{text[-_END_LENGTH:]}"


def _first_turn(text: str) -> str:
    """Some models answer, and then go on to make up further questions and answer those."""
    turn = _NEXT_QUESTION.split(text, maxsplit=1)[0].strip()
    last_line = turn.rpartition("\n")[2]
    return turn if _STATEMENT.search(last_line) or _CONCLUSION.match(last_line) else text


def _without_option_list(text: str, question: Question) -> str:
    """A response that repeats the list of options chooses none of them by doing so."""
    lines = text.split("\n")
    options = {
        form.format(*option).strip() for option in question.by_letter.items() for form in _OPTION_FORMS
    }
    if len(options.intersection(map(str.strip, lines))) < len(question.choices):
        return text
    return "\n".join(line for line in lines if line.strip() not in options).strip()


def _statements(text: str) -> Iterator[str]:
    """What the response calls its answer, from the last time that it does so."""
    if box := last_box(text):
        yield box[:_PASSAGE_LENGTH]
    for statement in islice(reversed(list(_STATEMENT.finditer(text))), _STATEMENTS_TRIED):
        rest = text[statement.end() : statement.end() + _PASSAGE_LENGTH]
        lines = (line for line in _SENTENCE_END.split(rest.partition("</")[0]) if re.search(r"\w", line))
        yield next(lines, "").lstrip(": ")
    last_line = text.rpartition("\n")[2]
    if re.fullmatch(r"\W{0,6}(?:[A-Za-z]|\d[\d.,]{0,20})\W{0,6}", last_line):
        yield last_line


def _prose(text: str, question: Question) -> Iterator[str]:
    """A closing conclusion, then sentences with bold words, those that restate the question, and the rest."""
    sentences = [part[-_PASSAGE_LENGTH:] for part in _SENTENCE_END.split(text) if re.search(r"\w", part)]
    ends = sentences[:1] + sentences[1:][-_SENTENCES_TRIED:]
    backwards = [sentence for sentence in reversed(ends) if not _NO_ANSWER.search(sentence)]
    yield from filter(_CONCLUSION.match, backwards[:_CLOSING_SENTENCES])
    yield from filter(_EMPHASIS.search, backwards)
    # An explanation leads with its answer, while a calculation works towards it.
    yield from (first for first in backwards[-1:] if "=" not in text and passages.restates(first, question))
    yield from backwards

"""Which of the numbers in a passage is its answer."""

import re

from scoring.answers.arithmetic import evaluate
from scoring.answers.commitments import Passage
from scoring.answers.markup import plain
from scoring.answers.numerals import numbers_in_digits, numbers_in_words
from scoring.answers.wording import COPULA, RESULT_SIGN, after_last, closeness, main_clause

_UNIT = re.compile(r"\\(?:text|mathrm)\{(?![^{}]*(?:illion|thousand))[^{}\d]*+\}(?:\^\{?\d\}?)?")
_ASIDE = re.compile(r"[,;] | \((?=[a-z]|[^()]*+\)\W*+$)|\b(?:because|since)\b")
_NEXT_CLAUSE = re.compile(r"(?<!\d), (?:and|of which|with) |; ")
_BOLD_NUMBER = re.compile(r"\*\*[^*\w]{0,3}\d[^*]*+\*\*")
#: Numbers that name something, and those in a word in quotes.
_LABEL = re.compile(r"\b(?:step|panel|figure|fig\.|table) \d++|∠ ?\d++|\\angle \d++|\"[a-z]++\"", re.I)
_ROUNDING = re.compile(r"\(?\b(?:rounded |correct )?to (?:\w++ (?:decimal|significant)|the nearest) \w++\)?")


def number_in(passage: Passage, question: str) -> float | None:
    text = _ROUNDING.sub("", passage.text)
    return stated_number(text, question) if passage.is_stated else _asserted_number(text, question)


def stated_number(text: str, question: str = "") -> float | None:
    """The number that opens the text, or that its last equation comes to."""
    claim = plain(_UNIT.sub("", text)).strip()
    opening = _ASIDE.split(claim, maxsplit=1)[0]
    if _numbers(opening) and not opening.lower().startswith("there "):
        claim = opening
    result = re.sub(r"(?<!\\)sqrt", "√", after_last(RESULT_SIGN, claim)).strip().rstrip(".")
    if not re.search(r"\d[ -]\d+/", result) and (value := evaluate(result)) is not None:
        return value
    if COPULA.search(result) and not re.match(r"-?\d", result):
        return _asserted_number(result, question)
    return next(iter(_numbers(result) or _numbers(plain(text))), None)


def list_in(text: str) -> list[str]:
    """The numbers in the last brackets, or else all of them if there are several."""
    bracketed = re.findall(r"\[([^\[\]]*+)\]", plain(text))
    numbers = re.findall(r"-?\d++(?:\.\d++)?", bracketed[-1] if bracketed else text)
    return numbers if bracketed or len(numbers) > 1 else []


def _asserted_number(sentence: str, question: str) -> float | None:
    """The number in the predicate, preferring one that the question did not supply."""
    if bold := _BOLD_NUMBER.search(sentence):
        sentence = bold[0]
    text = plain(_LABEL.sub("", sentence))
    clause = _nearest_clause(main_clause(text), question)
    if not numbers_in_digits(clause) and (numbers_in_digits(text) or not numbers_in_words(clause)):
        clause = text
    if RESULT_SIGN.search(clause) and not COPULA.search(result := after_last(RESULT_SIGN, clause)):
        return next(iter(numbers_in_digits(result)), None)
    predicate = after_last(COPULA, clause)
    candidates = [*numbers_in_digits(predicate), *numbers_in_digits(clause), *numbers_in_words(clause)]
    if not candidates:
        return None
    given = {*numbers_in_digits(plain(question)), *numbers_in_words(question)}
    return next(iter([number for number in candidates if number not in given] or _numbers(predicate)), None)


def _nearest_clause(text: str, question: str) -> str:
    """Of clauses that each have a number, the one in the question's words; if none stands out, all."""
    clauses = _NEXT_CLAUSE.split(text)
    if len(clauses) == 1:
        return text
    shares = closeness([clause if _numbers(clause) else "" for clause in clauses], question)
    return clauses[shares.index(max(shares))] if shares.count(max(shares)) == 1 else text


def _numbers(text: str) -> list[float]:
    return numbers_in_digits(text) or numbers_in_words(text)

"""Which choice a passage picks. Each reader gives its letter, or nothing."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

from scoring.answers.commitments import Passage
from scoring.answers.markup import plain
from scoring.answers.numbers import stated_number
from scoring.answers.numerals import WORD_VALUES
from scoring.answers.visible import respelled
from scoring.answers.wording import (
    COPULA,
    DENIAL,
    FILLER,
    RESULT_SIGN,
    after_last,
    closeness,
    main_clause,
    words,
)

#: The text of each choice, by its capital letter.
Choices = Mapping[str, str]

#: A root or a fraction may be given as a rounded decimal.
_ROUNDING_ERROR = 0.005

_LABELLED = re.compile(r"[\s*-]*+\(?([A-Z])[).:]\**+(.*)")
_OPENING_LETTER = re.compile(
    r"[\s(\[{']*+(?:A: \(?(?=[A-Z]\b))?(?:([A-Z])(?:[.:,)\]}]|\s*+$|\s++(?![a-z]))|([a-z])(?:\)|\W*+$))"
)
_NAMED_LETTER = re.compile(
    r"(?<![A-Za-z])\(([A-Z])\)|(?:\b(?i:option|choice|letter)|选项):? ?([A-Z])(?![A-Za-z])"
    r"|(?:(?<=is )|(?<=be )|(?<=: ))([A-Z])(?:\)|\.(?: |$))|\b([A-Z]) is (?:the )?correct"
)
REJECTED = re.compile(
    r"\b(?:not|than|instead of) (?:option )?\(?[A-Z]\b\)?"
    r"|\(?\b[A-HJ-Z]\b\)?[^,;()]{0,30} is (?:not|wrong|incorrect)"
)
#: What a choice is compared with, and the "no" of "no cubes".
UNCHOSEN = re.compile(
    r"(?<=than) (?:the )?\w+|, (?:above|below|followed by) .*|\bnot .* but "
    r"|\b[Nn]o (?=(?!change|effect)[a-z])"
)
_LONE_LETTER = re.compile(r"(?<![A-Za-z∠])([B-HJ-Z]|A(?! [a-z]))(?![A-Za-z'])")
_MORE = frozenset(words("more greater larger bigger higher taller longer"))
_LESS = frozenset(words("less fewer smaller lower shorter"))


def without_list(text: str, choices: Choices) -> str:
    """To repeat the list of options is to choose none. A line of it that stands apart is a choice."""
    letters = list(choices)
    lines = text.split("\n")
    dropped: set[int] = set()
    run: list[int] = []
    for at, line in enumerate(lines):
        if not line.strip():
            continue
        option = _LABELLED.match(line)
        is_option = option and option[1] in choices and words(option[2]) == _words_of(choices[option[1]])
        if not (option and is_option):
            run = []
        else:
            run = [*run, at] if letters.index(option[1]) == len(run) else [at] * (option[1] == letters[0])
        if len(run) > 1:
            dropped.update(run)
    return "\n".join(line for at, line in enumerate(lines) if at not in dropped).strip()


def choice_in(passage: Passage, choices: Choices) -> str:
    """By its letter or its text."""
    text = REJECTED.sub("", plain(passage.text))
    named = ["".join(groups) for groups in _NAMED_LETTER.findall(text)]
    if len(set(named)) >= min(3, max(len(choices), 2)) and not passage.is_stated:
        return ""
    clause = main_clause(text)
    if not any("=" in choice for choice in choices.values()):
        clause = after_last(RESULT_SIGN, clause)
    if not passage.is_stated:
        opening = _LABELLED.match(text)
        labelled = [opening[1]] if opening else []
        chosen = UNCHOSEN.sub("", clause)
        return _first_valid([*reversed(named), *labelled], choices) or _quoted(chosen, choices)
    if verdict := re.match(r"\W*+(?:A: )?(yes|no)\b(?! \w)", text, re.IGNORECASE):
        text = clause = verdict[1] if _quoted(verdict[1], choices) else text
    opening = _OPENING_LETTER.match(text)
    return (
        _first_valid([(opening[1] or opening[2]).upper() if opening else "", *named], choices)
        or _quoted(clause, choices)
        or _quoted(text, choices)
        or _first_valid(_LONE_LETTER.findall(text), choices)
    )


def choice_of_value(value: float, choices: Choices) -> str:
    values = {letter: stated_number(text) for letter, text in choices.items()}
    gaps = {letter: abs(one - value) for letter, one in values.items() if one is not None}
    nearest = min(gaps, key=gaps.__getitem__, default="")
    return nearest if gaps.get(nearest, math.inf) <= _ROUNDING_ERROR * abs(value) else ""


def choice_paraphrased(sentence: str, choices: Choices) -> str:
    """The one choice of which the sentence has the largest share of the words that set it apart."""
    said = set(words(main_clause(sentence)))
    own = {letter: set(_words_of(text)) for letter, text in choices.items()}
    common = FILLER | set.intersection(*own.values())
    shares = {letter: len(said & (one - common)) / max(len(one - common), 1) for letter, one in own.items()}
    best = [letter for letter, share in shares.items() if share == max(shares.values()) and share >= 0.5]
    return best[0] if len(best) == 1 else ""


def choice_implied(sentences: Sequence[str], question: str, choices: Choices) -> str:
    """Yes or no, from the sentences that come closest to restating the question."""
    letters = {text.strip().lower(): letter for letter, text in choices.items()}
    if letters.keys() != {"yes", "no"}:
        return ""
    shares = closeness(sentences, question)
    closest = [one for one, share in zip(sentences, shares, strict=True) if share == max(shares) > 0.5]
    return letters["yes" if all(_affirms(one, question) for one in closest) else "no"] if closest else ""


def _affirms(sentence: str, question: str) -> bool:
    said, asked = words(main_clause(sentence)), words(question)
    is_opposite = bool(_direction(said) * _direction(asked) < 0)
    is_swapped = False
    if "than" in said and "than" in asked:
        first, second = set(asked[: asked.index("than")]), set(asked[asked.index("than") :])
        last = set(said[said.index("than") :]) - FILLER - _MORE - _LESS
        is_swapped = len(last & (first - second)) > len(last & (second - first))
    return not DENIAL.search(main_clause(sentence)) and is_opposite == is_swapped


def _direction(stems: list[str]) -> int:
    return next((1 if stem in _MORE else -1 for stem in stems if stem in _MORE or stem in _LESS), 0)


def _first_valid(letters: Iterable[str], choices: Choices) -> str:
    return next((letter for letter in letters if letter in choices), "")


def _words_of(choice: str) -> list[str]:
    return words(respelled(choice))


@lru_cache(maxsize=1000)
def phrase_of(text: str) -> str:
    """With spaces around each word, so that `in` finds whole ones only."""
    digits = re.sub("[A-Za-z]+", lambda word: str(WORD_VALUES.get(word[0].lower(), word[0])), respelled(text))
    return f" {' '.join(words(digits))} "


def _quoted(text: str, choices: Choices) -> str:
    """The choice whose text is there: the longest, in the predicate if one is there."""
    phrases = {letter: phrase_of(choice) for letter, choice in choices.items()}
    for part in (phrase_of(after_last(COPULA, text)), phrase_of(text)):
        if quoted := [letter for letter, phrase in phrases.items() if phrase.strip() and phrase in part]:
            return max(quoted, key=lambda letter: len(phrases[letter]))
    return ""

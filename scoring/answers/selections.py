"""All the choices that a passage picks, where `choices` reads one; and all its yeses and noes."""

import re
from functools import lru_cache

from scoring.answers.choices import REJECTED, UNCHOSEN, Choices, phrase_of
from scoring.answers.commitments import Passage
from scoring.answers.markup import plain
from scoring.answers.wording import COPULA, after_last, main_clause

Letters = frozenset[str]
#: Stands among the letters of a passage that offers them as alternatives, so that they match no gold.
_HEDGE = frozenset(["or"])

_JOINING = r"(?i:options?|choices?|both|and|only)"
_ONLY_LETTERS = re.compile(rf"\W*+(?:(?:{_JOINING}|[A-Za-z]|[A-Z]{{2,8}})\b[^\w/|]*+)++")
_OPENING_LETTERS = re.compile(
    r"\W*+(?:Options? )?(?:[A-Z]\b(?:[ ,;&()]|and\b)*+)++(?=[.:-]|(?<=[,)] )(?!or)|because|as |since)"
)
_LABEL = re.compile(r"(?:[,;]|and|or) \(?([A-Z])[).:]")
_LETTER = re.compile(r"\b(?:[B-HJ-Z]|A(?! (?!and|or|is)[a-z]))\b(?!['-])")
_ENDORSED = re.compile(r"^.*(?= (?:is|are) (?:the |both |all )?(?:correct|right|true))")
_ALTERNATIVES = re.compile(r"\bor (?:option )?\(?[A-Z]\b|\b[A-Z] ?[/|] ?[A-Z]\b")
_CROSSED_OUT = re.compile(r"(?:^|;)[^;❌✗✘]*+(?:[❌✗✘]|(?<=[Ii]ncorrect)|(?<=[Ww]rong))[^;]*+")
_UNCHOSEN = re.compile(rf", \w++ than .*|(?P<absent>\b[Nn]o [a-z]++)|{UNCHOSEN.pattern}")

_YES = r"yes\b|^(?:true(?! \w)|y\W*+$)|true\W*+(?:$|or\b|and\b|false)"
_NO = (
    r"no\b(?![ -](?!(?:or|and|but|it|they?|there|because|as|since|yes)\b)\w)"
    r"|^(?:false(?! \w)|n\W*+$)|false\W*+(?:$|or\b|and\b|true)"
)
_VERDICT = re.compile(rf"\b(?<!not )(?:({_YES})|{_NO})")
_QUOTATION = re.compile(r"(?<=[\w:\"”] )[\"“'](?:yes|no)\W?[\"”'](?!\W*+$)", re.IGNORECASE)


def listed_choices(text: str, choices: Choices) -> Letters:
    """Of a text that is nothing but letters, such as `ABC` or `(a) and (c)`, and the texts of choices."""
    if not choices:
        return frozenset()
    if _ONLY_LETTERS.fullmatch(text := plain(text)):
        letters = frozenset(re.sub(rf"\b{_JOINING}\b|\W", "", text).upper())
        if letters <= choices.keys():
            return letters
    quoted, rest = _quoted(text, choices)
    labels = frozenset(word.upper() for word in rest if not re.fullmatch(_JOINING, word))
    is_list = labels <= choices.keys() and not _ALTERNATIVES.search(text)
    return quoted | labels if is_list else frozenset()


def choices_in(passage: Passage, choices: Choices) -> Letters:
    """By their letters or, without any, by their texts."""
    text = _CROSSED_OUT.sub("", passage.text) if ";" in passage.text else passage.text
    if listed := listed_choices(text, choices):
        return listed
    if (text := plain(text)).lower().startswith(("not ", "neither ")) and " but " not in text:
        return _HEDGE
    text = REJECTED.sub("", text)
    hedge = _HEDGE if _ALTERNATIVES.search(text) else frozenset()
    if opening := _OPENING_LETTERS.match(text):
        return hedge.union(re.findall(r"\b[A-Z]\b", opening[0]), _LABEL.findall(text))
    clause = _without_unchosen(main_clause(text), choices)
    endorsed = _ENDORSED.match(clause)
    claim = endorsed[0] if endorsed else clause if passage.is_stated else after_last(COPULA, clause)
    if letters := choices.keys() & _LETTER.findall(claim):
        return hedge | letters
    quoted, rest = _quoted(claim, choices)
    if not quoted:
        quoted, rest = _quoted(clause, choices)
    return quoted | _HEDGE if quoted and {"or", "not", "neither"} & {*rest} else quoted


def truths_in(passage: Passage) -> set[bool]:
    """Not the "no" of "no lines", nor one that is quoted in a reason."""
    text = plain(_QUOTATION.sub("", passage.text)).lower().lstrip(" '(")
    return {bool(verdict[1]) for verdict in _VERDICT.finditer(text)}


@lru_cache(maxsize=1000)
def _phrase_of(text: str) -> str:
    return phrase_of(text).replace(" grey ", " gray ")


def _without_unchosen(clause: str, choices: Choices) -> str:
    """The "no" of a choice such as "no pretraining" stays."""

    def kept(aside: re.Match[str]) -> str:
        is_choice = aside["absent"] and any(phrase_of(aside[0]) in phrase_of(one) for one in choices.values())
        return aside[0] if is_choice else ""

    return _UNCHOSEN.sub(kept, clause)


def _quoted(text: str, choices: Choices) -> tuple[Letters, list[str]]:
    """The choices whose texts are there, taking the longest first, and the words that remain."""
    rest, found = _phrase_of(text), set()
    for letter in sorted(choices, key=lambda letter: -len(choices[letter])):
        if (phrase := _phrase_of(choices[letter])).strip() and phrase in rest:
            rest = rest.replace(phrase, " ")
            found.add(letter)
    return frozenset(found), rest.split()

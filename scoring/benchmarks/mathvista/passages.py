"""Read a choice, a number or a list in one short passage of a response. Empty means that it has none."""

import re

from scoring.benchmarks.mathvista.arithmetic import evaluate
from scoring.benchmarks.mathvista.dataset import Question
from scoring.benchmarks.mathvista.notation import NUMBER_WORDS

_MARKUP = re.compile(r"\\(?:text\w*+|math\w++|left|right|[,;! ()\[\]])|\^\{?\\circ\}?|\\?[$%]|[*`°\"]")
_OPENING_LETTER = re.compile(r"[\s(\[{']*+(?:([A-Z])(?:[.:,)\]}]|\s*+$|\s++(?![a-z]))|([a-z])\W*+$)")
_NAMED_LETTER = re.compile(
    r"(?<![A-Za-z])[(（]([A-Z])[)）]|(?:\b(?i:option|choice)|选项) ?([A-Z])(?![A-Za-z])"
)
_LONE_LETTER = re.compile(r"(?<![A-Za-z∠])([B-HJ-Z]|A(?! [a-z]))(?![A-Za-z'])")
_WORD = re.compile(r"(?<![\w)])-(?=\d)|\d++(?:\.\d++)?|[a-z]++|[^\W_]|[√+<>]")
_FILLER = frozenset({"the", "it", "of", "to", "and", "in", "is", "be", "will", "would", "also", "than"})
_QUESTION_WORDS = frozenset({"what", "which", "how", "many", "much", "find", "doe", "do"})
_DENIAL = re.compile(r"\b(?:not|no|never|neither|cannot)\b|n't\b", re.IGNORECASE)

_DIGITS = r"(?:\d{1,3}(?:,\d{3})++(?!\d)|\d++)(?:\.\d++)?|\.\d++"
_SCALE = r"(?:/\d++|e-?\d++| ?(?:×|\\times) ?10\^(?:\{-?\d++\}|-?\d++))"
_NUMBER = re.compile(
    rf"(?<![A-Za-z\d^_.])(?<![\^_]\{{)-?(?:\\[dt]?frac\{{[\d.]++\}}\{{[\d.]++\}}|(?:{_DIGITS}){_SCALE}?)"
)
_NUMBER_WORD = re.compile(rf"\b(?:{'|'.join(NUMBER_WORDS)}|none|(?<=are )no|(?<=is )no)\b", re.IGNORECASE)
_UNIT = re.compile(r"\\(?:text|mathrm)\{[^{}\d]*+\}(?:\^\{?\d\}?)?")
_REASON = re.compile(r"[,;] |\b(?:because|since)\b| \((?=[a-z])")
_RESULT_SIGN = re.compile(r"=|≈|\\approx")
_COPULA = re.compile(r"\b(?:is|are|was|were|be|equals)\b|[是为]")


def choice_stated(passage: str, question: Question) -> str:
    """The choice in a passage that is known to give the answer."""
    plain = _plain(passage)
    opening = _OPENING_LETTER.match(plain)
    return (
        _valid([(opening[1] or opening[2]).upper()] if opening else [], question)
        or _valid(_named_letters(plain), question)
        or _choice_quoted(plain, question)
        or _valid(_LONE_LETTER.findall(plain), question)
    )


def only_letter(passage: str, question: Question) -> str:
    """The letter of the one option that the passage names."""
    letters = set(_named_letters(_plain(passage)))
    return _valid(list(letters), question) if len(letters) == 1 else ""


def value_stated(passage: str, question: Question) -> str:
    """The choice that has the stated value, or else that value, for the nearest-choice rule."""
    if not all(re.search(r"\d", choice) for choice in question.choices):
        return ""
    value = number_stated(passage, question)
    equal = (
        letter for letter, choice in question.by_letter.items() if number_stated(choice, question) == value
    )
    return value and next(equal, value)


def opening_choice(passage: str, question: Question) -> str:
    """The choice of a response that opens with a letter, or with yes or no, and then explains it."""
    plain = _plain(passage).lstrip()
    # "A:" may stand for "Answer:", as in "A: No, it is not".
    verdict = re.match(r"(?:A: )?(yes|no)(?:[,.!\n]|$)", plain, re.IGNORECASE)
    if verdict and (choice := _choice_quoted(verdict[1], question)):
        return choice
    letters = re.findall(r"^([A-Z])(?:[.:)]|$)", plain, re.MULTILINE)
    return _valid(letters, question) if len(letters) == 1 and plain.startswith(letters[0]) else ""


def choice_in_prose(passage: str, question: Question) -> str:
    plain = _plain(passage)
    return (
        _valid(_named_letters(plain)[::-1], question)
        or _choice_quoted(_after_last(_RESULT_SIGN, plain), question)
        or _yes_or_no(plain, question)
    )


def restates(sentence: str, question: Question) -> bool:
    """Whether the sentence has more than half of the words of the question's last sentence."""
    asked = set(_words(question.text.strip().rpartition(". ")[2]).split()) - _FILLER - _QUESTION_WORDS
    return 2 * len(asked & set(_words(sentence).split())) > len(asked)


def choice_paraphrased(passage: str, question: Question) -> str:
    """The one choice of which the passage has the largest share of the words that set it apart."""
    said = set(_words(_plain(passage)).split())
    choices = {letter: set(_words(_plain(text)).split()) for letter, text in question.by_letter.items()}
    common = _FILLER | set.intersection(*choices.values())
    shares = {
        letter: len(said & (words - common)) / max(len(words - common), 1)
        for letter, words in choices.items()
    }
    best = [letter for letter, share in shares.items() if share == max(shares.values()) and share >= 0.5]
    return best[0] if len(best) == 1 else ""


def number_stated(passage: str, question: Question) -> str:
    """The number that opens the passage, or that its last equation comes to."""
    claim = _plain(_UNIT.sub("", passage))
    if (reason := _REASON.search(claim)) and _numbers(claim[: reason.start()]):
        claim = claim[: reason.start()]
    result = _after_last(_RESULT_SIGN, claim).strip()
    value = None if _NUMBER.fullmatch(result) else evaluate(result.rstrip("."))
    if value is not None:
        return f"{value:.15g}"
    if _COPULA.search(result) and not _NUMBER.match(result):
        return number_in_prose(result, question)
    return "".join((_numbers(result) or _number_words(result))[:1])


def number_in_prose(passage: str, question: Question) -> str:
    """The number that a sentence asserts, preferring one that the question did not supply."""
    if bold := re.search(r"\*\*[^*\w]{0,3}\d[^*]*+\*\*", passage):
        passage = bold[0]
    plain = re.sub(r"^\s*+\d++\. ", "", _plain(passage))
    if _RESULT_SIGN.search(plain) and not _COPULA.search(result := _after_last(_RESULT_SIGN, plain)):
        return "".join(_numbers(result)[:1])
    asked = _plain(question.text)
    given = {*_numbers(asked), *_number_words(asked)}
    predicate = _after_last(_COPULA, plain)
    for numbers in (_numbers(predicate), _numbers(plain), _number_words(plain)):
        if new := [number for number in numbers if number not in given]:
            return new[0]
    return "".join((_numbers(predicate) or _number_words(predicate))[:1])


def list_in(passage: str, question: Question) -> str:
    bracketed = re.findall(r"\[([^\[\]]*+)\]", _plain(passage))
    numbers = re.findall(r"-?\d++(?:\.\d++)?", bracketed[-1] if bracketed else passage)
    return f"[{', '.join(numbers)}]" if len(numbers) > 1 or (bracketed and numbers) else ""


def _plain(passage: str) -> str:
    return _MARKUP.sub("", passage).replace("−", "-").replace("{,}", ",").replace("’", "'")


def _after_last(separator: re.Pattern[str], text: str) -> str:
    return separator.split(text)[-1]


def _valid(letters: list[str], question: Question) -> str:
    return next((letter for letter in letters if letter in question.by_letter), "")


def _named_letters(text: str) -> list[str]:
    return [bracketed or named for bracketed, named in _NAMED_LETTER.findall(text)]


def _words(text: str) -> str:
    """Lower-case stems and numbers, each between spaces, so that `in` finds whole ones only."""
    spelled = (
        re.sub(r"\ba (?=[a-z])|\\[dt]?frac", "", text).lower().replace(r"\sqrt", "√").replace(r"\pi", "π")
    )
    tokens = (NUMBER_WORDS.get(token, token) for token in _WORD.findall(spelled))
    return f" {' '.join(map(_stem, tokens))} "


def _stem(token: str) -> str:
    if "." in token:
        return token.rstrip("0").rstrip(".")
    return token.removesuffix("s") if len(token) > 3 else token


def _choice_quoted(text: str, question: Question) -> str:
    """The letter of the choice whose text is quoted: the longest, in the predicate if one is there."""
    choices = {letter: _words(_plain(choice)) for letter, choice in question.by_letter.items()}
    for part in (_words(_after_last(_COPULA, text)), _words(text)):
        if quoted := [letter for letter, words in choices.items() if words.strip() and words in part]:
            return max(quoted, key=lambda letter: len(choices[letter]))
    return ""


def _yes_or_no(text: str, question: Question) -> str:
    """A sentence that restates a yes-or-no question answers it."""
    letters = {choice.strip().lower(): letter for letter, choice in question.by_letter.items()}
    if letters.keys() != {"yes", "no"} or not restates(text, question):
        return ""
    return letters["no" if _DENIAL.search(text) else "yes"]


def _numbers(text: str) -> list[str]:
    values = (evaluate(number.replace(",", "")) for number in _NUMBER.findall(text))
    return [f"{value:.15g}" for value in values if value is not None]


def _number_words(text: str) -> list[str]:
    return [NUMBER_WORDS.get(word.lower(), "0") for word in _NUMBER_WORD.findall(text)]

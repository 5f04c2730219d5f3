"""The numbers in a text, however they are written."""

import math
import re
import unicodedata

from scoring.answers.arithmetic import evaluate

_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
    sixteen seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
WORD_VALUES = {
    **{word: value for value, word in enumerate(_SMALL.split())},
    **{word: 10 * tens for tens, word in enumerate(_TENS.split(), start=2)},
}
SCALES = {"dozen": 12, "hundred": 100, "thousand": 1e3, "million": 1e6, "billion": 1e9, "trillion": 1e12}
_PARTS = {"half": 2, "third": 3, "quarter": 4, "fourth": 4, "fifth": 5, "eighth": 8, "tenth": 10}
_SUFFIXES = {**SCALES, "k": 1e3, "万": 1e4, "亿": 1e8}

_SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-")
_FRACTION = r"\\[dt]?frac\{[\d.]++\}\{[\d.]++\}"
_IN_DIGITS = re.compile(
    rf"""(?<![A-Za-z\d^_.])(?<![\^_]\{{)(?P<minus>-|(?:[Nn]egative|(?<!\d\ )[Mm]inus)\ )?
    (?: (?:(?P<whole>\d++)(?:\ and\ |[ -]|(?=\\)))?(?P<fraction>{_FRACTION}|\d++/\d++(?!\.\d))
      | (?P<grouped>[1-9]\d{{0,2}}(?:[, ']\d{{3}}(?!\d))++(?:\.\d++)?)
      | (?P<decimal>\d++(?:\.\d++|,\d\d?(?![\d,]))?|\.\d++) )
    (?: (?:[eE]|\ ?(?:[×x*·]|\\times|\\cdot)\ ?10\^[{{(]?)(?P<power>[+-]?\d++)
      | (?:\ (?=[a-z]{{2}}))?(?P<scale>{"|".join(_SUFFIXES)})(?![A-Za-zΩ]) )?""",
    re.VERBOSE,
)
_NAME = rf"(?:{'|'.join(WORD_VALUES)})\b"
_SCALE = rf"(?:{'|'.join(SCALES)})\b"
_PART = rf"(?:{'|'.join(_PARTS)})s?\b"
_IN_WORDS = re.compile(
    rf"""\b(?P<minus>(?:negative|minus)\ )?(?=[a-z])
    (?P<whole>(?:{_NAME}|a(?=\ {_SCALE}))(?![ -]{_PART})
      (?:\ {_SCALE}(?:(?:\ and)?\ {_NAME})?|(?<=ty)[ -]{_NAME})*+)?
    (?:\ point(?P<decimals>(?:\ {_NAME})++)
      | (?(whole)\ and\ )(?P<count>{_NAME}|a(?=\ half))[ -](?P<part>{_PART}))?
    (?(whole)|(?(part)|(?:none|(?<=are\ )no|(?<=is\ )no)\b))""",
    re.VERBOSE | re.ASCII,
)


def numbers_in_digits(text: str) -> list[float]:
    """Also `12 500`, `2,5`, `2 1/2`, `2½`, `2.5 million` and `1.5 × 10³`."""
    values = map(_value_of_digits, _IN_DIGITS.finditer(_in_plain_digits(text)))
    return [value for value in values if value is not None]


def numbers_in_words(text: str) -> list[float]:
    """Such as `forty-five`, `minus two and a half`, and the zero of `there are no`."""
    return [_value_of_words(number) for number in _IN_WORDS.finditer(text.lower())]


def spelled_numbers(text: str) -> tuple[str, list[float]]:
    """A lower-case text with `#` for each number, and their values. Words count where there are no digits."""
    text = _in_plain_digits(text)
    if numbers := list(_IN_DIGITS.finditer(text)):
        values = map(_value_of_digits, numbers)
        return _IN_DIGITS.sub("#", text), [math.nan if value is None else value for value in values]
    return _IN_WORDS.sub("#", text), numbers_in_words(text)


def _in_plain_digits(text: str) -> str:
    if not text.isascii():
        text = re.sub("[¼-¾⅐-⅞]", lambda sign: " " + unicodedata.normalize("NFKC", sign[0]), text)
        text = re.sub("[⁰¹²³⁴-⁹⁻]+", lambda power: "^" + power[0].translate(_SUPERSCRIPTS), text)
    return text.replace("⁄", "/").replace("  ", " ")


def _value_of_digits(number: re.Match[str]) -> float | None:
    if number[0] == number["decimal"] and len(number[0]) < 100:
        return float(number[0].replace(",", "."))
    digits = number["fraction"] or (number["decimal"] or "").replace(",", ".")
    digits = digits or re.sub("[, ']", "", number["grouped"])
    size = f"({number['whole'] or 0}+{digits})*1e{number['power'] or 0}*{_SUFFIXES.get(number['scale'], 1)}"
    return evaluate(f"-{size}" if number["minus"] else size)


def _value_of_words(number: re.Match[str]) -> float:
    total = group = 0.0
    for word in re.findall("[a-z]+", number["whole"] or ""):
        if word not in SCALES:
            group += WORD_VALUES.get(word, 0)
        elif SCALES[word] <= 100:
            group = (group or 1) * SCALES[word]
        else:
            total, group = total + (group or 1) * SCALES[word], 0
    total += group
    if number["decimals"]:
        total += float("." + "".join(str(WORD_VALUES[word]) for word in number["decimals"].split()))
    elif number["part"]:
        total += WORD_VALUES.get(number["count"], 1) / _PARTS[number["part"].removesuffix("s")]
    return -total if number["minus"] else total

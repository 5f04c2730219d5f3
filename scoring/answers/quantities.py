"""A number, a range or a bound, with the words that follow it."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass

from scoring.answers.arithmetic import evaluate
from scoring.answers.commitments import Passage, Weight
from scoring.answers.markup import plain
from scoring.answers.numbers import number_in
from scoring.answers.numerals import spelled_numbers
from scoring.answers.wording import FILLER, closeness

_ABOUT = (
    r"(?:(?:at|just|slightly|approx\w*+\.?|about|around|roughly|nearly|circa|close to|exactly) |[~≈] ?)*+"
)
#: In these patterns, `#` is a number.
_UNIT = r"(?: ?(?!(?:and|or|to|at|in|for|with|of|on|from|by)\b)[a-zµ]++(?:/[a-z]++)?)"
_RANGE = re.compile(
    rf"between {_ABOUT}#{_UNIT}? and {_ABOUT}#|(?:from {_ABOUT})?#{_UNIT}? ?(?:to|-|~) ?{_ABOUT}#"
)
_SERIES = re.compile(
    rf"#(?:{_UNIT}?(?: ?[,;(]? ?(?:or|and) | ?[;/&] ?|, (?={_ABOUT}#{_UNIT}?\W*+(?:$|#|or|and))){_ABOUT}| )#"
)
_AT_LEAST = r"(?:(?:more|greater|higher) than|above|over|at least|[>≥])"
_AT_MOST = r"(?:(?:less|fewer|lower) than|below|under|at most|[<≤])"
_BY_HOW_MUCH = r"(?:(?:well|far|much|way|somewhat|a (?:bit|little)|\w{2,20}ly) )?"
_BOUND = re.compile(
    rf"(?:^|\b(?:is|are|was|were|be|it's|lies|sits|stays|remains|falls) ){_ABOUT}{_BY_HOW_MUCH}"
    rf"(?:({_AT_LEAST})|{_AT_MOST}) ?{_ABOUT}#"
)
_DENIED = re.compile(
    rf"(?:\bnot|exceeds|n't|\bnever|other than|≠) (?:be |equal to |(?:quite )?reach(?:es)? )?{_ABOUT}#"
)
_WHOLE = re.compile(rf"{_ABOUT}(?:{_RANGE.pattern}|{_BOUND.pattern}|#)(?: (?!or|and)[a-zµ/]++){{0,3}}\.?")
_COUNT = re.compile(rf"{_ABOUT}# [a-z]")
#: A value, and the place on the other axis where it is read.
_READING = re.compile(rf"#{_UNIT}? (?:at|for|when|with) [a-z =]{{0,25}}+#")
_START = re.compile(
    r"\b(?:start|begin)(?:s|ing|ning)? (?:\w++ ){1,2}~?-?[\d.]++%?(?=,? (?:and|then|before) )"
)
_ASKS_FOR_START = re.compile(r"start|begin|initial|first|lowest|minimum", re.IGNORECASE)
_NUMBER_IN_A_NAME = re.compile(r"(?<=[A-Z])-\d[\d.]*+")
_NEXT_LABEL = re.compile(r", (?=[A-Za-z]++: )")
_POWER_OF_TEN = re.compile(r"(?<![×x*s] )(?<![×x*])\b10\^\{?(-?\d++)\}?")
_NO_UNIT = FILLER | {
    "at",
    "for",
    "on",
    "with",
    "when",
    "as",
    "per",
    "approximately",
    "each",
    "total",
    "percent",
}


@dataclass(frozen=True)
class Quantity:
    """A single value has equal ends."""

    low: float
    high: float
    unit: tuple[str, ...] = ()
    is_percent: bool = False


def lone_quantity(text: str) -> Quantity | None:
    """Of a text that says nothing else."""
    shape, values = _shape(text)
    return _around(0, shape, values, text) if _WHOLE.fullmatch(shape) else None


def claimed_quantity(passages: Iterable[Passage], question: str) -> Quantity | None:
    """Where no sentence stands out, it is in the one nearest to the question, or else in the last."""
    mentioned: dict[str, Quantity] = {}
    for passage in passages:
        if quantity := _quantity_in(passage, question):
            if passage.weight > Weight.MENTIONED and not mentioned:
                return quantity
            mentioned[passage.text] = quantity
    if len(mentioned) < 2:
        return next(iter(mentioned.values()), None)
    shares = closeness(mentioned, question)
    return [*mentioned.values()][shares.index(max(shares))]


def _quantity_in(passage: Passage, question: str) -> Quantity | None:
    """NaN for a value that is denied, or is one of several."""
    text = _NEXT_LABEL.sub("; ", _NUMBER_IN_A_NAME.sub("", passage.text))
    shape, values = _shape(text)
    if _WHOLE.fullmatch(shape) or (_COUNT.match(shape) and "how many" in question.lower()):
        return _around(0, shape, values, text)
    if len(readings := [shape.count("#", 0, one.start()) for one in _READING.finditer(shape)]) > 1:
        given = _shape(question)[1]
        if len(asked := [at for at in readings if values[at + 1] in given]) == 1:
            # "From 3 at step 1 to 5 at step 2" holds no range.
            return _around(asked[0], re.sub(rf"({_READING.pattern}) to ", r"\1 then ", shape), values, text)
    if _START.search(text) and not _ASKS_FOR_START.search(question):
        text = _START.sub("", text)
    is_stated = passage.is_stated and not re.match(r"[A-Za-z]++: [^;]++;", text)
    if (value := number_in(Passage(_respelled(text), passage.weight, is_stated), question)) is None:
        return None
    if value not in values:
        return Quantity(value, value)
    return _around(len(values) - 1 - values[::-1].index(value), shape, values, passage.text)


def _shape(text: str) -> tuple[str, list[float]]:
    """The text with `#` for each number, and their values."""
    text = plain(_respelled(text)).replace("#", "").strip()
    if "\\" in text and (value := evaluate(text)) is not None:
        return "#", [value]
    return spelled_numbers(re.sub(r"(?<=[\dk])-(?=\d)", " - ", text))


def _respelled(text: str) -> str:
    """Charts have `13K` and a bare `10^5`."""
    return _POWER_OF_TEN.sub(r"1e\1", text.lower()) if "^" in text else text.lower()


def _around(index: int, shape: str, values: list[float], text: str) -> Quantity:
    """What the shape makes of the number at this index."""
    at = [sign.start() for sign in re.finditer("#", shape)][index]

    def covering(pattern: re.Pattern[str]) -> re.Match[str] | None:
        return next((one for one in pattern.finditer(shape) if one.start() <= at < one.end()), None)

    low = high = values[index]
    if span := covering(_RANGE):
        first = shape.count("#", 0, span.start())
        low, high = sorted(values[first : first + 2])
        at = span.end() - 1
    elif covering(_SERIES) or covering(_DENIED):
        low = high = math.nan
    elif bound := covering(_BOUND):
        low, high = (low, math.inf) if bound[1] else (-math.inf, high)
    after = re.match(r"(?: ?[a-zµ]++){0,3}", shape[at + 1 :])
    unit = after[0].split() if after else []
    return Quantity(
        low, high, () if _NO_UNIT & {*unit[:1]} else tuple(unit), "%" in text or "percent" in text
    )

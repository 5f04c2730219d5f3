"""Whether a short answer says what the reference says. A blank answer never does."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from decimal import Decimal

from scoring.benchmark import GradingContext
from scoring.item_scores import Floats
from scoring.metrics.references import Pair, PairScorer, as_columns

#: Called with a prediction and a reference.
Matcher = Callable[[str, str], bool]

_NUMBER = re.compile(r"[+-]?(([1-9]\d{0,2}(,\d{3})+|\d+)(\.\d+)?|\.\d+)(e[+-]?\d{1,9})?", re.ASCII)
_OPTION = re.compile(r"[a-z]|\([a-z]\)|[a-z]\)")
_OPTION_SEPARATOR = re.compile(r"[,;& ]|\band\b")


def fold(text: str) -> str:
    """The text in lower case, with single spaces and no final period."""
    return " ".join(unicodedata.normalize("NFC", text).casefold().strip().removesuffix(".").split())


def read_number(text: str) -> Decimal | None:
    """The exact value of a lone number, without its `%` and thousands commas."""
    digits = fold(text).replace("−", "-").removesuffix("%").rstrip()
    return Decimal(digits.replace(",", "")) if _NUMBER.fullmatch(digits) else None


def read_options(text: str) -> frozenset[str] | None:
    """The capitals in a list of option letters, such as `A,C` or `(c) and (a)`."""
    parts = [part for part in _OPTION_SEPARATOR.split(fold(text)) if part]
    if parts and all(map(_OPTION.fullmatch, parts)):
        return frozenset(part.strip("()").upper() for part in parts)
    return None


def same_text(prediction: str, reference: str) -> bool:
    return bool(prediction.strip() and reference.strip()) and fold(prediction) == fold(reference)


def same_number(prediction: str, reference: str) -> bool:
    return _read_alike(read_number, prediction, reference)


def same_options(prediction: str, reference: str) -> bool:
    return _read_alike(read_options, prediction, reference)


def match_scorer(name: str, matcher: Matcher) -> PairScorer:
    """A scorer whose one metric is 1 where the matcher agrees, and 0 elsewhere."""

    def score(pairs: Sequence[Pair], context: GradingContext) -> dict[str, Floats]:
        return as_columns([name], pairs, {pair: [matcher(*pair)] for pair in set(pairs)})

    return score


def _read_alike(read: Callable[[str], object], prediction: str, reference: str) -> bool:
    expected = read(reference)
    return expected is not None and read(prediction) == expected

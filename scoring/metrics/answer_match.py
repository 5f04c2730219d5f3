"""Whether a short answer says what the reference says. A blank answer never does."""

import math
import re
import unicodedata
from collections.abc import Callable, Sequence
from decimal import Decimal

from rapidfuzz.distance import Levenshtein

from scoring.benchmark import GradingContext
from scoring.item_scores import Floats
from scoring.metrics.references import Pair, PairScorer, as_columns

#: Called with a prediction and a reference. It gives whether they match, or how far, from 0 to 1.
Matcher = Callable[[str, str], float]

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
    if not (prediction.strip() and reference.strip()):
        return False
    return prediction == reference or fold(prediction) == fold(reference)


def same_number(prediction: str, reference: str) -> bool:
    return _read_alike(read_number, prediction, reference)


def close_number(tolerance: float, prediction: str, reference: str) -> bool:
    """The tolerance is relative to the reference."""
    value, target = read_number(prediction), read_number(reference)
    if value is None or target is None:
        return False
    return (
        _is_close(value, target, tolerance) if tolerance and _are_finite(value, target) else value == target
    )


def relaxed_match(prediction: str, reference: str) -> bool:
    """ChartQA's rule: numbers within 5%, where 50% is 0.5, and otherwise the same text."""
    value, target = read_number(prediction), read_number(reference)
    if value is None or target is None or not _are_finite(value, target):
        return same_text(prediction, reference)
    return _is_close(value / 100 ** ("%" in prediction), target / 100 ** ("%" in reference), 0.05)


def anls(prediction: str, reference: str) -> float:
    """1 less the normalized Levenshtein distance, or 0 where that distance is a half or more."""
    said, wanted = (" ".join(text.lower().split()) for text in (prediction, reference))
    distance = Levenshtein.normalized_distance(said, wanted, score_cutoff=0.5)
    return 1 - distance if said and distance < 0.5 else 0.0


def same_options(prediction: str, reference: str) -> bool:
    return _read_alike(read_options, prediction, reference)


def match_scorer(name: str, matcher: Matcher) -> PairScorer:
    """A scorer whose one metric is what the matcher gives."""

    def score(pairs: Sequence[Pair], context: GradingContext) -> dict[str, Floats]:
        return as_columns([name], pairs, {pair: [matcher(*pair)] for pair in set(pairs)})

    return score


def _are_finite(*numbers: Decimal) -> bool:
    return all(map(math.isfinite, numbers))


def _is_close(value: Decimal, target: Decimal, tolerance: float) -> bool:
    return abs(value - target) <= Decimal(str(tolerance)) * abs(target)


def _read_alike(read: Callable[[str], object], prediction: str, reference: str) -> bool:
    expected = read(reference)
    return expected is not None and read(prediction) == expected

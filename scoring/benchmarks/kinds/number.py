"""`kind=number`. An error has no upper bound, so no penalty for a missing number would be enough.

The errors and correlations of items that lack one are undefined instead, which ranks last.
"""

import re
from collections.abc import Callable
from typing import Any

import numpy as np

from scoring.answer_view import AnswerView
from scoring.benchmarks.custom_scorers import (
    Grading,
    Kind,
    Scorer,
    Settings,
    mean_of,
    numeric_match,
    one_metric,
)
from scoring.errors import WrongShape
from scoring.item_scores import Columns, Floats
from scoring.lists import Note
from scoring.metric import Display, FromSums, Metric, Prepared
from scoring.metrics import correlation
from scoring.metrics.answer_match import read_number
from scoring.reading.values import as_text
from scoring.shapes import Shape

#: Replicates are stored in single precision.
_LARGEST = 1e30
_PLAIN = re.compile(r"-?\d{1,30}(\.\d+)?", re.ASCII)


def _read(value: Any, note: Note) -> str:
    """It keeps its spelling, for `numeric_match` to compare exactly."""
    text = as_text(value[0] if isinstance(value, list) and len(value) == 1 else value).strip()
    if (number := _value_of(text)) is None:
        raise WrongShape("is not a number")
    if abs(number) > _LARGEST:
        raise WrongShape("is too large", f"Give a number between {-_LARGEST:g} and {_LARGEST:g}.")
    return text


def _value_of(text: str) -> float | None:
    number = text if _PLAIN.fullmatch(text) else read_number(text)
    return None if number is None else float(number)


def _view(number: str, gold: str | None, text: str) -> AnswerView:
    said, wanted = _value_of(number), _value_of(gold or "")
    if said is None or wanted is None or said == wanted:
        return AnswerView(text=number)
    error = np.format_float_positional(abs(said - wanted), precision=6, fractional=False, trim="-")
    return AnswerView(text=number, remark=f"({error} too {'high' if said > wanted else 'low'})")


def _statistics(grading: Grading) -> Columns:
    values = [(_value_of(text), _value_of(item.answers[0])) for text, item in grading.attempts]
    pairs = np.array(values, dtype=np.float64).reshape(-1, 2).T
    has_number = (abs(pairs) <= _LARGEST).all(axis=0)
    said, wanted = np.where(has_number, pairs, 0)
    error = abs(said - wanted)
    columns = {"error": error, "squared_error": error**2, "no_number": 1.0 - has_number}
    return grading.averaged(
        {**columns, "said": said, "wanted": wanted, "equal": 1.0 * (has_number & (error == 0))}
    )


def _error(name: str, label: str, combine: Callable[[Columns, Floats], Floats]) -> Scorer:
    compute = FromSums(lambda sums, count: np.where(sums["no_number"] > 0, np.nan, combine(sums, count)))
    metric = Metric(name, label, compute=compute, higher_is_better=False, display=Display("number", 4))
    return one_metric(metric, _statistics, item_metrics=("error", "no_number"), as_percent=False)


def _correlation(name: str, label: str, of: Callable[[Floats, Floats], Callable[[Floats], float]]) -> Scorer:
    def prepare(columns: Columns) -> Callable[[Floats], float]:
        under, lacking = of(columns["said"], columns["wanted"]), np.flatnonzero(columns["no_number"])
        return lambda weights: np.nan if weights[lacking].any() else under(weights)

    metric = Metric(name, label, compute=Prepared(prepare), display=Display("fraction", 4))
    return one_metric(metric, _statistics, item_metrics=("error", "no_number"), as_percent=False)


def _scorers(settings: Settings) -> dict[str, Scorer]:
    return {
        "mae": _error("mae", "MAE", lambda sums, count: sums["error"] / count),
        "rmse": _error("rmse", "RMSE", lambda sums, count: np.sqrt(sums["squared_error"] / count)),
        "pearson": _correlation("pearson", "Pearson", correlation.pearson),
        "spearman": _correlation("spearman", "Spearman", correlation.spearman),
        "numeric_match": numeric_match(settings.tolerance),
    }


KIND = Kind(
    label="A number",
    shape=Shape(
        form="a number",
        hint="Write one number with a decimal point and no unit, such as 12.5.",
        on_blank="Errors and correlations are undefined, and rank last, unless every item has a number.",
        parse=_read,
        view=_view,
        is_list=False,
    ),
    scorers=_scorers,
    match=mean_of("equal", "Equal", _statistics),
)

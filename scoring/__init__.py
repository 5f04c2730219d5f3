"""Read gold and prediction files, grade them, and aggregate the result.

The names in `__all__` are the public interface. The modules below this package are internal.
"""

from scoring.answer_view import AnswerView
from scoring.benchmark import (
    AnswerInput,
    Benchmark,
    Breakdown,
    Column,
    GradingContext,
    ItemView,
    Option,
)
from scoring.benchmarks import benchmark_names, benchmark_options, get_benchmark
from scoring.data import Gold, Item, Predictions
from scoring.errors import FileTooLarge, ModelUnavailable, Problem, Refusal
from scoring.item_scores import ItemScores
from scoring.limits import Limits
from scoring.metric import Display, FromSums, Mean, Metric, Prepared
from scoring.reading.gold import read_gold, read_inputs
from scoring.reading.predictions import read_predictions
from scoring.run import Result, score_files
from scoring.summary import Summary, summarize

__all__ = [
    "AnswerInput",
    "AnswerView",
    "Benchmark",
    "Breakdown",
    "Column",
    "Display",
    "FileTooLarge",
    "FromSums",
    "Gold",
    "GradingContext",
    "Item",
    "ItemScores",
    "ItemView",
    "Limits",
    "Mean",
    "Metric",
    "ModelUnavailable",
    "Option",
    "Predictions",
    "Prepared",
    "Problem",
    "Refusal",
    "Result",
    "Summary",
    "benchmark_names",
    "benchmark_options",
    "get_benchmark",
    "read_gold",
    "read_inputs",
    "read_predictions",
    "score_files",
    "summarize",
]

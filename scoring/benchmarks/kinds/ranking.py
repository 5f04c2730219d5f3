"""`kind=ranking`: a list, best first. Gold lists the relevant entries, or grades them.

The metrics have the values of trec_eval.
"""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

from scoring.answer_view import AnswerView, Piece
from scoring.benchmarks.custom_scorers import Kind, Scorer, Settings, mean_of
from scoring.benchmarks.judging import name_ids
from scoring.benchmarks.kinds.entries import read_entries, read_entry
from scoring.data import Item
from scoring.errors import WrongShape
from scoring.lists import Note
from scoring.metrics.answer_match import read_number
from scoring.reading.values import as_text
from scoring.shapes import Shape

AT_DEPTH = re.compile(r"(recall|ndcg)@([1-9][0-9]{0,5})")

Relevant = list[str] | dict[str, float]
#: Takes the grade at each rank, and those of all relevant entries, the highest first. Neither is empty.
Measure = Callable[[list[float], list[float]], float]

_USUAL_DEPTHS = ("ndcg@10", "ndcg@5", "recall@1", "recall@5", "recall@10", "recall@100")
_LARGEST_GRADE = 1e9


def _read_gold(value: list[Any] | dict[Any, Any], note: Note) -> Relevant:
    if not (value and isinstance(value, dict)):
        return read_entries(value, note)
    # In parquet, each item's object has the keys of all items, mostly null.
    grades = {read_entry(entry): _grade(grade) for entry, grade in value.items() if grade is not None}
    return dict(sorted(grades.items(), key=lambda pair: (-pair[1], pair[0]))) or []


def _grade(value: Any) -> float:
    grade = value if type(value) is int else read_number(as_text(value))
    if grade is None or not -_LARGEST_GRADE <= grade <= _LARGEST_GRADE:
        raise WrongShape("has a grade that is not a number", 'Write grades as in {"d1": 2, "d7": 1}.')
    return int(grade) if grade == int(grade) else float(grade)


def _grades(gold: Relevant) -> dict[str, float]:
    """Of the relevant entries alone, the highest first."""
    if isinstance(gold, list):
        return dict.fromkeys(gold, 1)
    return {entry: grade for entry, grade in gold.items() if grade > 0}


def _view(answer: Relevant, gold: Relevant | None, text: str) -> AnswerView:
    """Alone it is taken for gold, whose list has no order."""
    if gold is None:
        shown = answer if isinstance(answer, dict) else {}
        entries = tuple(Piece(entry, grade=shown.get(entry)) for entry in answer)
        return AnswerView(entries=entries, remark="" if answer else "An empty list")
    relevant, shown, listed = _grades(gold), gold if isinstance(gold, dict) else {}, set(answer)
    ranked = (
        Piece(entry, "hit" if entry in relevant else "", rank, shown.get(entry))
        for rank, entry in enumerate(answer, 1)
    )
    missed = [Piece(entry, "miss", grade=shown.get(entry)) for entry in relevant if entry not in listed]
    remark = f"{len(relevant) - len(missed):,} of {len(relevant):,} relevant found"
    return AnswerView(entries=(*ranked, *missed), remark=remark if relevant else "Nothing is relevant")


def _recall(depth: int, gains: list[float], ideal: list[float]) -> float:
    return sum(map(bool, gains[:depth])) / len(ideal)


def _ndcg(depth: int, gains: list[float], ideal: list[float]) -> float:
    return _discounted(gains[:depth]) / _discounted(ideal[:depth])


def _discounted(gains: list[float]) -> float:
    return sum(gain / math.log2(rank + 1) for rank, gain in enumerate(gains, 1) if gain)


def _reciprocal_rank(gains: list[float], ideal: list[float]) -> float:
    return next((1 / rank for rank, gain in enumerate(gains, 1) if gain), 0)


def _average_precision(gains: list[float], ideal: list[float]) -> float:
    ranks = (rank for rank, gain in enumerate(gains, 1) if gain)
    return sum(found / rank for found, rank in enumerate(ranks, 1)) / len(ideal)


def _scorer(name: str, label: str, measure: Measure) -> Scorer:
    def score(answer: list[str] | None, gold: Relevant) -> float:
        if not (answer and (grades := _grades(gold))):
            return 0
        return measure([grades.get(entry, 0) for entry in answer], list(grades.values()))

    return mean_of(name, label, lambda grading: grading.means([name], score), as_percent=False)


def _scorers(settings: Settings) -> dict[str, Scorer]:
    by_depth = {"recall": ("Recall", _recall), "ndcg": ("nDCG", _ndcg)}
    scorers = {}
    for found in filter(None, map(AT_DEPTH.fullmatch, (*_USUAL_DEPTHS, *settings.metrics))):
        label, measure = by_depth[found[1]]
        scorers[found[0]] = _scorer(found[0], f"{label}@{found[2]}", partial(measure, int(found[2])))
    return scorers | {
        "mrr": _scorer("mrr", "MRR", _reciprocal_rank),
        "map": _scorer("map", "MAP", _average_precision),
    }


def _starts_best(answer: list[str] | None, gold: Relevant) -> bool:
    """With an entry of the highest grade. Where nothing is relevant, only the empty list is right."""
    if not (answer and (grades := _grades(gold))):
        return answer == [] and not _grades(gold)
    return grades.get(answer[0]) == max(grades.values())


def relevant_count(item: Item) -> int:
    return len(_grades(_SHAPE.load(item.answers[0], is_gold=True) or []))


def _warn_of_nothing_relevant(items: Sequence[Item]) -> Iterator[str]:
    lacking = (item for item in items if not item.answers[0].startswith('["'))
    if ids := [one.id for one in lacking if not relevant_count(one)]:
        yield f"Items with no relevant entry, on which every run scores 0: {len(ids):,} ({name_ids(ids)})."


_SHAPE = Shape(
    form="a list",
    hint='Write a list, best first, such as ["d7", "d1"].',
    parse=read_entries,
    parse_gold=_read_gold,
    best_answer=lambda gold: list(_grades(gold)),
    view=_view,
)

KIND = Kind(
    label="A ranking: a list, best first",
    shape=_SHAPE,
    scorers=_scorers,
    match=mean_of("starts_best", "Best first", lambda grading: grading.means(["starts_best"], _starts_best)),
    gold_warnings=_warn_of_nothing_relevant,
)

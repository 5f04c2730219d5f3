"""`kind=spans`: a list of `[start, end)` character offsets. No work grows with the size of an offset."""

import re
from bisect import bisect
from itertools import pairwise
from typing import Any

from scoring.answer_view import AnswerView, Mark, Piece, mark_of, tally
from scoring.benchmarks.custom_scorers import Grading, Kind, Scorer, Settings, f1_of_sums, mean_of
from scoring.errors import WrongShape
from scoring.item_scores import Columns
from scoring.lists import Note
from scoring.shapes import Shape

Span = tuple[int, int]

_RANGE = re.compile(r"(\d+) ?[-–:] ?(\d+)")
_OFFSET = re.compile(r"(\d{1,30})(?:\.0*)?", re.ASCII)
_OFFSET_LIMIT = 10**30
_FIX_OF_NUMBERS = (
    "Put each start and end in brackets of its own, as in [[3, 6]] for the characters 3, 4 and 5. "
    "A task whose files list every character has the kind set."
)


def _read(value: list[Any] | dict[Any, Any], note: Note) -> list[Span]:
    """In order. Overlapping spans stay apart, and those of no length are dropped."""
    spans = {_span(entry, note) for entry in ([value] if value and isinstance(value, dict) else value)}
    return sorted([span for span in spans if span[0] < span[1]])


def _span(entry: Any, note: Note) -> Span:
    if isinstance(entry, dict) and {"start", "end"} <= entry.keys():
        if "prob" in entry:
            raise WrongShape("has spans with probabilities", "Give only the spans that you decide on.")
        if len(entry) > 2:
            note("Spans with more than a start and an end, of which the rest is ignored")
        entry = [entry["start"], entry["end"]]
    elif isinstance(entry, str) and (found := _RANGE.fullmatch(entry)):
        entry = list(found.groups())
    elif type(entry) is int:
        raise WrongShape("lists numbers, not spans", _FIX_OF_NUMBERS)
    if not isinstance(entry, list) or len(entry) != 2:
        raise WrongShape("has an entry that is not a start and an end")
    start, end = _offset(entry[0]), _offset(entry[1])
    if end < start:
        raise WrongShape("has a span that ends before it starts")
    return start, end


def _offset(value: Any) -> int:
    if type(value) is int and 0 <= value < _OFFSET_LIMIT:
        return value
    if isinstance(value, str | float) and (found := _OFFSET.fullmatch(str(value))):
        return int(found[1])
    raise WrongShape("has an offset that is not a whole number from 0, of at most 30 digits")


def _merged(spans: list[Span]) -> list[Span]:
    merged: list[Span] = []
    for start, end in spans:
        if not merged or start > merged[-1][1]:
            merged.append((start, end))
        elif end > merged[-1][1]:
            merged[-1] = merged[-1][0], end
    return merged


def _characters(spans: list[Span]) -> int:
    covered = reached = 0
    for start, end in spans:
        if end > reached:
            covered += end - (start if start > reached else reached)
            reached = end
    return covered


def _overlap(answer: list[Span] | None, gold: list[Span]) -> tuple[float, ...]:
    said = answer or []
    both, union = _characters(said) + _characters(gold), _characters(sorted(said + gold))
    iou = (both - union) / union if union else answer is not None
    return iou, 2 * iou / (1 + iou), iou == 1, len(set(said).intersection(gold)), len(said) + len(gold)


def _statistics(grading: Grading) -> Columns:
    return grading.means(("span_iou", "span_f1", "same_characters", "shared", "entries"), _overlap)


def _view(spans: list[Span], gold: list[Span] | None, text: str) -> AnswerView:
    """What lies past the end of the text, or all where there is none, is given as offsets."""
    said, wanted = ([offset for span in _merged(one) for offset in span] for one in (spans, gold or []))

    def mark_at(offset: int) -> Mark:
        in_answer, in_gold = (bisect(edges, offset) % 2 == 1 for edges in (said, wanted))
        return "marked" if in_answer and gold is None else mark_of(in_answer=in_answer, in_gold=in_gold)

    cuts = sorted({0, len(text), *said, *wanted})
    stretches = [(start, end, mark_at(start)) for start, end in pairwise(cuts)]
    inside = tuple(Piece(text[start:end], mark) for start, end, mark in stretches if end <= len(text))
    beyond = tuple(
        Piece(f"{start}–{end}", mark) for start, end, mark in stretches if mark and end > len(text)
    )
    counts = tally((mark, end - start) for start, end, mark in stretches)
    remarks = (
        not spans and "No spans.",
        counts and f"Characters: {counts}.",
        text and beyond and f"The text ends at {len(text):,}.",
    )
    remark = " ".join(one for one in remarks if one)
    return AnswerView(passage=inside if spans or gold else (), entries=beyond, remark=remark)


def _scorers(settings: Settings) -> dict[str, Scorer]:
    return {
        "span_iou": mean_of("span_iou", "Span IoU", _statistics, as_percent=False),
        "span_f1": mean_of("span_f1", "Span F1", _statistics, as_percent=False),
        "exact_span_f1": f1_of_sums("exact_span_f1", "Exact span F1", _statistics),
    }


KIND = Kind(
    label="Spans of a text",
    shape=Shape(
        form="a list of spans",
        hint="Write [start, end] offsets in characters from 0, such as [[0, 5], [9, 12]], or [] for none.",
        parse=_read,
        view=_view,
    ),
    scorers=_scorers,
    match=mean_of("same_characters", "Same characters", _statistics),
)

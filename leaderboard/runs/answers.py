"""Runs' answers to single items, beside the gold. Only for viewers who may see the gold."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from leaderboard.runs.lookup import ShownRun
from sciboard.competitions.gold import current_gold
from sciboard.competitions.item_display import ItemDisplay, item_displays
from sciboard.competitions.models import Part, Split
from sciboard.competitions.parts import positions_in
from sciboard.submissions.stored import load_item_scores, load_predictions
from scoring.item_scores import Floats

Positions = NDArray[np.intp]

_LONGEST_SHOWN = 10_000


@dataclass(frozen=True)
class Answer:
    run: ShownRun
    text: str
    #: What the grader read in the text, if that is something else. Empty if it found no answer.
    extracted: str | None
    #: The share of the run's repeats that are right.
    correctness: float
    #: The primary metric, where an item can be partly right.
    score: float | None
    #: False for an item outside the run's sample.
    was_asked: bool


@dataclass(frozen=True)
class AnsweredItem:
    item: ItemDisplay
    gold: tuple[str, ...] = ()
    answers: Sequence[Answer] = ()


def answered_items(split: Split, positions: Sequence[int], runs: Iterable[ShownRun]) -> list[AnsweredItem]:
    """The runs are on the split's current gold. Only one run's file is in memory at a time."""
    items = [current_gold(split).items[position] for position in positions]
    by_run = [_answers(run, positions) for run in runs] if items else []
    return [
        AnsweredItem(display, item.answers, answers)
        for item, display, *answers in zip(items, item_displays(split, items), *by_run, strict=True)
    ]


def correctness_of(run: ShownRun) -> Floats:
    return load_item_scores(run.score.evaluation).columns[run.submission.phase.benchmark.correctness]


def disagreements(first: ShownRun, second: ShownRun) -> dict[str, Positions]:
    """Among the items behind their scores: where `a` did better, where `b` did, and where `neither` did."""
    phase = first.submission.phase
    part = np.array(positions_in(Part(first.score.part), phase, current_gold(phase.split)), dtype=np.intp)
    one, other = correctness_of(first)[part], correctness_of(second)[part]
    differ = np.array([a != b for a, b in zip(_readings(first), _readings(second), strict=True)])[part]
    return {
        "a": part[one > other],
        "b": part[one < other],
        "neither": part[differ & (one == other) & (one < 1)],
    }


def _readings(run: ShownRun) -> Sequence[object]:
    if extracted := load_item_scores(run.score.evaluation).extracted:
        return extracted
    answers = load_predictions(run.submission).answers
    ids = current_gold(run.submission.phase.split).ids
    return [[text.strip().casefold() for text in answers.get(item_id, ())] for item_id in ids]


def _answers(run: ShownRun, positions: Sequence[int]) -> list[Answer]:
    phase = run.submission.phase
    benchmark, ids = phase.benchmark, current_gold(phase.split).ids
    scores, predictions = load_item_scores(run.score.evaluation), load_predictions(run.submission)
    right = scores.columns[benchmark.correctness]
    graded = None if benchmark.as_percent else scores.columns.get(benchmark.primary)
    is_sample = run.is_sample

    def answer(position: int) -> Answer:
        text = " | ".join(predictions.answers.get(ids[position], ())).strip()
        extracted = scores.extracted[position] if scores.extracted and text else text
        return Answer(
            run=run,
            text=text if len(text) <= _LONGEST_SHOWN else _without_middle(text),
            extracted=None if extracted == text else extracted,
            correctness=float(right[position]),
            score=None if graded is None else float(graded[position]),
            was_asked=not is_sample or ids[position] in predictions.answers,
        )

    return [answer(position) for position in positions]


def _without_middle(text: str) -> str:
    """A long response gives its answer at the end."""
    return f"{text[: _LONGEST_SHOWN // 2]} […] {text[-_LONGEST_SHOWN // 2 :]}"

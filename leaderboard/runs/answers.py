"""Runs' answers to single items, beside the gold. Only for viewers who may see the gold."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from leaderboard.runs.grades import grades_of, run_key
from leaderboard.runs.lookup import ShownRun
from sciboard.competitions.gold import current_gold
from sciboard.competitions.item_display import ItemDisplay, item_displays
from sciboard.competitions.models import Part, Split
from sciboard.competitions.parts import Positions, current_positions_in
from sciboard.submissions.answers import answers_to
from sciboard.submissions.stored import load_item_scores, load_predictions
from sciboard.web.caching import MEGABYTE, cached_by

_LONGEST_SHOWN = 10_000
_REPEATS_SHOWN = 5


@dataclass(frozen=True)
class Answer:
    run: ShownRun
    text: str
    #: The first few, whole, if they are more than text.
    repeats: Sequence[str]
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
    """The runs are on the split's current gold."""
    items = [current_gold(split).items[position] for position in positions]
    by_run = [_answers(run, positions) for run in runs] if items else []
    return [
        AnsweredItem(display, item.answers, answers)
        for item, display, *answers in zip(items, item_displays(split, items), *by_run, strict=True)
    ]


@cached_by(
    lambda first, second: (run_key(first), run_key(second)),
    8 * MEGABYTE,
    lambda found: 1000 + sum(positions.nbytes for positions in found.values()),
)
def disagreements(first: ShownRun, second: ShownRun) -> dict[str, Positions]:
    """Among the items behind their scores: where `a` did better, where `b` did, and where `neither` did."""
    part = current_positions_in(Part(first.score.part), first.submission.phase)
    one, other = grades_of(first).correctness[part], grades_of(second).correctness[part]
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
    ids, grades = current_gold(run.submission.phase.split).ids, grades_of(run)
    is_shaped = bool(run.submission.phase.benchmark.answer_shape)

    def answer(position: int) -> Answer:
        repeats = answers_to(ids[position], run.submission)
        text = " | ".join(repeats).strip()
        extracted = grades.extracted.get(ids[position]) if grades.extracted and text else text
        return Answer(
            run=run,
            text=text if len(text) <= _LONGEST_SHOWN else _without_middle(text),
            repeats=list(filter(None, repeats))[:_REPEATS_SHOWN] if is_shaped else (),
            extracted=None if extracted == text else extracted,
            correctness=float(grades.correctness[position]),
            score=None if grades.primary is None else float(grades.primary[position]),
            was_asked=bool(grades.was_asked[position]),
        )

    return [answer(position) for position in positions]


def _without_middle(text: str) -> str:
    """A long response gives its answer at the end."""
    return f"{text[: _LONGEST_SHOWN // 2]} […] {text[-_LONGEST_SHOWN // 2 :]}"

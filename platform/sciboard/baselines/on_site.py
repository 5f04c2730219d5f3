"""Baselines on a phase of this site."""

import io

from sciboard.accounts.models import User
from sciboard.baselines.answers import Answers, most_frequent_answers, random_answers
from sciboard.baselines.task import Task
from sciboard.competitions.gold import current_gold, current_version
from sciboard.competitions.images import image_as_given_out
from sciboard.competitions.inputs import without_gold
from sciboard.competitions.models import Phase, Split
from sciboard.competitions.parts import items_as_given_out
from sciboard.config.endpoints import DEFAULT_SEED
from sciboard.errors import Declined
from sciboard.submissions.intake import Upload
from sciboard.submissions.models import ReferenceRow
from sciboard.submissions.references import add_scored_reference
from sciboard.text import clean_name
from scoring import Refusal


def split_task(split: Split) -> Task:
    """A baseline is told what teams are told, and no more."""
    files = dict(split.images.values_list("name", "file"))

    def read_image(name: str) -> bytes | None:
        return image_as_given_out(files[name]) if name in files else None

    return Task(
        split.benchmark, [without_gold(split, item) for item in items_as_given_out(split)], read_image
    )


def split_to_count(split: Split) -> Split:
    """The split whose answers are counted. Public gold leaks nothing, and another split's is fairer."""
    return max(
        split.track.splits.filter(gold__isnull=False).exclude(parts=split).select_related("gold"),
        key=lambda one: (one.gold_is_public, one != split, current_version(one).item_count),
        default=split,
    )


def most_frequent_on(split: Split) -> Answers:
    counted = split_to_count(split)
    name = "this split's own gold" if counted == split else f"the gold of the split {counted}"
    return most_frequent_answers(split.benchmark, split_task(split).items, current_gold(counted).items, name)


def check_row_name(phase: Phase, name: str) -> None:
    """Before a model is paid for."""
    if phase.reference_rows.filter(name=clean_name(name)).exists():
        raise Declined(f"{phase} already has a row named “{name}”. Choose another name.")


def add_baseline_row(*, phase: Phase, name: str, answers: Answers, actor: User | None) -> ReferenceRow:
    upload = Upload(content=io.BytesIO(answers.as_file(".jsonl")), file_name="baseline.jsonl", by=actor)
    try:
        return add_scored_reference(
            phase=phase, name=name, kind="baseline", upload=upload, source=answers.method
        )
    except Refusal as refusal:
        raise Declined(str(refusal)) from None


def add_random_row(*, phase: Phase, actor: User | None) -> ReferenceRow:
    answers = random_answers(phase.benchmark, split_task(phase.split).items, DEFAULT_SEED)
    return add_baseline_row(phase=phase, name="Random", answers=answers, actor=actor)


def add_most_frequent_row(*, phase: Phase, actor: User | None) -> ReferenceRow:
    answers = most_frequent_on(phase.split)
    return add_baseline_row(phase=phase, name="Most frequent", answers=answers, actor=actor)

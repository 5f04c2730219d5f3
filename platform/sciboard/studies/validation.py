"""What the people of a gold validation may edit, and what their judgments make of an item.

A judgment has `answers` and `fields` where they differ from the gold, and a `comment`. It may have
`rejected`. One of a figure's may have `added`: the `id`, `answers` and `fields` of each new question.
"""

import hmac
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from sciboard.review.item_change import field_text
from sciboard.studies.models import Assignment, Study
from scoring import Benchmark, Item
from scoring.drafting.questions import TYPES, has_question_types
from scoring.drafting.records import FIGURE_FIELDS, TYPE_FIELD, is_placeholder

#: What `rejected` can say.
QUESTION, FIGURE = "question", "figure"
OPTIONS_FIELD, COMPOUND_FIELD, SUBFIGURES_FIELD = "answer_options", "compound", "figs_numb"

Judgment = Mapping[str, Any]


class PartChange(NamedTuple):
    label: str
    old: str
    new: str


def field_labels(benchmark: Benchmark) -> dict[str, str]:
    """Those that every benchmark may have."""
    return {benchmark.question_field: "Question", benchmark.figure_type_field: "Figure type"}


def question_labels(benchmark: Benchmark) -> dict[str, str]:
    typed = {TYPE_FIELD: "Question type", OPTIONS_FIELD: "Options"}
    return {benchmark.question_field: "Question"} | (typed if has_question_types(benchmark) else {})


def figure_labels(benchmark: Benchmark) -> dict[str, str]:
    typed = {COMPOUND_FIELD: "Compound", SUBFIGURES_FIELD: "Subfigures"}
    return {benchmark.figure_type_field: "Figure type"} | (typed if has_question_types(benchmark) else {})


def editable_fields(benchmark: Benchmark, item: Item) -> dict[str, str]:
    """The values of those in `field_labels` that the item has as plain text."""
    return {
        name: value for name in field_labels(benchmark) if isinstance(value := item.fields.get(name), str)
    }


def needs_figure_page(assignment: Assignment) -> bool:
    """The page of a single item knows no trial and no rules, and would lose the edits that it cannot show."""
    study, saved = assignment.study, assignment.judgment
    shown = editable_fields(study.benchmark, assignment.item)
    has_more = saved.keys() & {"rejected", "added"} or saved.get("fields", {}).keys() - shown.keys()
    return bool(study.trial_figures or study.is_on_drafts or has_more)


def changes_question(benchmark: Benchmark, judgment: Judgment) -> bool:
    """An edit of the figure alone leaves its questions confirmed."""
    return bool(judgment["answers"] or judgment["fields"].keys() & question_labels(benchmark).keys())


def verdict_on(benchmark: Benchmark, item: Item, judgments: Sequence[Judgment]) -> str:
    """The last that applies of `confirmed`, `edited` and `rejected`. For a placeholder, `(un)written`."""
    rejections = ["rejected" in one for one in judgments]
    if is_placeholder(item):
        return "unwritten" if all(rejections) else "written"
    if any(rejections):
        return "rejected"
    return "edited" if any(changes_question(benchmark, one) for one in judgments) else "confirmed"


def as_edited(item: Item, judgment: Judgment) -> Item:
    answers = tuple(judgment.get("answers") or item.answers)
    return Item(item.id, answers, {**item.fields, **judgment.get("fields", {})})


def missing_ids(study: Study, figure: Sequence[Item]) -> dict[str, str]:
    """By question type, the id of a question written for the figure: the same whoever writes it.

    The split's secret keeps it from telling the type.
    """
    if not (
        has_question_types(study.benchmark)
        and any(str(one.fields.get(TYPE_FIELD)) in TYPES for one in figure)
    ):
        return {}
    key, name = study.split.seed.encode(), f"{study.pk}:{figure[0].id}"
    return {one: hmac.digest(key, f"{name}:{one}".encode(), "sha256")[:16].hex() for one in TYPES}


def written_items(sibling: Item, judgments: Iterable[Judgment]) -> list[Item]:
    """The questions that were added, with the figure's fields as its item `sibling` has them."""
    shared = {name: sibling.fields[name] for name in FIGURE_FIELDS if name in sibling.fields}
    return [
        Item(added["id"], tuple(added["answers"]), shared | added["fields"])
        for judgment in judgments
        for added in judgment.get("added", ())
    ]


def part_changes(labels: Mapping[str, str], before: Item | None, after: Item) -> list[PartChange]:
    """Of the fields with these labels, in words."""
    old = before.fields if before else {}
    changes = (
        PartChange(label, _text(name, old.get(name)), _text(name, after.fields.get(name)))
        for name, label in labels.items()
    )
    return [one for one in changes if one.old != one.new]


def _text(name: str, value: object) -> str:
    text = field_text(value)
    return TYPES[text].label if name == TYPE_FIELD and text in TYPES else text

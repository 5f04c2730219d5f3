"""How a figure and a question are written in a gold record: SciVQA's fields, and where the item came from."""

import secrets
from enum import StrEnum
from typing import Any

from scoring.benchmarks.scivqa import SciVQA
from scoring.data import Item
from scoring.drafting.questions import LETTERS, TYPES, Question

TYPE_FIELD = "qa_pair_type"
#: None of these three is an input, so teams do not see them while gold is hidden.
STATUS_FIELD, MODEL_FIELD, PROMPT_FIELD = "status", "drafted_by", "prompt_version"
#: The fields that all of a figure's items share.
FIGURE_FIELDS = (
    "image_file",
    "figure_id",
    "caption",
    "figure_type",
    "compound",
    "figs_numb",
    "paper_id",
    "pdf_url",
    "venue",
    "categories",
    "source_dataset",
    "licence",
)


class Status(StrEnum):
    DRAFTED = "model-drafted"
    #: No draft met the rules. Its question and answer are blank, and it is never published.
    UNWRITTEN = "unwritten"
    CONFIRMED = "confirmed"
    EDITED = "edited"
    WRITTEN = "written by a person"


def new_id() -> str:
    return secrets.token_hex(16)


def is_placeholder(item: Item) -> bool:
    """Not once it has an answer: whoever fills it in, in a file or a correction, may leave its status."""
    return item.fields.get(STATUS_FIELD) == Status.UNWRITTEN and not any(item.answers)


def question_fields(question: Question) -> dict[str, Any]:
    """An item's own fields, without its id and its answers."""
    options = [{letter: option} for letter, option in zip(LETTERS, question.options, strict=False)]
    return {TYPE_FIELD: question.type.name, "question": question.text, "answer_options": options}


def question_of(item: Item) -> Question | None:
    """None where the item has none of the seven types."""
    if not (question_type := TYPES.get(str(item.fields.get(TYPE_FIELD)))):
        return None
    view = SciVQA().view(item.fields)
    answers = tuple(filter(None, item.answers))
    return Question(question_type, view.question, answers, tuple(text for _, text in view.options))

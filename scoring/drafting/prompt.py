"""What a model is asked about a figure. The reply has one key for each part of a draft."""

import json
import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

from scoring.drafting.questions import LETTERS, MAX_SUBFIGURES, TYPES, Form, QuestionType
from scoring.errors import Problem, Refusal
from scoring.prompts import Prompt
from scoring.prompts.quoting import quoted

#: Change it whenever the same figure would get another prompt or schema.
PROMPT_VERSION = "draft-scivqa-1"
DEFAULT_FIGURE_TYPES = (
    "line chart",
    "bar chart",
    "box plot",
    "confusion matrix",
    "pie chart",
    "scatter plot",
    "pareto chart",
    "venn diagram",
    "architecture diagram",
    "neural networks",
    "tree",
    "other",
)
_MOST_FIGURE_TYPES, _LONGEST_FIGURE_TYPE = 100, 60

FIGURE_TYPE, SUBFIGURES = "figure_type", "number_of_subfigures"
_FORM_KEYS = {Form.OPEN: "open", Form.BINARY: "binary", Form.CHOICE: "multiple_choice"}
QUESTION_KEYS = {
    f"{_FORM_KEYS[one.form]}_{'visual' if one.is_visual else 'non_visual'}"
    if one.form in _FORM_KEYS
    else "unanswerable": one
    for one in TYPES.values()
}
PARTS = (FIGURE_TYPE, SUBFIGURES, *QUESTION_KEYS)

_TASK = (
    "The image is a figure from a scientific paper. Classify it, and write questions that test whether a "
    "reader understands it. Write in English. Each question stands on its own, and asks something that no "
    "other does. Unless it is to be unanswerable, the figure and its caption must settle its answer."
)
_WANTED = {
    Form.OPEN: "A question whose short answer is a value, a name or a phrase, and never yes or no.",
    Form.BINARY: "A question whose answer is Yes or No.",
    Form.CHOICE: "A question with four different options, of which one or more are right.",
    Form.UNANSWERABLE: "A question on the figure's subject that neither it nor its caption can answer.",
}
_ATTRIBUTES = "colour, shape, size, position, height or direction"
_SHAPES = {
    Form.OPEN: '{"question": "...", "answer": "..."}',
    Form.BINARY: '{"question": "...", "answer": "Yes" or "No"}',
    Form.CHOICE: '{"question": "...", "options": [four texts], "answer": [the right letters, from A to D]}',
    Form.UNANSWERABLE: '{"question": "..."}',
}


def figure_types_in(text: str) -> tuple[str, ...]:
    """From a list with commas or line breaks, in lower case as SciVQA has them. Raises `Refusal`."""
    names = (" ".join(name.lower().split()) for name in re.split(r"[,\n]", text))
    types = tuple(dict.fromkeys(filter(None, names)))
    if not 0 < len(types) <= _MOST_FIGURE_TYPES or max(map(len, types)) > _LONGEST_FIGURE_TYPE:
        limits = f"1 to {_MOST_FIGURE_TYPES} figure types, of up to {_LONGEST_FIGURE_TYPE} characters each"
        raise Refusal(Problem(f"Give {limits}.", "Put commas between them."))
    return types


def drafting_prompt(
    caption: str,
    figure_types: Sequence[str],
    lacking: Mapping[str, str],
    written: Sequence[str],
    attempt: int,
) -> Prompt:
    """`lacking` has the parts to ask for, each with what was wrong with it the last time."""
    schemas = {part: _schema_of(part, figure_types) for part in lacking}
    lines = [
        f'- "{part}": {_shape_of(part, figure_types)}. {schemas[part]["description"]}'
        + (f" Your last reply could not be used here: {reason}" if reason else "")
        for part, reason in lacking.items()
    ]
    data = {"caption": caption, "questions-already-written": "\n".join(written)}
    paragraphs = [
        _TASK,
        quoted(data) if any(data.values()) else "",
        f"This is attempt {attempt}. Write only what is still lacking." if attempt > 1 else "",
        "\n".join(["Reply with one JSON object and nothing else. Its keys:", *lines]),
    ]
    return Prompt("\n\n".join(filter(None, paragraphs)))


@lru_cache
def response_format(parts: tuple[str, ...], figure_types: tuple[str, ...]) -> dict[str, Any]:
    """Within what OpenAI's strict mode allows: every key is required, and there are no others."""
    schema = _object({part: _schema_of(part, figure_types) for part in parts})
    return {"type": "json_schema", "json_schema": {"name": "figure_draft", "strict": True, "schema": schema}}


def _shape_of(part: str, figure_types: Sequence[str]) -> str:
    if part == FIGURE_TYPE:
        return f"one of {json.dumps(figure_types, ensure_ascii=False)}"
    return "a whole number" if part == SUBFIGURES else _SHAPES[QUESTION_KEYS[part].form]


def _schema_of(part: str, figure_types: Sequence[str]) -> dict[str, Any]:
    if part == FIGURE_TYPE:
        return _text("The type that fits the figure best.", enum=list(figure_types))
    if part == SUBFIGURES:
        meaning = "1 for a single figure. For a compound one, the number of parts that could stand alone."
        return {"type": "integer", "description": meaning, "minimum": 1, "maximum": MAX_SUBFIGURES}
    question_type = QUESTION_KEYS[part]
    fields = {"question": _text("The question."), **_answer_fields(question_type.form)}
    return {**_object(fields), "title": question_type.name, "description": _described(question_type)}


def _described(question_type: QuestionType) -> str:
    wanted = _WANTED[question_type.form]
    if question_type.form == Form.UNANSWERABLE:
        return wanted
    return f"{wanted} It {'refers' if question_type.is_visual else 'does not refer'} to {_ATTRIBUTES}."


def _answer_fields(form: Form) -> dict[str, Any]:
    match form:
        case Form.OPEN:
            return {"answer": _text("The short answer: a value, a name or a phrase.")}
        case Form.BINARY:
            return {"answer": _text("The answer.", enum=["Yes", "No"])}
        case Form.CHOICE:
            option, letter = _text("An option, without its letter."), _text("A letter.", enum=list(LETTERS))
            return {
                "options": _list("Four different options, in the order A, B, C, D.", option, len(LETTERS)),
                "answer": _list("The letters of all the right options.", letter, 1),
            }
    return {}


def _text(description: str, **more: object) -> dict[str, Any]:
    return {"type": "string", "description": description, **more}


def _list(description: str, items: Mapping[str, Any], least: int) -> dict[str, Any]:
    counts = {"minItems": least, "maxItems": len(LETTERS)}
    return {"type": "array", "description": description, "items": items, **counts}


def _object(fields: Mapping[str, Any]) -> dict[str, Any]:
    return {"type": "object", "properties": fields, "required": list(fields), "additionalProperties": False}

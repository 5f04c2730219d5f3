"""First guesses at the options of `custom`, from the names and values of a file's fields."""

import re
from collections.abc import Collection, Mapping, Sequence
from statistics import median
from typing import Any, TypedDict

from scoring.benchmarks.kinds import KINDS, metrics_for
from scoring.lists import is_plain
from scoring.reading.answer_form import is_dropped_by_rouge
from scoring.reading.row_search import fold
from scoring.reading.values import as_text

MOST_LABELS = 30
#: By option, the likeliest first.
USUAL_NAMES: Mapping[str, tuple[str, ...]] = {
    option: tuple(names.split())
    for option, names in {
        "id": "id instance_id question_id query_id qid uid pid idx key",
        "answer": "answer answers label labels gold gold_label ground_truth hard_labels spans relevant "
        "reference references target class score rating tags summary translation output",
        "question": "question query text sentence tweet claim prompt input source document",
        "options": "options choices",
        "image": "image image_file image_path figure",
        "inputs": "context passage premise hypothesis sentence1 sentence2",
        "text": "text passage context",
    }.items()
}
#: The options that a kind's metrics read.
METRIC_OPTIONS: Mapping[str, tuple[str, ...]] = {
    "text": ("positive", "tokenizer", "tolerance", "bertscore_model"),
    "number": ("tolerance",),
}

_RANKED = re.compile(r"relev|rank|qrel|doc|retriev")
_ALTERNATIVES = re.compile(r"answer|reference|alias|caption")
_LONGEST_LABEL = 100
_WORDS_OF_A_SENTENCE = 8


class Field(TypedDict):
    name: str
    #: The kind of answer that its values look like, and the metrics that suit them.
    kind: str
    metrics: list[str]
    #: All its values, if they are few.
    labels: list[str]
    is_unique: bool
    is_prose: bool
    needs_unicode: bool


def describe_field(name: str, sample: Sequence[Any], distinct: Collection[str]) -> Field:
    """`distinct` is of the whole file, and need not go on past `MOST_LABELS`."""
    values = [value for value in sample if as_text(value).strip()]
    texts = [as_text(value) for value in values]
    are_few = len(distinct) <= MOST_LABELS and all(len(text) <= _LONGEST_LABEL for text in distinct)
    words = median([len(text.split()) for text in texts] or [0])
    kind = _kind(fold(name), values, are_few=are_few)
    if kind != "text":
        metrics = [metrics_for(kind)[0][0]]
    elif words >= _WORDS_OF_A_SENTENCE:
        metrics = ["rouge", "chrf"]
    elif are_few and len(set(texts)) < len(texts) and not any(isinstance(value, list) for value in values):
        metrics = ["accuracy", "macro_f1"]
    else:
        metrics = ["exact_match", "token_f1"]
    return {
        "name": name,
        "kind": kind,
        "metrics": metrics,
        "labels": sorted(filter(None, distinct)) if are_few else [],
        "is_unique": len(set(texts)) == len(sample),
        "is_prose": kind == "text" and words > 2,
        "needs_unicode": any(map(is_dropped_by_rouge, texts)),
    }


def suggest_fields(fields: Sequence[Field]) -> dict[str, Any]:
    """By option. Apart from a question, only usual names are given to teams: others may tell the answer."""
    left = {fold(field["name"]): field for field in fields}

    def take(option: str, *otherwise: str) -> str:
        found = next((name for name in (*USUAL_NAMES[option], *otherwise) if name in left), None)
        return left.pop(found)["name"] if found else ""

    unique = [name for name, field in left.items() if field["is_unique"] or name == "id"]
    ids = [
        name for name in (*USUAL_NAMES["id"], *(one for one in left if one.endswith("_id"))) if name in unique
    ]
    chosen: dict[str, Any] = {"id": left.pop(ids[0])["name"] if ids and len(left) > 1 else ""}
    inputs = {name for option in ("question", "options", "image", "inputs") for name in USUAL_NAMES[option]}
    # Of equally likely ones, the last.
    likeliest = max(reversed(left), key=lambda name: (name not in inputs, not left[name]["is_prose"]))
    chosen["answer"] = take("answer", likeliest)
    chosen["kind"] = next(field["kind"] for field in fields if field["name"] == chosen["answer"])
    prose = [name for name, field in left.items() if field["is_prose"] and name not in inputs]
    is_first = bool(prose) and prose[0] == next(iter(left))
    chosen["question"] = take("question", *prose[:is_first])
    chosen["options"] = take("options")
    chosen["text"] = take("text") if chosen["kind"] == "spans" else ""
    for option in ("image", "inputs"):
        chosen[option] = [left[name]["name"] for name in USUAL_NAMES[option] if name in left]
    return chosen


def _kind(name: str, values: Sequence[Any], *, are_few: bool) -> str:
    def parsed_as(kind: str) -> list[Any]:
        """Empty unless every value fits."""
        shape = KINDS[kind].shape
        assert shape
        parsed = [shape.load(as_text(value), is_gold=True) for value in values]
        return [] if None in parsed else parsed

    are_lists = bool(values) and all(as_text(value).lstrip()[0] in "[({" for value in values)
    if not are_lists:
        numbers = parsed_as("number")
        are_classes = are_few and all(text.lstrip("-").isdecimal() for text in numbers)
        if numbers and not are_classes:
            return "number"
        is_listed = name in ("labels", "tags") and any(is_plain(one) and "," in one for one in values)
        return "set" if is_listed and parsed_as("set") else "text"
    if any(parsed_as("spans")):
        return "spans"
    ranked = parsed_as("ranking")
    if ranked and (_RANKED.search(name) or any(isinstance(one, dict) for one in ranked)):
        return "ranking"
    are_alternatives = _ALTERNATIVES.search(name) and all(isinstance(one, list) and one for one in values)
    return "set" if parsed_as("set") and not are_alternatives else "text"

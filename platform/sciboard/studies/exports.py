"""A study's judgments as a file."""

import json
from typing import Any

from sciboard.spreadsheets import csv_text
from sciboard.studies.models import Kind, Study

_COMMON = ("item_id", "person", "judged_at")
_JUDGMENT_KEYS: dict[str, tuple[str, ...]] = {
    Kind.HUMAN: ("answer", "abstention"),
    Kind.ERRORS: ("types", "gold_is_wrong", "answers", "added_answer", "comment"),
    Kind.VALIDATION: ("answers", "fields", "comment"),
}


def judgments_json(study: Study) -> str:
    return json.dumps(_records(study), ensure_ascii=False, indent=1)


def judgments_csv(study: Study) -> str:
    rows = (map(_cell, record.values()) for record in _records(study))
    return csv_text([(*_COMMON, *_JUDGMENT_KEYS[study.kind]), *rows])


def _records(study: Study) -> list[dict[str, Any]]:
    """People go by their numbers, so that the file can be passed on."""
    judged = study.judged.values_list("item_id", "person__number", "judged_at", "judgment")
    return [
        dict(zip(_COMMON, (item_id, number, at and at.isoformat(timespec="seconds")), strict=True))
        | {key: judgment.get(key) for key in _JUDGMENT_KEYS[study.kind]}
        for item_id, number, at, judgment in judged
    ]


def _cell(value: object) -> object:
    return json.dumps(value, ensure_ascii=False) if isinstance(value, list | dict | bool) else value

"""A study's judgments, or its report, as a file."""

import json
from typing import Any

from sciboard.spreadsheets import csv_text
from sciboard.studies.answer_report import RunAccuracy, answer_report
from sciboard.studies.models import Kind, Study

_COMMON = ("item_id", "person", "judged_at")
_JUDGMENT_KEYS: dict[str, tuple[str, ...]] = {
    Kind.HUMAN: ("answer", "abstention"),
    Kind.ERRORS: ("types", "gold_is_wrong", "answers", "added_answer", "comment"),
    Kind.VALIDATION: ("answers", "fields", "comment", "rejected", "added"),
    Kind.ANSWERS: ("answer", "correct", "gold_key", "rules", "model"),
}


def judgments_json(study: Study) -> str:
    return json.dumps(_records(study), ensure_ascii=False, indent=1)


def judgments_csv(study: Study) -> str:
    rows = (map(_cell, record.values()) for record in _records(study))
    return csv_text([(*_COMMON, *_JUDGMENT_KEYS[study.kind]), *rows])


def report_json(study: Study) -> str:
    report = answer_report(study)
    document = {
        "order": study.order,
        "seed": study.seed if study.is_random_sample else None,
        "part": study.part,
        "progress": report.progress._asdict(),
        "runs": [_run_record(one) for one in report.runs],
        "agreement": [one._asdict() for one in report.agreement],
    }
    return json.dumps(document, ensure_ascii=False, indent=1)


def report_csv(study: Study) -> str:
    records = [_run_record(one) for one in answer_report(study).runs]
    return csv_text([*records[:1], *(record.values() for record in records)])


def _run_record(one: RunAccuracy) -> dict[str, object]:
    low, high = one.interval or (None, None)
    names = {"team": str(one.run.team), "run": str(one.run), "submission": one.run.pk}
    figures = {"accuracy": one.accuracy, "low": low, "high": high, "at_start": one.at_start}
    return {**names, **figures, "judged_items": one.judged_items}


def _records(study: Study) -> list[dict[str, Any]]:
    """People go by their numbers, so that the file can be passed on."""
    judged = study.judged.values_list("item_id", "person__number", "judged_at", "judgment", "answer")
    answers = {
        one.pk: {"answer": one.text, "rules": one.is_accepted_by_rules, "model": one.is_accepted_by_model}
        for one in study.answers.filter(was_shown=True)
    }
    return [
        dict(zip(_COMMON, (item_id, number, at and at.isoformat(timespec="seconds")), strict=True))
        | {key: (judgment | answers.get(answer, {})).get(key) for key in _JUDGMENT_KEYS[study.kind]}
        for item_id, number, at, judgment, answer in judged
    ]


def _cell(value: object) -> object:
    return json.dumps(value, ensure_ascii=False) if isinstance(value, list | dict | bool) else value

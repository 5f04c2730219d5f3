"""Read a file of verdicts, and write its rows."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from scoring.benchmark import Benchmark
from scoring.data import Gold
from scoring.errors import Problem, Refusal
from scoring.limits import Limits
from scoring.reading.files import Source, open_rows
from scoring.reading.findings import Findings, first_few, quote
from scoring.reading.row_search import Row, Search, fold
from scoring.reading.shaped import ShapedAnswers
from scoring.reading.values import as_answer, as_text
from scoring.verdicts import Case, Verdict, gold_key

_ADVICE = "Each row needs 'id', 'prediction' and 'correct'."
_TRUTH = {
    **dict.fromkeys(("true", "1", "1.0", "yes", "y"), True),
    **dict.fromkeys(("false", "0", "0.0", "no", "n"), False),
}
_LONGEST_NAME = 200


@dataclass(frozen=True)
class VerdictFile:
    verdicts: tuple[Verdict, ...]
    warnings: tuple[str, ...]


def read_verdicts(
    benchmark: Benchmark, source: Source, gold: Gold, *, limits: Limits | None = None
) -> VerdictFile:
    """Those on this gold, or raise `Refusal`."""
    findings = Findings()
    id_fields = ("id", fold(benchmark.id_field))
    text_fields = ("prediction", fold(benchmark.prediction_field))
    search = Search(
        id_fields=id_fields,
        answer_fields=(*text_fields, "correct"),
        advice=_ADVICE,
        limits=limits or Limits.from_environment(),
        # A judge may have had nothing to decide.
        may_be_empty=True,
        findings=findings,
    )
    items = dict(zip(gold.ids, gold.items, strict=True))
    shaped = benchmark.answer_shape and ShapedAnswers(benchmark.answer_shape, findings)
    verdicts, has_known_id = [], False
    with open_rows(source, search) as rows:
        for row in rows:
            fields = {fold(as_text(name)): value for name, value in row.fields.items()}
            fields = {"id": row.key, **fields} if row.key and fields.keys().isdisjoint(id_fields) else fields
            item_id = as_text(_field(row, fields, id_fields)).strip()
            answer = _field(row, fields, text_fields)
            text = shaped.read(answer, row.place) if shaped else as_answer(answer)
            mark = as_text(_field(row, fields, ["correct"]))
            if (item := items.get(item_id)) is None:
                findings.count("Verdicts on ids that the gold does not have, left out", quote(item_id))
                continue
            has_known_id, key = True, gold_key(benchmark, item)
            if not mark.strip():
                findings.count("Rows without a verdict, left out", quote(item_id))
            elif (is_correct := _TRUTH.get(mark.strip().lower())) is None:
                findings.problem(Problem(f"The verdict is {quote(mark)}.", "Write true or false.", row.place))
            elif as_text(fields.get("gold_key")).strip() not in ("", key):
                findings.count("Verdicts on gold that has changed since, left out", quote(item_id))
            else:
                by = as_text(fields.get("by")).strip()[:_LONGEST_NAME] or "person"
                verdicts.append(Verdict(Case(item_id, key, text.strip()), is_correct, by))
        if findings.warnings and not has_known_id:
            what = f"No verdict is on an item of the gold, whose ids look like {quote(gold.ids[0])}."
            raise Refusal(Problem(what, "Is it for another split?"))
    if names := sorted({one.by for one in verdicts if not one.stated_source}):
        findings.warn(f"Verdicts by {first_few(names)} count as people's. Write a model's as 'model:NAME'.")
    if torn := _contradicted(verdicts):
        findings.warn(f"Answers called both right and wrong by one judge: {len(torn):,} ({first_few(torn)}).")
    return VerdictFile(tuple(verdicts), findings.warnings)


def as_row(verdict: Verdict) -> dict[str, Any]:
    item_id, key, text = verdict.case
    return {
        "id": item_id,
        "prediction": text,
        "correct": verdict.is_correct,
        "by": verdict.by,
        "gold_key": key,
    }


def as_file(verdicts: Iterable[Verdict]) -> bytes:
    """JSON Lines. CSV would have to alter an answer that a spreadsheet could take for a formula."""
    return "".join(json.dumps(as_row(one), ensure_ascii=False) + "\n" for one in verdicts).encode()


def _field(row: Row, fields: dict[str, Any], names: Iterable[str]) -> Any:
    names = list(names)
    if (name := next((one for one in names if one in fields), None)) is None:
        what = f"There is no field {quote(names[0])}. The row has {first_few(list(fields), 20) or 'none'}."
        raise Refusal(Problem(what, _ADVICE, row.place))
    return fields[name]


def _contradicted(verdicts: list[Verdict]) -> list[str]:
    right, wrong = (
        {(one.case, one.by) for one in verdicts if one.is_correct == side} for side in (True, False)
    )
    return sorted(case.item_id for case, _ in right & wrong)

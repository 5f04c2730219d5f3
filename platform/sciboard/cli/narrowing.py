"""A result over some of its items, as a site reports a private part."""

from dataclasses import replace
from pathlib import Path

from scoring import Benchmark, Gold, Problem, Refusal, Result, summarize
from scoring.reading.findings import first_few


def narrowed(benchmark: Benchmark, result: Result, ids_file: Path) -> Result:
    """Applied after grading the whole gold, since a grader may take its classes from all the items."""
    lines = ids_file.read_text(encoding="utf-8-sig", errors="replace").split("\n")
    ids = {line.strip() for line in lines} - {""}
    if not ids:
        raise Refusal(Problem(f"{ids_file} is empty.", "List one id on each line."))
    if unknown := sorted(ids.difference(result.gold.ids)):
        what = f"{ids_file} lists ids that the gold lacks: {first_few(unknown)}."
        raise Refusal(Problem(what, "List one id of the gold on each line, in UTF-8."))
    kept = [position for position, one in enumerate(result.gold.ids) if one in ids]
    gold, whole = Gold(tuple(result.gold.items[at] for at in kept)), result.scores
    scores = replace(
        whole,
        columns={name: column[kept] for name, column in whole.columns.items()},
        extracted=whole.extracted and tuple(whole.extracted[at] for at in kept),
    )
    return replace(result, gold=gold, scores=scores, summary=summarize(benchmark, gold, scores))

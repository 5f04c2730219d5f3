"""The sheet of a human row: each person's scores. People go by their numbers."""

from dataclasses import replace
from typing import Any

from leaderboard.exports.board_sheets import live_provenance
from leaderboard.exports.sheet import Heading, Sheet, SheetCell
from sciboard.studies.human_performance import scores_by_person
from sciboard.submissions.models import ReferenceRow


def people_sheet(row: ReferenceRow) -> Sheet | None:
    """None until the row is scored."""
    if not (scores := scores_by_person(row)):
        return None
    benchmark, evaluation = row.phase.benchmark, scores[0].evaluation
    columns = [column for column in benchmark.columns if not column.within]
    records: list[dict[str, Any]] = [
        {"person": score.respondent.name, "items": score.items}
        | {column.metric: score.metrics.get(column.metric) for column in columns}
        for score in scores
    ]
    lines = [
        [
            SheetCell(record["person"]),
            SheetCell(f"{record['items']:,}"),
            *(SheetCell(benchmark.metric_named(one.metric).format(record[one.metric])) for one in columns),
        ]
        for record in records
    ]
    return Sheet(
        provenance=replace(
            live_provenance(row.phase),
            gold_version=evaluation.gold.number,
            signature=evaluation.shown_signature,
        ),
        description=f"“{row.name}” by person, each on what they answered of {scores[0].get_part_display()}.",
        headings=[
            Heading("Person", is_text=True),
            Heading("Items"),
            *(Heading(column.label, column.group) for column in columns),
        ],
        sections=[lines],
        sources=[],
        fields=list(records[0]),
        records=records,
    )

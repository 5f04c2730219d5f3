"""The sheet of one run: every metric, over each category of a breakdown."""

from dataclasses import replace
from typing import Any

from leaderboard.exports.board_sheets import interval_text, live_provenance
from leaderboard.exports.sheet import Heading, Provenance, Sheet, SheetCell
from leaderboard.rules import can_view_category_sizes, slice_rule
from leaderboard.runs.figures import Category, breakdown_tables
from leaderboard.runs.lookup import ShownRun
from sciboard.accounts.models import Viewer
from scoring import Breakdown


def run_sheet(viewer: Viewer, run: ShownRun, breakdown_name: str) -> Sheet | None:
    """None if the viewer may see no category of that breakdown."""
    phase = run.submission.phase
    for breakdown, categories in breakdown_tables(phase.benchmark, run.score, slice_rule(viewer, phase)):
        if breakdown.name == breakdown_name:
            return _sheet(run, breakdown, categories, can_view_category_sizes(viewer, phase))
    return None


def _sheet(run: ShownRun, breakdown: Breakdown, categories: list[Category], shows_sizes: bool) -> Sheet:
    benchmark, score = run.submission.phase.benchmark, run.score
    columns = [column for column in benchmark.columns if not column.within]
    slices = [
        *((one.name, score.breakdowns[breakdown.name][one.name]) for one in categories),
        ("All", {"items": score.items, "metrics": score.metrics}),
    ]
    records: list[dict[str, Any]] = [
        {"category": name, "items": found["items"] if shows_sizes else None}
        | {column.metric: found["metrics"].get(column.metric) for column in columns}
        for name, found in slices
    ]
    lines = [
        [
            SheetCell(record["category"]),
            SheetCell(f"{record['items']:,}" if shows_sizes else "–"),
            *(
                SheetCell(benchmark.metric_named(column.metric).format(record[column.metric]))
                for column in columns
            ),
        ]
        for record in records
    ]
    return Sheet(
        provenance=_provenance(run),
        description=_description(run, breakdown),
        headings=[
            Heading(breakdown.label, is_text=True),
            Heading("Items"),
            *(Heading(column.label, column.group) for column in columns),
        ],
        sections=[lines[:-1], lines[-1:]],
        sources=[],
        fields=list(records[0]),
        records=records,
    )


def _provenance(run: ShownRun) -> Provenance:
    return replace(
        live_provenance(run.submission.phase),
        gold_version=run.score.evaluation.gold.number,
        signature=run.score.evaluation.shown_signature,
        result=run.result.number if run.result else None,
    )


def _description(run: ShownRun, breakdown: Breakdown) -> str:
    phase = run.submission.phase
    interval = interval_text(phase.ranking, run.score.intervals.get(phase.ranking_metric))
    return (
        f"{run}, by {breakdown.label.lower()}, on {run.score.get_part_display()}. "
        f"The 95% interval of its overall {phase.ranking_label} is {interval}."
    )

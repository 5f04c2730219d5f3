"""The sheet of one run: every metric, over each category of a breakdown."""

from leaderboard.exports.board_sheets import interval_text, live_provenance
from leaderboard.exports.sheet import Entry, Heading, Sheet
from sciboard import policy
from sciboard.accounts.models import Viewer
from sciboard.submissions.models import Score
from scoring.summary import Slice


def run_sheet(viewer: Viewer, score: Score, breakdown_name: str) -> Sheet | None:
    """None if the viewer may see no category of that breakdown."""
    submission = score.evaluation.submission
    benchmark, slices = submission.phase.benchmark, policy.slice_rule(viewer, submission.phase)
    categories = [
        (name, found)
        for name, found in sorted(score.breakdowns.get(breakdown_name, {}).items())
        if slices.allows(breakdown_name, found["items"])
    ]
    if not categories:
        return None
    label = next(one.label for one in benchmark.breakdowns if one.name == breakdown_name)
    columns = [column for column in benchmark.columns if not column.within]
    overall = ("All", Slice(items=score.items, metrics=score.metrics))

    def figures(found: Slice) -> list[float | None]:
        return [found["metrics"].get(column.metric) for column in columns]

    def entries(name: str, found: Slice) -> list[Entry]:
        return [Entry(text) for text in (name, f"{found['items']:,}", *map(benchmark.format, figures(found)))]

    fields = ["category", "items", *(column.metric for column in columns)]
    return Sheet(
        provenance=live_provenance(submission.phase),
        description=_description(score, label),
        headings=[
            Heading(label, is_text=True),
            Heading("Items"),
            *(Heading(column.label, column.group) for column in columns),
        ],
        sections=[[entries(*category) for category in categories], [entries(*overall)]],
        sources=[],
        fields=fields,
        records=[
            dict(zip(fields, [name, found["items"], *figures(found)], strict=True))
            for name, found in (*categories, overall)
        ],
    )


def _description(score: Score, breakdown_label: str) -> str:
    run = score.evaluation.submission
    name = f"{run.team}, run {run.number}" if run.team else run.reference_row.name
    interval = interval_text(run.phase.benchmark, score.intervals.get(run.phase.ranking_metric))
    return (
        f"{name}, by {breakdown_label.lower()}, on {score.get_part_display()}. "
        f"The 95% interval of its overall {run.phase.ranking_label} is {interval}."
    )

"""Sheets of a board, live or frozen."""

from typing import Any

from leaderboard.exports.sheet import Heading, Provenance, Sheet, SheetCell
from leaderboard.frozen.snapshots import from_stored
from leaderboard.models import Result
from leaderboard.ranking import Row
from leaderboard.rules import slice_rule
from leaderboard.standings import Board
from leaderboard.table import Line, lay_out
from sciboard.accounts.models import Viewer
from sciboard.competitions.models import Part, Phase
from sciboard.competitions.rules import shown_part
from scoring import Metric
from scoring.statistics.bootstrap import Interval

_LEADING_FIELDS = ("rank", "name", "kind")
_TRAILING_FIELDS = (
    "interval_low",
    "interval_high",
    "best_rank",
    "worst_rank",
    "group",
    "contrastive",
    "method",
    "source",
    "run",
)


def live_provenance(phase: Phase) -> Provenance:
    return Provenance(
        competition=phase.competition.title,
        phase=phase.title,
        is_sample=phase.competition.is_sample,
        part=shown_part(phase),
        gold_version=phase.split.gold.number if phase.split.gold else None,
        signature=phase.split.shown_signature,
    )


def board_sheet(phase: Phase, board: Board, search: str = "") -> Sheet:
    return sheet_of(board, live_provenance(phase), board_description(phase, board, search))


def board_description(phase: Phase, board: Board, search: str) -> str:
    scope = _scope(board.part, board.items)
    if board.within:
        scope = f"{board.within.breakdown_label} “{board.within.name}” within {board.part.label}"
    among = f", among the runs with {board.filter_text}" if board.filters else ""
    return f"Ranked by {phase.ranking_label}, on {scope}{among}.{search_note(search)}"


def result_sheet(viewer: Viewer, result: Result) -> Sheet:
    snapshot = from_stored(result.snapshot)
    provenance = Provenance(
        competition=snapshot.competition,
        phase=snapshot.phase,
        is_sample=snapshot.is_sample,
        part=snapshot.part,
        gold_version=snapshot.gold_version,
        signature=snapshot.signature,
        result=result.number,
    )
    description = (
        f"Frozen on {result.frozen_at:%Y-%m-%d}. "
        f"Ranked by {snapshot.ranking_label}, on {_scope(snapshot.part, snapshot.items)}."
    )
    board = snapshot.board(slice_rule(viewer, result.phase))
    return sheet_of(board, provenance, description)


def search_note(search: str) -> str:
    return f" Only the teams with “{search}” in their name are listed." if search else ""


def interval_text(metric: Metric, interval: Interval | None) -> str:
    return f"[{', '.join(map(metric.format, interval))}]" if interval else "–"


def _scope(part: Part, items: int | None) -> str:
    return f"{part.label} ({items:,})" if items else str(part.label)


def sheet_of(board: Board, provenance: Provenance, description: str) -> Sheet:
    table = lay_out(board, board.teams)

    def cells(line: Line) -> list[SheetCell]:
        row = line.row
        return [
            SheetCell(str(row.rank or "–")),
            SheetCell(_name(line), note=line.note, remark=line.method),
            *(SheetCell(cell.text, cell.is_best) for cell in line.cells),
            *[SheetCell(interval_text(board.ranking, row.interval))] * table.has_intervals,
            *[SheetCell(line.rank_range or "–")] * table.has_ranges,
        ]

    description += " The best team in each column is in bold."
    if table.has_ranges:
        description += " A rank range spans the ranks that paired tests cannot rule out."
    description = " ".join(
        filter(None, (description, table.reading_note, table.method_note, table.abbreviations))
    )
    fields = [*_LEADING_FIELDS, *(column.key for column in board.columns), *_TRAILING_FIELDS]
    return Sheet(
        provenance=provenance,
        description=description,
        headings=[
            Heading("Rank"),
            Heading("System", is_text=True),
            *(Heading(column.label, column.group) for column in board.columns),
            *[Heading("95% interval")] * table.has_intervals,
            *[Heading("Rank range")] * table.has_ranges,
        ],
        sections=[list(map(cells, lines)) for lines in (table.references, *table.team_groups) if lines],
        sources=table.notes,
        fields=fields,
        records=[dict(zip(fields, _values(board, row), strict=True)) for row in board.rows],
    )


def _name(line: Line) -> str:
    row = line.row
    contrast = f"contrastive: {row.run_name}" if row.is_contrastive else ""
    remarks = ", ".join(filter(None, (row.kind_label, contrast, line.method)))
    return f"{row.name} ({remarks})" if remarks else row.name


def _values(board: Board, row: Row) -> list[Any]:
    return [
        *(row.rank, row.name, row.kind),
        *(row.values.get(column.key) for column in board.columns),
        *(row.interval or (None, None)),
        *(row.rank_range or (None, None)),
        *(row.group, row.is_contrastive, row.method, row.source, row.run_name if row.team_id else ""),
    ]

"""The table of systems: each run of a board with its fact sheet."""

from leaderboard.exports.board_sheets import board_description, live_provenance
from leaderboard.exports.sheet import Heading, Sheet, SheetCell
from leaderboard.ranking import Row
from leaderboard.standings import Board
from sciboard.competitions.models import Phase
from scoring.metric import written_score


def systems_sheet(phase: Phase, board: Board, search: str = "") -> Sheet:
    """What is printed leaves out the questions that no run answers."""
    rows, metric = board.teams, board.ranking_metric
    answered = [one for one in board.questions if any(one.key in row.facts for row in rows)]
    has_links = any(row.link for row in rows)

    def cells(row: Row) -> list[SheetCell]:
        texts = [
            str(row.rank or ""),
            f"{row.name} (contrastive)" if row.is_contrastive else row.name,
            row.run_name * (row.is_run_named or row.is_contrastive),
            written_score(row.values.get(metric), board.ranking),
            *(row.facts.get(one.key, "") for one in answered),
            *[row.link] * has_links,
        ]
        return [SheetCell(text or "–") for text in texts]

    def values(row: Row) -> list[object]:
        facts = (row.facts.get(one.key, "") for one in board.questions)
        return [
            row.rank,
            row.name,
            row.run_name,
            row.is_contrastive,
            row.values.get(metric),
            *facts,
            row.link,
        ]

    fields = ["rank", "name", "run", "contrastive", metric, *(one.field for one in board.questions), "link"]
    return Sheet(
        provenance=live_provenance(phase),
        description=f"The systems, as their teams describe them. {board_description(phase, board, search)}",
        headings=[
            Heading("Rank"),
            Heading("Team", is_text=True),
            Heading("Run", is_text=True),
            Heading(board.ranking.label_with_direction),
            *(Heading(one.label, is_text=True) for one in answered),
            *[Heading("Paper or code", is_text=True)] * has_links,
        ],
        sections=[list(map(cells, rows))] if rows else [],
        sources=[],
        fields=fields,
        records=[dict(zip(fields, values(row), strict=True)) for row in rows],
    )

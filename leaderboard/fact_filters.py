"""A board's rows that have some facts, ranked among themselves."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from leaderboard.headline import headline_of
from leaderboard.ranking import TEAM, rank
from leaderboard.significance import with_rank_ranges
from leaderboard.standings import Board, best_values
from sciboard.submissions.fact_questions import Question
from sciboard.submissions.facts import Facts


@dataclass(frozen=True)
class FilterMenu:
    question: Question
    answers: Sequence[str]
    chosen: str


def filtered_board(board: Board, filters: Facts) -> Board:
    """Answers match whatever their case. Reference rows have no facts, so only the headline keeps them."""
    matching = [
        row.replace(rank_range=None, group=None)
        for row in board.rows
        if all(row.facts.get(key, "").casefold() == answer.casefold() for key, answer in filters.items())
    ]
    rows = rank(matching, board.ranking)
    if not board.within:
        rows = with_rank_ranges(rows, board.ranking, board.part)
    references = [row for row in board.rows if row.kind != TEAM]
    return replace(
        board,
        rows=rows,
        best=best_values(rows, board.columns, board.metric_named),
        headline=headline_of([*rows, *references], board.ranking, board.part),
        filters=filters,
    )


def filter_menus(board: Board) -> list[FilterMenu]:
    """One for each fact that the board shows or is filtered by."""
    menus = []
    for question in board.questions:
        answers = {answer.casefold(): answer for answer in board.usual_answers.get(question.key, ())}
        if chosen := board.filters.get(question.key, ""):
            chosen = answers.setdefault(chosen.casefold(), chosen)
        if chosen or question in board.shown_questions:
            menus.append(FilterMenu(question, [answers[key] for key in sorted(answers)], chosen))
    return menus

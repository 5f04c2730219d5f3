"""A board's rows over the categories of a breakdown."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from leaderboard.headline import headline_of
from leaderboard.ranking import Row, rank
from leaderboard.standings import Board, Category, board_of, board_shown_to, cached_board, updated_board
from sciboard.accounts.models import Viewer
from sciboard.competitions.models import Phase
from sciboard.competitions.ranking_metric import shown_figures
from sciboard.competitions.rules import SMALLEST_SHOWN_SLICE
from sciboard.submissions.models import Score
from scoring import Column
from scoring.summary import Metrics, Slice

_SCORES_AT_A_TIME = 100


def category_board(phase: Phase, board: Board, category: Category) -> Board:
    """Every metric over one of `board.categories`, with the ranks within it."""

    def compute(earlier: Board | None) -> Board:
        known = {row.scoring: row.values for row in earlier.rows if row.evaluation_id} if earlier else {}
        unknown = replace(board, rows=[row for row in board.rows if row.scoring not in known])
        read = iter([figures[category] for _, figures in _figures(unknown, [category])])
        rows = []
        for row in board.rows:
            if (values := known.get(row.scoring)) is None:
                if not (figures := next(read)):
                    continue
                values = shown_figures(phase, figures)
            rows.append(row.replace(values=values, interval=None, rank_range=None, group=None))
        columns = _slice_columns(phase.benchmark.columns, board.ranking_metric, category)
        sliced = board_of(rank(rows, board.ranking), columns, board.ranking_metric, board.metric_named)
        return replace(
            board,
            rows=sliced.rows,
            columns=sliced.columns,
            best=sliced.best,
            items=category.items,
            within=category,
            headline=headline_of(sliced.rows, board.ranking, board.part),
        )

    return updated_board(phase, (board.part, board.ranking_metric, category, *board.categories), compute)


def breakdown_table(viewer: Viewer, phase: Phase, breakdown: str) -> Board | None:
    """The board's rows and ranks, with the ranking metric over all items and then over each category.

    None if the viewer may see no category of that breakdown.
    """
    board = board_shown_to(viewer, phase)
    categories = [one for one in board.categories if one.breakdown == breakdown] if board else []
    if not board or not categories:
        return None
    metric = board.ranking_metric

    def compute() -> Board:
        rows = []
        for row, figures in _figures(board, categories):
            values = {category.key: metrics.get(metric) for category, metrics in figures.items()}
            rows.append(replace(row, values={metric: row.values.get(metric), **values}))
        columns = [Column(metric, "All", metric)] + [
            Column(one.key, one.name, metric, one.breakdown_label, (breakdown, one.name))
            for one in categories
        ]
        return replace(
            board_of(rows, columns, metric, board.metric_named),
            part=board.part,
            items=board.items,
            categories=categories,
        )

    return cached_board(phase, (board.part, breakdown, *categories), compute)


def _slice_columns(columns: Sequence[Column], ranking_metric: str, category: Category) -> Iterator[Column]:
    """The total of a metric that has columns for categories is headed "all", which a slice is not."""
    by_category = {column.metric for column in columns if column.within}
    for column in columns:
        if column.within:
            continue
        if column.metric in by_category:
            yield replace(column, label=category.name)
        elif column.key == ranking_metric:
            yield replace(column, label=f"{column.label}: {category.name}")
        else:
            yield column


def _figures(board: Board, categories: list[Category]) -> Iterator[tuple[Row, dict[Category, Metrics]]]:
    """Each row in the board's order, with its metrics over each of the categories."""
    scores = Score.objects.filter(
        part=board.part,
        evaluation__in=[row.evaluation_id for row in board.rows if row.evaluation_id],
    )
    stored = scores.values_list("evaluation", "breakdowns").iterator(_SCORES_AT_A_TIME)
    scored: dict[int | None, dict[Category, Metrics]] = {
        evaluation_id: {one: _stored(breakdowns, one) for one in categories}
        for evaluation_id, breakdowns in stored
    }
    for row in board.rows:
        yield row, scored.get(row.evaluation_id) or {one: _reported(board, row, one) for one in categories}


def _stored(breakdowns: Mapping[str, Mapping[str, Slice]], category: Category) -> Metrics:
    """A row that was scored on a sample may have too few of the category's items, or none."""
    found = breakdowns.get(category.breakdown, {}).get(category.name)
    enough = min(category.items or 0, SMALLEST_SHOWN_SLICE)
    return found["metrics"] if found and found["items"] >= enough else {}


def _reported(board: Board, row: Row, category: Category) -> Metrics:
    return {
        column.metric: row.values[column.key]
        for column in board.columns
        if column.within == (category.breakdown, category.name) and column.key in row.values
    }

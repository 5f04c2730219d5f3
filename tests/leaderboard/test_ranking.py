import math

from leaderboard.ranking import Row, rank
from scoring import Metric


def ranked(**values):
    rows = [
        Row(name=name, kind="human" if name == "human" else "team", values={"m": value})
        for name, value in values.items()
    ]
    return [(row.name, row.rank) for row in rank(rows, Metric("m", "M"))]


def test_equal_scores_share_a_rank_and_the_next_one_is_skipped():
    assert ranked(d=0.1, b=0.5, c=0.5, a=0.9) == [("a", 1), ("b", 2), ("c", 2), ("d", 4)]


def test_scores_are_compared_to_six_decimals():
    assert ranked(a=0.5000001, b=0.5000004, c=0.500001) == [("c", 1), ("a", 2), ("b", 2)]


def test_a_reference_row_takes_no_rank_and_moves_nobody():
    assert ranked(a=0.9, human=0.8, b=0.7) == [("a", 1), ("human", None), ("b", 2)]


def test_undefined_scores_share_the_last_rank_and_zero_is_not_one_of_them():
    assert ranked(a=math.nan, b=math.inf, c=None, d=0.0) == [("d", 1), ("a", 2), ("b", 2), ("c", 2)]


def test_nobody_leads_while_no_team_has_a_score():
    assert ranked(a=None, human=0.5) == [("human", None), ("a", None)]

"""The sentence above a board, and headings that need no key."""

import pytest

from leaderboard.headline import headline_of
from leaderboard.ranking import Row, rank
from scoring import Display, Metric
from tests.support.builders import (
    gold_bytes,
    make_phase,
    make_team,
    mathvista_phase,
    send,
    send_mathvista,
    work,
)
from tests.support.pages import phase_page, words_of

ACCURACY = Metric("score", "Accuracy")
ERROR = Metric("score", "Error", higher_is_better=False, display=Display("number", 2))
UNTESTED = "which is not tested for significance"


def team(name, value, **fields):
    return Row(name=name, kind="team", values={"score": value}, **fields)


def human(value, **fields):
    return Row(name="People", kind="human", values={"score": value}, **fields)


def headline(metric, *rows):
    return headline_of(rank(rows, metric), metric, "all")


@pytest.mark.parametrize(
    ("metric", "rows", "sentence"),
    [
        (ACCURACY, [team("A", 0.5), human(None)], "A is the only team with a score."),
        (ACCURACY, [team("B", None), team("A", 0.0)], "A is the only team with a defined score."),
        (ACCURACY, [team("A", 0.5), team("B", 0.5000001)], "A and B are tied for first place."),
        (ACCURACY, [team(name, 0.5) for name in "ABCD"], "A, B and 2 more are tied for first place."),
        (ACCURACY, [team("A", 0.5), team("B", 0.5002)], f"B is ahead of A by less than 0.1, {UNTESTED}."),
        (
            ACCURACY,
            [team("A", 0.5), team("A", 0.9, is_contrastive=True), human(0.5)],
            "A is the only team with a score; the best score equals the human row (50.0).",
        ),
        (
            ACCURACY,
            [team("A", 0.9), human(0.8, is_sample=True)],
            "A is the only team with a score; "
            "the best score is 10.0 ahead of the human row (80.0 on a sample of items).",
        ),
        (
            ERROR,
            [team("B", 3.0, rank_range=(2, 2)), team("A", 2.0, rank_range=(1, 1)), human(0.5)],
            "A is significantly ahead of B by 1.00; the best score is 1.50 behind the human row (0.50).",
        ),
        (
            ERROR,
            [team("A", 0.25), human(0.5)],
            "A is the only team with a score; the best score is 0.25 ahead of the human row (0.50).",
        ),
    ],
)
def test_the_sentence(metric, rows, sentence):
    assert headline(metric, *rows).sentence == sentence


def test_nothing_is_said_without_a_defined_score():
    assert headline(ACCURACY, team("A", None), human(0.5)) is None


@pytest.mark.parametrize(("is_sample", "compared"), [(False, (1, 2)), (True, None)])
def test_a_lone_team_is_compared_with_people_who_answered_every_item(is_sample, compared):
    rows = team("A", 0.5, submission_id=1), human(0.9, submission_id=2, is_sample=is_sample)
    assert headline(ACCURACY, *rows).compared == compared


@pytest.mark.django_db
def test_the_sentence_agrees_with_both_the_ranges_and_the_comparison():
    """Six wins and no loss have a sign test's p of 0.03, which ten other teams' pairs outweigh."""
    phase = make_phase(gold=gold_bytes(100))
    runs = [send(phase, make_team(phase, f"T{right}"), right, items=100) for right in range(96, 24, -6)]
    work()
    board = words_of(phase_page("board", phase))
    assert "by 6.0, significantly as a pair but not once all teams are compared." in board
    assert "1 (1–2) T96" in board
    assert "is significantly better" in words_of(phase_page("compare", phase, a=runs[0].pk, b=runs[1].pk))


@pytest.mark.django_db
def test_abbreviations_are_spelled_out_and_a_slice_is_headed_with_its_name():
    phase = mathvista_phase(public_gold=True)
    send_mathvista(phase, make_team(phase, "A"), 5)
    work()
    assert "GPS: geometry problem solving." in words_of(phase_page("board", phase))
    sliced = words_of(phase_page("board", phase, slice="task:geometry problem solving"))
    assert "Rank System geometry problem solving 1 A " in sliced
    assert "ALL" not in sliced

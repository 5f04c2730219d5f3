import pytest

from tests.sample_files import jsonl, read, refusal


def reviews(*counts):
    """An EvalScope reviews file with so many repeats of each item."""
    groups = [group for group, count in enumerate(counts) for _ in range(count)]
    scores = ({"group_id": group, "score": {"prediction": "A"}} for group in groups)
    return jsonl({"index": index, "sample_score": score} for index, score in enumerate(scores))


def test_any_repeats_pass_by_default():
    assert read(reviews(1, 70)).answers == {"1": ("A",), "2": ("A",) * 70}


def test_even_repeats_pass_up_to_the_limit():
    assert read(reviews(4, 4), even_repeats_up_to=4).answers == {"1": ("A",) * 4, "2": ("A",) * 4}
    assert "line 5: The id '1' has more than the limit of 4" in refusal(reviews(5, 5), even_repeats_up_to=4)


@pytest.mark.parametrize("ids", ["123", "321"])
def test_uneven_repeats_are_refused(ids):
    assert refusal(reviews(3, 2, 3), ids, even_repeats_up_to=4) == (
        "Items have different numbers of repeats: the id '2' has 2, and '1' has 3. "
        "Give every item the same number. A repeat's answer may be empty."
    )


def test_missing_and_unknown_items_have_no_repeats_to_compare():
    predictions = read(reviews(2, 0, 2, 9), "123", allow_partial=True, even_repeats_up_to=4)
    assert list(predictions.answers) == ["1", "3"]


def test_a_row_without_a_group_is_one_more_repeat():
    ungrouped = jsonl([{"index": 0, "sample_score": {"score": {"prediction": "B"}}}])
    assert "different numbers" in refusal(reviews(2, 2) + ungrouped, even_repeats_up_to=4)


def test_reading_stops_at_too_many_repeats():
    message = refusal(reviews(6144, 1) + "{broken\n", even_repeats_up_to=64)
    assert message.startswith("line 65:") and len(message.splitlines()) == 1


@pytest.mark.parametrize(
    "content",
    [
        "id,prediction\n1,A\n1,A\n2,B\n",
        "id,prediction,prediction_2\n1,A,C\n2,B,\n",
        {"1": ["A", "B", "A"], "2": "B"},
        reviews(1, 1) * 2,
    ],
)
def test_nothing_else_is_a_repeat(content):
    assert [len(one) for one in read(content, even_repeats_up_to=1).answers.values()] == [1, 1]

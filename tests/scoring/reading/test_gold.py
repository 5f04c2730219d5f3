import pytest

from scoring import Item, Problem, Refusal, read_gold, read_inputs, score_files
from tests.sample_files import Exact, as_file, parquet


def gold(content, benchmark=None, **options):
    return read_gold(benchmark or Exact(), as_file(content), **options)


def test_answers_keep_their_spelling_and_fields_their_type():
    content = '[{"item_id": 7, "answer": [0.50, "half"], "n": 2, "m": {"x": [1.5, NaN, 1e999, true]}}]'
    (item,) = gold(content).items
    assert item == Item("7", ("0.50", "half"), {"n": 2, "m": {"x": [1.5, None, None, True]}})
    assert type(item.fields["n"]) is int


@pytest.mark.parametrize(
    "content",
    [
        {"q": "A"},
        {"q": {"answer": "A"}},
        {"data": {"q": "A"}},
        {"test": {"q": "A"}},
        {"dev": {"q": {"answer": "A"}}},
        " ID ,Answer\nq,A",
    ],
)
def test_where_the_id_comes_from(content):
    assert gold(content).items == (Item("q", ("A",), {}),)


def test_rows_are_numbered_only_where_the_benchmark_says_so():
    content = [{"answer": "A"}, {"answer": "B"}]
    assert gold(content, Exact(numbers_rows=True)).ids == ("0", "1")
    with pytest.raises(Refusal, match="no field 'item_id'"):
        gold(content)


def test_a_mapped_field_replaces_one_of_that_name():
    rename = {"key": "item_id", "Letter": "answer", "typo": "question"}
    read = gold("key,letter,answer\nq,A,the long text\n", rename=rename)
    assert read.items == (Item("q", ("A",), {}),)
    assert read.warnings == ("The file has no field 'typo' to map.",)


def test_tables_get_their_lists_back():
    (item,) = gold(",id,answer,Choices,caption,unit\n0,q,\"['x', 'y']\",\"['a', 'b']\",[12],\n").items
    assert item == Item("q", ("['x', 'y']",), {"choices": ["a", "b"], "caption": "[12]", "unit": None})


@pytest.mark.parametrize(
    ("name", "items", "predictions", "metric"),
    [
        ("mathvista", '[{"pid": 1, "answer": 0.50, "choices": [0.25, 0.50]}]', {"1": "B"}, "accuracy"),
        ("mathvista", [{"pid": 1, "answer": [1, 2], "answer_type": "list"}], {"1": [1, 2]}, "accuracy"),
        ("custom", {"1": "caf\xe9"}, {"1": "cafe\u0301"}, "exact_match"),
        (
            "sciclaimeval-task1",
            [{"Claim_ID": key, "Label": "Refuted", "Claim ID Pair": "p"} for key in "12"],
            {"1": "Refuted", "2": "Refuted"},
            "pair_accuracy",
        ),
    ],
)
def test_gold_written_by_hand_gives_right_answers_full_marks(name, items, predictions, metric):
    assert score_files(name, as_file(items), as_file(predictions)).summary.metrics[metric] == 1


def test_embedded_images_are_dropped():
    record = {"id": 1, "answer": "A", "raw": b"x", "image": {"bytes": b"x", "path": "1.jpg"}, "c": ["a"]}
    assert gold(parquet([record])).items[0].fields == {"image": {"path": "1.jpg"}, "c": ["a"]}


def test_empty_answers_and_harmless_repeats_are_warnings():
    read = gold("id,answer\n1,A\n2,\n1,A\n")
    assert [item.answers for item in read.items] == [("A",), ("",)]
    assert read.warnings == (
        "Items with an empty gold answer: 1 ('2').",
        "Repeated ids, of which the first row was kept: 1 ('1').",
    )


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id,answer\n1,secret\n1,secret too\n", "line 3: The id '1' is repeated from line 2"),
        ("id,answer\n1,secret\n,secret\n", "line 3: The row has no id"),
        ("id,solution\n1,secret\n", "no field 'answer'. The file has 'id', 'solution'"),
        ("id,answer\n1,\n", "Every gold answer is empty"),
        ("1,secret\n2,secret\n", "No header row"),
    ],
)
def test_refusals_never_quote_gold(content, message):
    with pytest.raises(Refusal) as raised:
        gold(content)
    assert message in str(raised.value)
    assert "secret" not in str(raised.value)


def test_the_benchmark_checks_gold_but_not_inputs():
    strict = Exact(check_gold=lambda items: [Problem("No choices.")])
    content = [{"id": 1, "answer": "A", "question": "Why?"}]
    with pytest.raises(Refusal, match="No choices"):
        gold(content, strict)
    assert read_inputs(strict, as_file(content)).items == (Item("1", (), {"question": "Why?"}),)

"""Numbers and lists as answers, and files with one answer on each line."""

import json

import pytest

from scoring import Refusal, get_benchmark, read_gold
from scoring.reading.completeness import no_valid_answer
from scoring.self_grading import unmatchable_answers
from tests.sample_files import answers, as_file, delimited, jsonl, parquet, read, refusal, zipped

LINES = get_benchmark("custom", {"lines": "true"})


def of_kind(kind, **options):
    return get_benchmark("custom", {"kind": kind, **options})


@pytest.mark.parametrize(
    ("kind", "expected", "cells"),
    [
        ("set", ["a", "b c"], ['["b c", "a"]', "('a', 'b c')", "['b c' 'a']", "{'a', 'b c'}", "b c; a"]),
        ("set", ["a", "b c"], ["[a, b c]", "array(['a', 'b c'], dtype=object)", "[np.str_('a'), 'b c']"]),
        ("set", [], ["[]", "set()", "()"]),
        ("ranking", ["7", "1"], ["[7, 1, 7]", "[7 1]", "[7. 1.]", "7 1", "7|1"]),
        ("spans", [[0, 5], [7, 9]], ["[(7, 9), (0, 5)]", "[[0 5]\n [7 9]]", "[array([0, 5]) array([7, 9])]"]),
        ("spans", [[0, 5]], ["0-5", "[{'start': 0, 'end': 5}]", "[[0.0, 5.0], [3, 3]]"]),
    ],
)
def test_spellings_of_a_cell(kind, expected, cells):
    for cell in cells:
        content = delimited([{"id": 1, "prediction": cell}])
        assert answers(content, ["1"], of_kind(kind)) == [json.dumps(expected)], cell


@pytest.mark.parametrize(
    ("kind", "value", "message"),
    [
        ("number", "about 3", "is not a number. Write one number"),
        ("number", "1e400", "is too large"),
        ("set", {"a": 1}, "is an object"),
        ("set", "a, b; c", "could be split"),
        ("set", "[1 2 ... 9]", "is not a whole list"),
        ("ranking", [["a"]], "neither a text nor a number"),
        ("ranking", list(range(100_001)), "more than 100,000 entries"),
        ("spans", [0, 5], "not a start and an end. Write [start, end]"),
        ("spans", [[5, 2]], "ends before it starts"),
        ("spans", [[-1, 2]], "not a whole number"),
    ],
)
def test_a_wrong_shape_is_refused_with_its_row(kind, value, message):
    content = jsonl([{"id": 1, "prediction": None}, {"id": 2, "prediction": value}])
    said = refusal(content, benchmark=of_kind(kind))
    assert said.startswith("line 2: The answer") and message in said


@pytest.mark.parametrize("write", [jsonl, delimited, parquet])
@pytest.mark.parametrize(
    ("kind", "values"),
    [
        ("number", ["1.50", "-2"]),
        ("set", [["a", "é"], []]),
        ("ranking", [{"a": 2, "b": 1}, {"c": 1}]),
        ("spans", [[[0, 5], [3, 9]], []]),
    ],
)
def test_gold_is_written_back_as_it_was_read_and_matches_itself(kind, values, write):
    benchmark, records = of_kind(kind), [{"id": at, "answer": one} for at, one in enumerate(values)]
    items = read_gold(benchmark, as_file(write(records))).items
    assert list(map(json.dumps, map(benchmark.gold_value, items))) == list(map(json.dumps, values))
    assert unmatchable_answers(benchmark, items) == {}


def test_an_empty_list_is_an_answer_and_a_blank_is_not():
    benchmark = of_kind("set")
    assert no_valid_answer(benchmark, read({"1": [], "2": []}, benchmark=benchmark), ()) is None
    assert answers("id,prediction\n1,[]\n2,\n", benchmark=benchmark) == ["[]", ""]
    assert answers("id,prediction\n1,a\n2,\n", benchmark=benchmark) == ['["a"]', "[]"]
    with pytest.raises(Refusal, match="blank or not a list"):
        read_gold(benchmark, as_file("id,answer\n1,[]\n2,\n"))


@pytest.mark.parametrize("options", [{}, {"prediction": "hard_labels"}])
def test_spans_are_found_beside_fields_of_other_shapes(options):
    others = {"model_output_text": "Oslo is big", "soft_labels": [{"start": 0, "end": 2, "prob": 0.4}]}
    content = jsonl([{"id": 1, **others, "hard_labels": [[0, 4]]}, {"id": 2, **others, "hard_labels": []}])
    assert answers(content, benchmark=of_kind("spans", answer="hard_labels", **options)) == ["[[0, 4]]", "[]"]


def test_views():
    view = of_kind("spans", text="said").view_answer("[[1, 3], [2, 4], [6, 99]]", {"said": " Oslo is"})
    assert view.passage == ((" ", False), ("Osl", True), ("o ", False), ("is", True))
    view = of_kind("ranking").view_answer('{"a": 1, "b": 2}', {})
    assert (view.entries, view.grades, view.is_ordered) == (("b", "a"), ("2", "1"), True)


@pytest.mark.parametrize(
    "content",
    [
        "1\n\n0",
        "1\n\n0\n\n\n",
        "1\r\n\r\n0\r\n".encode("utf-8-sig"),
        "1\r\n\r\n0\r\n".encode("utf-16"),
        zipped({"run.txt": "1\n\n0\n"}),
        "id,prediction\n2,0\n0,1\n1,\n",
    ],
)
def test_lines(content):
    gold = read_gold(LINES, as_file("1\n0\n2\n\n"))
    assert answers(content, gold.ids, LINES) == ["1", "", "0"]


@pytest.mark.parametrize("lines", [2, 4])
def test_counts_of_lines_must_agree(lines):
    said = refusal("1\n" * lines, ["0", "1", "2"], LINES, allow_partial=True)
    assert f"has {lines} lines, but the split has 3 items" in said


def test_lines_follow_the_sorted_ids_and_outlast_a_dropped_item():
    assert read("x\ny\n", ["10", "9"], LINES).answers == {"9": ("x",), "10": ("y",)}
    assert read("x\ny\nz\n", ["0", "2"], LINES).answers == {"0": ("x",), "2": ("z",)}

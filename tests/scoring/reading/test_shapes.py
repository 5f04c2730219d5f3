"""Numbers and lists as answers, and files with one answer on each line."""

import json

import pytest

from scoring import Refusal, get_benchmark, read_gold
from scoring.answer_view import Piece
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


def test_spans_are_marked_in_their_text():
    benchmark, fields = of_kind("spans", text="said"), {"said": " Oslo is"}
    view = benchmark.view_answer("[[1, 3], [2, 4], [6, 99]]", fields)
    assert view.passage == (Piece(" "), Piece("Osl", "marked"), Piece("o "), Piece("is", "marked"))
    assert view.entries == (Piece("8–99", "marked"),)
    view = benchmark.view_answer("[[0, 3]]", fields, gold="[[1, 5]]")
    assert view.passage == (Piece(" ", "extra"), Piece("Os", "hit"), Piece("lo", "miss"), Piece(" is"))
    assert view.remark == "Characters: 2 found, 2 missed, 1 extra."


def test_lists_as_they_are_pasted():
    ranking = of_kind("ranking")
    assert ranking.as_prediction('["cafe\u0301",\xa0"b"]') == '["caf\xe9", "b"]'
    assert "other text around its list" in refusal(
        jsonl([{"id": 1, "prediction": '**["a", "b"]**'}]), ["1"], ranking
    )


def test_a_field_of_empty_lists_is_no_rival_to_the_answer():
    content = jsonl([{"id": at, "hard_labels": [[0, at]], "soft_labels": []} for at in (1, 2)])
    assert answers(content, benchmark=of_kind("spans", answer="hard_labels")) == ["[[0, 1]]", "[[0, 2]]"]


def test_offsets_of_single_characters_are_a_set_with_numbered_lines():
    table = 'spans,text\n"[2, 3]","A b,\nc"\n' + "[],d\n" * 4
    with pytest.raises(Refusal, match="has the kind set"):
        read_gold(of_kind("spans", answer="spans"), as_file(table))
    benchmark = of_kind("set", answer="spans", lines="true")
    gold = read_gold(benchmark, as_file(table))
    assert [item.answers[0] for item in gold.items] == ['["2", "3"]', *["[]"] * 4]
    lines = "0\t[3, 4]\n1\t[]\n2\t[]\n3\t[]\n4\t[7]\n"
    assert answers(lines, gold.ids, benchmark) == ['["3", "4"]', "[]", "[]", "[]", '["7"]']


@pytest.mark.parametrize("label", ["1.0", "1.000000000000000000e+00"])
def test_labels_written_as_floats_are_warned_of(label):
    assert "the label 1 is not 1.0" in read(label, ["0"], LINES).warnings[0]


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

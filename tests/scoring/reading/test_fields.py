"""Which fields are read, where a file has several that could be."""

import pytest

from scoring import get_benchmark, score_files
from tests.sample_files import (
    BINARY_WRITERS,
    FILES,
    answers,
    as_file,
    delimited,
    jsonl,
    parquet,
    read,
    refusal,
)

VERISCIQA, SCIVQA, MATHVISTA = map(get_benchmark, ("verisciqa", "scivqa", "mathvista"))
LONG = "Comparing the lines, the highest is B."
WRITERS = [jsonl, delimited, *BINARY_WRITERS.values()]


@pytest.mark.parametrize(
    ("name", "fields"),
    [
        ("short_beside_long.csv", ("id", "res")),
        ("final_answer_beside_response.jsonl", ("id", "final_answer")),
        ("nested_id.jsonl", ("meta_data.id", "response")),
        ("null_id.jsonl", ("meta_data.id", "response")),
        ("openai_batch.jsonl", ("custom_id", "response")),
        ("reply_object.jsonl", ("id", "output")),
    ],
)
def test_three_of_four_are_right(name, fields):
    result = score_files("verisciqa", FILES / "made_up/gold.jsonl", FILES / "made_up" / name)
    assert result.summary.metrics == {"accuracy": 0.75}
    assert (result.predictions.id_field, result.predictions.answer_field) == fields


@pytest.mark.parametrize("name", ["verisciqa", "scivqa", "mathvista", "sciclaimeval-task1", "custom"])
@pytest.mark.parametrize("short", ["res", "Final Answer", "extracted_answer", "parsed_pred", "model_answer"])
def test_the_short_answer_is_read_and_named(name, short):
    run = read([{"id": 1, "answer": "C", "prediction": LONG, short: "B"}], ["1"], get_benchmark(name))
    assert (run.answers, run.answer_field, run.are_responses) == ({"1": ("B",)}, short, False)
    assert run.warnings[0] == f"The short answers in '{short}' were read, and not the field 'prediction'."


@pytest.mark.parametrize("write", WRITERS)
def test_a_judged_vlmevalkit_table(write):
    rows = [
        {"index": n, "question": "q", "answer": gold, "prediction": LONG, "res": res, "log": "Succeed"}
        for n, (gold, res) in enumerate(["AA", "BC", "DD", "CC"])
    ]
    benchmark = get_benchmark("custom", {"id": "index"})
    assert (
        score_files(benchmark, as_file(write(rows)), as_file(write(rows))).summary.metrics["exact_match"]
        == 0.75
    )


@pytest.mark.parametrize("other", [{"res": LONG}, {"res": ""}, {"predicted_label": 1}])
def test_a_short_prediction_stays(other):
    assert answers([{"id": 1, "prediction": "B", **other}], ["1"], VERISCIQA) == ["B"]


def test_a_final_answer_that_is_the_gold_is_not_read():
    benchmark = get_benchmark("custom", {"answer": "final_answer"})
    assert answers([{"id": 1, "response": LONG, "final_answer": "B"}], ["1"], benchmark) == [LONG]


def test_a_short_answer_beside_a_response_of_an_unusual_name():
    assert answers([{"id": 1, "raw_output": LONG, "model_answer": "B"}], ["1"], VERISCIQA) == ["B"]


@pytest.mark.parametrize("write", WRITERS)
def test_chosen_fields_are_read_whatever_their_names(write):
    content = write(
        [{"id": 1, "Nr": 2, "res": "A", "My Run": "B"}, {"id": 2, "Nr": 1, "res": "A", "My Run": "C"}]
    )
    run = read(content, id_field="nr", prediction_field="my run")
    assert (run.answers, run.id_field, run.answer_field) == ({"1": ("C",), "2": ("B",)}, "Nr", "My Run")
    assert run.warnings == ()


@pytest.mark.parametrize("write", [jsonl, parquet])
def test_a_chosen_field_may_lie_deep(write):
    content = write([{"a": {"b": {"n": n}}, "c": [{"text": text}]} for n, text in enumerate("AB", 1)])
    assert answers(content, id_field="a.b.n", prediction_field="c.0.text") == ["A", "B"]


def test_a_chosen_field_that_is_absent_is_refused():
    message = refusal([{"id": 1, "prediction": "A"}], prediction_field="rez")
    assert "no field 'rez'" in message and "The file has 'id', 'prediction'" in message


@pytest.mark.parametrize("write", [jsonl, parquet])
@pytest.mark.parametrize("beside", [{}, {"id": None}, {"id": "chatcmpl-7"}, {"id": 0}, {"instance_id": None}])
def test_ids_one_level_down(write, beside):
    rows = [{**beside, "response": text, "meta_data": {"instance_id": text * 2}} for text in "ab"]
    run = read(write(rows), ["aa", "bb"], SCIVQA)
    assert (run.id_field, run.answers) == ("meta_data.instance_id", {"aa": ("a",), "bb": ("b",)})


def test_a_row_number_called_id_gives_way_to_the_benchmarks_own_name():
    rows = [
        {"id": 1, "meta": {"pid": 2}, "extraction": "B"},
        {"id": 2, "meta": {"pid": 1}, "extraction": "A"},
    ]
    run = read(rows, benchmark=MATHVISTA)
    assert run.answers == {"1": ("A",), "2": ("B",)}
    assert run.warnings == ("Ids were read from 'meta.pid'. 'id' has other ids.",)


def test_a_field_of_any_name_that_holds_the_ids():
    run = read("item,prediction\nq2,B\nq1,A\n", ["q1", "q2"])
    assert run.answers == {"q1": ("A",), "q2": ("B",)} and "'item'" in run.warnings[0]


@pytest.mark.parametrize("name", ["index", "step", "doc_id"])
def test_a_count_of_rows_does_not_make_another_splits_file_fit(name):
    content = f"{name},id,prediction\n0,7,A\n1,8,B\n2,9,C\n"
    assert "split 'dev'" in refusal(
        content, other_splits=lambda: {"dev": ["7", "8", "9"]}, allow_partial=True
    )


def test_nested_ids_of_another_split_are_recognised():
    content = [{"id": None, "response": "A", "meta_data": {"instance_id": "x"}}]
    assert "split 'dev'" in refusal(content, ["y"], SCIVQA, other_splits=lambda: {"dev": ["x"]})


def test_ids_that_count_from_zero_are_named_as_the_cause():
    content = "id,prediction\n0,A\n1,B\n"
    assert "from 0" in refusal(content) and "from 0" in read(content, allow_partial=True).warnings[0]

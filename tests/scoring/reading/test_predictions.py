import pytest

from scoring import Refusal, get_benchmark, read_gold, read_predictions
from tests.needs import shared_data
from tests.sample_files import Exact, answers, jsonl, read, refusal

EITHER = Exact(id_field="pid", prediction_field="extraction", reads="either")
RESPONSES = Exact(id_field="pid", prediction_field="response", reads="responses")


@pytest.mark.parametrize(
    ("names", "chosen"),
    [
        ("answer,prediction,answer_pred", "answer_pred"),
        ("label,output,Pred", "Pred"),
        ("answer,model_answer", "model_answer"),
        ("question,answer,confidence", "answer"),
        ("answer,modelResponse", "modelResponse"),
        ("label", "label"),
    ],
)
def test_which_field_is_the_prediction(names, chosen):
    predictions = read(f"id,{names}\n1,{names}\n", ["1"])
    assert (predictions.id_field, predictions.answer_field) == ("id", chosen)
    assert predictions.answers == {"1": (chosen,)}


@pytest.mark.parametrize("names", ["answer,gpt", "pred_a,pred_b", "answer,label"])
def test_a_doubtful_field_is_not_guessed(names):
    assert "could be the prediction" in refusal(f"id,{names}\n1,A,B\n", ["1"])


@pytest.mark.parametrize("name", ["gpt", "model"])
def test_gold_is_not_read_from_a_copy_of_the_data_with_answers_added(name):
    content = f"id,question,options,image,answer,{name}\n1,q,o,i,A,A\n2,q,o,i,B,C\n"
    assert "could be the prediction" in refusal(content, benchmark=get_benchmark("verisciqa"))


@pytest.mark.parametrize("name", ["bard", "result", "model"])
def test_nor_where_the_added_answers_never_equal_the_gold(name):
    content = f"id,question,options,image,answer,{name}\n1,q,o,i,A,It is A\n2,q,o,i,B,It is C\n"
    assert f"'answer', '{name}' could be" in refusal(content, benchmark=get_benchmark("verisciqa"))


def test_the_name_of_the_model_is_no_prediction():
    assert answers("id,answer,model\n1,A,m1\n2,B,m1\n") == ["A", "B"]


@pytest.mark.parametrize(
    ("name", "file"),
    [
        ("scivqa", "scivqa/validation_2025-03-27_18-34-44.json"),
        ("mathvista", "mathvista/testmini.json"),
        ("sciclaimeval-task1", "sciclaimeval/task1_dev_60.json"),
        ("sciclaimeval-task1", "sciclaimeval/task1_ground_truth.json"),
        ("sciclaimeval-task2", "sciclaimeval/task2_ground_truth.json"),
    ],
)
def test_a_real_data_set_with_its_answers_overwritten_is_a_prediction_file(name, file):
    benchmark, path = get_benchmark(name), shared_data(file)
    assert (
        read_predictions(benchmark, path, read_gold(benchmark, path).ids).answer_field
        == benchmark.answer_field
    )


def test_answers_that_fit_no_item_are_named_without_gold():
    predictions = read({"1": "3", "2": "(b)"}, benchmark=get_benchmark("verisciqa"))
    assert predictions.warnings == (
        "Answers that are not one letter from A to D, counted as wrong: 1 ('1').",
    )


def test_gold_is_not_read_where_predictions_start_late():
    content = [{"id": 1, "answer": "A"}] * 5000 + [{"id": 2, "answer": "B", "pred": "C"}]
    assert "'pred' appears only late" in refusal(content)


@pytest.mark.parametrize(("text", "is_response"), [("quarter past", False), ("The answer is 5.", True)])
def test_bare_texts_are_responses_if_they_are_sentences(text, is_response):
    assert read({"1": text, "2": text}, benchmark=EITHER).are_responses == is_response


def test_both_lacking_fields_are_named():
    message = refusal([{"number": 1, "text": "A"}])
    assert "'item_id'" in message and "'answer_pred'" in message and "'number', 'text'" in message


def test_a_row_without_the_field_is_empty_and_never_falls_back_on_gold():
    predictions = read([{"id": 1, "answer": "A"}, {"id": 2, "answer": "B", "prediction": "C"}])
    assert predictions.answers == {"1": ("",), "2": ("C",)}
    assert predictions.warnings == ("Empty answers, counted as wrong: 1 ('1').",)


def test_missing_ids_are_refused_unless_partial():
    assert "missing for 1 of 2 items: '2'" in refusal({"1": "A"})
    partial = read({"1": "A"}, allow_partial=True, other_splits=pytest.fail)
    assert partial.answers == {"1": ("A",)}
    assert partial.warnings == ("Missing items, counted as wrong: 1 ('2').",)


@pytest.mark.parametrize("allow_partial", [False, True])
def test_the_other_split_is_named(allow_partial):
    splits = {"train": ["5"], "dev": ["8", "9"]}
    message = refusal({"8": "A", "9": "B"}, allow_partial=allow_partial, other_splits=lambda: splits)
    assert "belong to the split 'dev'" in message


def test_unknown_and_repeated_ids_are_warnings():
    assert read("id,pred\n1,A\n2,B\n1,A\n9,C\n9,D\n").warnings == (
        "Repeated ids with the same answer, counted once: 1 ('1').",
        "Rows with unknown ids, ignored: 2 ('9', '9').",
    )


def test_a_refusal_lists_all_problems_with_their_places():
    first, second, third = refusal('id,pred\n1,"A\nA"\n1,B\n3,C,D\n').splitlines()
    assert first.startswith("line 4: The id '1' is repeated from line 2")
    assert second.startswith("line 5: The row has 3 cells")
    assert "missing for 1 of 2" in third


def test_a_repeated_key_is_a_repeated_id():
    assert "repeated" in refusal('{"1": "A", "2": "B", "1": "C"}')


def test_messages_are_bounded():
    assert len(refusal("id,pred\n" + "".join(f"1,{number}\n" for number in range(5000)))) < 3000
    assert len(str(read({"1": "A", "2": "B"} | {f"{n}" * 999: "C" for n in range(99)}).warnings)) < 500


def evalscope(index, content):
    return {"index": index, "model_output": {"choices": [{"message": {"content": content}}]}}


def review(index, group, prediction):
    return {"index": index, "sample_score": {"group_id": group, "score": {"prediction": prediction}}}


AUTHORS = {"1": {"answer": "gold", "prediction": "normalised", "response": "long", "extraction": "short"}}
JUDGED = [{"index": 1, "answer": "gold", "prediction": "long", "res": "short"}]
LMMS = [{"doc_id": 0, "filtered_resps": ["long"], "submission": {"question_id": "1", "extraction": "short"}}]


@pytest.mark.parametrize("content", [AUTHORS, JUDGED, jsonl(LMMS)])
def test_tool_files_give_the_short_or_the_long_field(content):
    short, long = read(content, ["1"], EITHER), read(content, ["1"], RESPONSES)
    assert (short.answers, short.are_responses) == ({"1": ("short",)}, False)
    assert (long.answers, long.are_responses) == ({"1": ("long",)}, True)


def test_the_field_is_chosen_once_for_the_file():
    content = {"1": {"response": "long"}, "2": {"response": "long", "extraction": "short"}}
    assert answers(content, benchmark=EITHER) == ["", "short"]


def test_a_benchmark_of_responses_never_reads_extractions():
    assert "'response'" in refusal({"1": {"extraction": "A", "answer": "A"}}, ["1"], RESPONSES)


def test_evalscope_predictions():
    parts = [
        {"type": "reasoning", "reasoning": "hm"},
        {"type": "text", "text": "a"},
        {"type": "text", "text": "b"},
    ]
    failed = {"index": 2, "model_output": {"choices": []}}
    content = jsonl([evalscope(1, "first try"), evalscope(0, parts), failed, evalscope(1, "resumed")])
    predictions = read(content, ["1", "2", "3"], EITHER)
    assert predictions.answers == {"1": ("a\nb",), "2": ("resumed",), "3": ("",)}
    assert predictions.are_responses


@pytest.mark.parametrize("record", [review(0, 0, "a"), evalscope(0, "a") | {"messages": [{"id": "x"}]}])
def test_an_evalscope_file_of_one_row(record):
    assert answers(jsonl([record]), ["1"], benchmark=RESPONSES) == ["a"]


def test_a_column_named_model_output_is_no_resumed_run():
    assert "different answer" in refusal("id,model_output\n1,A\n1,B\n2,B\n")


def test_evalscope_reviews_keep_repeats():
    content = jsonl([review(0, 0, "a"), review(1, 0, "b"), review(2, 1, "c"), review(3, 1, "c")])
    assert read(content, benchmark=RESPONSES).answers == {"1": ("a", "b"), "2": ("c", "c")}
    assert answers(jsonl([review(1, None, "b"), review(0, None, "a")]), benchmark=RESPONSES) == ["a", "b"]


def test_evalscope_predictions_that_may_have_repeats_are_reported():
    predictions = read(jsonl([evalscope(index, "a") for index in range(4)]), benchmark=RESPONSES)
    assert "use the reviews file" in predictions.warnings[0]


def test_a_real_vlmevalkit_workbook():
    benchmark = get_benchmark("mathvista")
    gold = read_gold(benchmark, shared_data("mathvista/testmini.json"))
    path = shared_data("mathvista/vlmevalkit_llava_v1.5_7b_MathVista_MINI.xlsx")
    predictions = read_predictions(benchmark, path, gold.ids)
    assert len(predictions.answers) == 1000
    assert predictions.answers["1"] == ("The answer is 0.05 m",)


def test_an_absent_file_is_a_refusal(tmp_path):
    with pytest.raises(Refusal, match="cannot be opened"):
        read_predictions(Exact(), tmp_path / "absent", ["1"])

"""The files of EvalScope, lmms-eval and Inspect, whose own numbers are not the split's ids."""

import zipfile
from dataclasses import replace

import pytest

from scoring import Item, Limits, get_benchmark, read_gold, score_files
from tests.sample_files import FILES, answers, as_file, jsonl, read, refusal, zipped

GOLD = FILES / "made_up/gold.jsonl"
VERISCIQA, MATHVISTA = get_benchmark("verisciqa"), get_benchmark("mathvista")
ITEMS = read_gold(VERISCIQA, GOLD).items
REAL = {path.name: path.read_bytes() for path in sorted((FILES / "tools").iterdir())}


def numbered(first):
    return [replace(item, id=str(number)) for number, item in enumerate(ITEMS, first)]


def read_for(items, content, benchmark=MATHVISTA, **options):
    return read(content, [item.id for item in items], benchmark, items=items, **options)


def asked(*prompts, **fields):
    """EvalScope's predictions, where each reply repeats its prompt."""
    return jsonl(
        {"index": n, "model_output": {"choices": [{"message": {"content": prompt}}]}}
        | {
            "messages": [
                {"role": "user", "content": [{"type": "text", "text": f"Question: {prompt}\nThink."}]}
            ]
        }
        | {name: values[n] for name, values in fields.items()}
        for n, prompt in enumerate(prompts)
    )


def items_asking(*questions, **fields):
    return [
        Item(str(n + 1), (), {"question": question} | {name: values[n] for name, values in fields.items()})
        for n, question in enumerate(questions)
    ]


@pytest.mark.parametrize("name", REAL)
def test_a_real_file_has_three_of_four_right(name):
    result = score_files("verisciqa", GOLD, as_file(REAL[name]))
    repeats = 2 if "repeats" in name or "inspect" in name else 1
    assert list(result.predictions.answers.values()) == [(letter,) * repeats for letter in "BDAA"]
    assert result.summary.metrics == {"accuracy": 0.75}


@pytest.mark.parametrize("name", REAL)
@pytest.mark.parametrize(("benchmark", "first"), [(VERISCIQA, 0), (VERISCIQA, 1), (MATHVISTA, 1)])
def test_numbers_do_not_pass_for_ids_and_the_fields_read_give_the_same_again(name, benchmark, first):
    run = read_for(numbered(first), REAL[name], benchmark)
    assert [repeats[0] for repeats in run.answers.values()] == list("BDAA")
    again = read_for(
        numbered(first), REAL[name], benchmark, id_field=run.id_field, prediction_field=run.answer_field
    )
    assert replace(again, warnings=()) == replace(run, warnings=())


def test_doc_id_counts_from_zero_also_where_no_question_confirms_it():
    run = read(REAL["lmms_eval_samples.jsonl"], list("1234"), MATHVISTA)
    assert run.answers == {"1": ("B",), "2": ("D",), "3": ("A",), "4": ("A",)}
    assert run.id_field == "doc_id" and "matched by position" in run.warnings[0]


def test_an_id_in_the_metadata_is_preferred():
    assert answers(asked("b", "a", metadata=[{"pid": "2"}, {"pid": "1"}]), benchmark=MATHVISTA) == ["a", "b"]
    scores = (
        {"group_id": n, "sample_metadata": {"id": 2 - n}, "score": {"prediction": "ba"[n]}} for n in (0, 1)
    )
    reviews = jsonl({"index": n, "sample_score": score} for n, score in enumerate(scores))
    assert answers(reviews, benchmark=MATHVISTA) == ["a", "b"]


def test_a_question_inside_a_longer_one_does_not_take_its_row():
    run = read_for(items_asking("How many?", "How many are red?"), asked("How many are red?", "How many?"))
    assert (run.id_field, run.answers) == ("(question)", {"1": ("How many?",), "2": ("How many are red?",)})


def test_equal_questions_are_told_apart_by_other_inputs():
    items = items_asking("Age?", "Age?", metadata=[{"img_width": 7}, {"img_width": 9}])
    run = read_for(items, asked("Age? b", "Age? a", metadata=[{"img_width": 9}, {"img_width": 7}]))
    assert run.answers == {"1": ("Age? a",), "2": ("Age? b",)}


def test_equal_questions_are_fine_in_order_and_refused_if_shuffled():
    items = items_asking("Age?", "Age?", "Size?")
    assert read_for(items, asked("Age? a", "Age? b", "Size?")).warnings == ()
    assert "several items: '1', '2'" in refusal(asked("Size?", "Age?", "Age?"), "123", MATHVISTA, items=items)


def test_hidden_fields_and_the_golds_order_have_no_say():
    content, items = asked("Size?", "Age? red", "Age? blue"), items_asking("Age?", "Age?", "Size?")
    secret = [
        replace(one, answers=(word,), fields={**one.fields, "hint": word})
        for one, word in zip(items, ("red", "blue", "x"), strict=True)
    ]
    assert refusal(content, "123", MATHVISTA, items=secret[::-1]) == refusal(
        content, "123", MATHVISTA, items=items
    )


def test_other_questions_are_refused_unless_the_number_is_chosen():
    content, items = asked("Wie alt?", "Wie hoch?"), items_asking("Age?", "Size?")
    assert "none of the split's ids or questions" in refusal(content, benchmark=MATHVISTA, items=items)
    assert answers(content, benchmark=MATHVISTA, items=items, id_field="index") == ["Wie alt?", "Wie hoch?"]


def test_a_foreign_row_with_the_same_question_is_no_repeat():
    content, items = asked("Size?", "Age? a", "Age? b"), items_asking("Age?", "Size?")
    assert "different numbers of repeats" in refusal(content, benchmark=MATHVISTA, items=items)


def test_an_eval_log_packed_with_deflate():
    sample = '{"id": 1, "epoch": 1, "input": "q", "output": {"choices": [{"message": {"content": "B"}}]}}'
    log = zipped({"header.json": "{}", "samples/1_epoch_1.json": sample}, zipfile.ZIP_DEFLATED)
    assert answers(log, ["1"]) == ["B"]


def test_an_eval_log_is_held_to_the_limits():
    assert "unpacks to more" in refusal(REAL["inspect.eval"], limits=Limits(unpacked_bytes=30_000))
    assert "damaged" in refusal(REAL["inspect.eval"].replace(b"\x28\xb5\x2f\xfd", b"none"))

import json
from random import Random

import pytest

from scoring import Benchmark, Gold, Item, get_benchmark
from scoring.datasets import inspect_gold
from tests.needs import shared_data


def gold_of(benchmark, records):
    return Gold(
        tuple(
            Item(record[benchmark.id_field], (record[benchmark.answer_field],), record) for record in records
        )
    )


def telling_orders(benchmark, records):
    return [text.partition(" predicts")[0] for text in inspect_gold(benchmark, gold_of(benchmark, records))]


def real(name):
    records = json.loads(shared_data(name).read_text())
    return list(records.values()) if isinstance(records, dict) else records


def test_scivqa_rows_give_the_unanswerable_away():
    benchmark = get_benchmark("scivqa")
    (warning,) = inspect_gold(benchmark, gold_of(benchmark, real("scivqa/test_2025-07-03_09-01.json")))
    assert warning.startswith("File order")
    assert "of the 600 items at place 7" in warning
    assert "It is not possible" in warning


def test_sciclaimeval_ids_and_images_tell_even_when_shuffled():
    benchmark, records = get_benchmark("sciclaimeval-task1"), real("sciclaimeval/task1_dev_60.json")
    assert telling_orders(benchmark, records) == [
        "File order",
        "The order of ids",
        "The order of image names",
    ]
    Random(0).shuffle(records)
    assert telling_orders(benchmark, records) == ["The order of ids", "The order of image names"]


def test_mathvista_tells_nothing():
    assert telling_orders(get_benchmark("mathvista"), real("mathvista/testmini.json")) == []


def test_ids_that_are_sorted_by_label_tell():
    records = [{"id": f"q{number}", "answer": "yes" if number < 50 else "no"} for number in range(100)]
    Random(0).shuffle(records)
    assert telling_orders(Benchmark(), records) == ["The order of ids"]


def test_the_lower_of_two_image_names_tells():
    benchmark, random, records = Benchmark(), Random(0), []
    benchmark.image_fields = ("left", "right")
    for number in range(60):
        right, wrong = random.sample(benchmark.image_fields, 2)
        records.append({"id": str(number), "answer": right, right: f"{number}a.png", wrong: f"{number}b.png"})
    assert telling_orders(benchmark, records) == ["The order of image names"]


@pytest.mark.parametrize("labels", ["a", "ab", "abcd", "aaaaaaaaab"])
@pytest.mark.parametrize("size", [0, 1, 12, 40, 200])
def test_chance_raises_no_alarm(labels, size):
    random = Random(size)
    for _ in range(20):
        records = [{"id": str(number), "answer": random.choice(labels)} for number in range(size)]
        assert telling_orders(Benchmark(), records) == []

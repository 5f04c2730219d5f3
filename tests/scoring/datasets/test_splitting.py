import json
import random
from collections import Counter

import pytest

from scoring import Gold, Item, Refusal, get_benchmark, read_gold
from scoring.datasets import inspect_gold
from scoring.datasets.drafted import with_image_names
from scoring.datasets.splitting import read_parts, split_gold
from tests.needs import shared_data

USUAL = read_parts("train=70,validation=10,test=20")
SCIVQA = get_benchmark("scivqa")


def figures(count, questions=1):
    return Gold(
        tuple(
            Item(f"{n}-{q}", ("a",), {"figure_id": f"f{n}", "figure_type": "bar" if n % 5 else "pie"})
            for n in range(count)
            for q in range(questions)
        )
    )


def assert_disjoint(parts, field):
    values = [{record[field] for record in part} for part in parts]
    assert sum(map(len, values)) == len(set().union(*values))


@pytest.mark.parametrize(
    ("name", "file", "id_field", "whole", "type_of"),
    [
        ("scivqa", "scivqa/test_2025-07-03_09-01.json", "instance_id", "figure_id", "figure_type"),
        ("scivqa", "scivqa/test_2025-07-03_09-01.json", "instance_id", "paper_id", "figure_type"),
        ("mathvista", "mathvista/testmini.json", "pid", "image", "context"),
    ],
)
def test_real_gold_comes_within_a_point(name, file, id_field, whole, type_of):
    benchmark, path = get_benchmark(name), shared_data(file)
    gold, raw = read_gold(benchmark, path), json.loads(path.read_text())
    records = {one[id_field]: one | one.get("metadata", {}) for one in (raw.values() if "1" in raw else raw)}
    overall = Counter(record[type_of] for record in records.values())
    for seed in range(3):
        division = split_gold(benchmark, gold, USUAL, seed=seed, whole_papers=whole == "paper_id")
        parts = [[records[one] for one in part.gold.ids] for part in division.parts]
        assert sorted(one[id_field] for part in parts for one in part) == sorted(records)
        assert_disjoint(parts, whole)
        for part, asked in zip(parts, (0.7, 0.1, 0.2), strict=True):
            assert len(part) / len(records) == pytest.approx(asked, abs=0.01)
            found = Counter(record[type_of] for record in part)
            for kind in (kind for kind, count in overall.items() if count >= 0.05 * len(records)):
                assert found[kind] / len(part) == pytest.approx(overall[kind] / len(records), abs=0.01)
        assert division.warnings == []


def test_real_pairs_stay_whole_and_the_small_set_says_what_it_misses():
    benchmark, path = get_benchmark("sciclaimeval-task1"), shared_data("sciclaimeval/task1_dev_60.json")
    division = split_gold(benchmark, read_gold(benchmark, path), USUAL, seed=1)
    assert [len(part.gold.items) for part in division.parts] == [42, 6, 12]
    assert_disjoint([[item.fields for item in part.gold.items] for part in division.parts], "claim")
    assert "In the part validation" in " ".join(division.warnings)
    assert "60 items form 30 groups" in division.warnings[-1]


def test_an_even_split_is_found_where_one_exists():
    division = split_gold(SCIVQA, figures(50, questions=7), USUAL, seed=3)
    assert [dict(part.types) for part in division.parts] == [
        {"bar": 28 * 7, "pie": 7 * 7},
        {"bar": 4 * 7, "pie": 7},
        {"bar": 8 * 7, "pie": 2 * 7},
    ]


def test_the_seed_decides_and_the_order_of_rows_does_not():
    gold = figures(40, questions=2)
    first = split_gold(SCIVQA, gold, USUAL, seed=1)
    assert split_gold(SCIVQA, Gold(gold.items[::-1]), USUAL, seed=1) == first
    assert set(split_gold(SCIVQA, gold, USUAL, seed=2).parts[2].gold.ids) != set(first.parts[2].gold.ids)


def test_items_linked_through_units_images_and_papers_stay_together():
    chance = random.Random(0)
    for seed in range(15):
        items = tuple(
            Item(
                str(n),
                ("a",),
                {"figure_id": chance.randrange(150), "paper_id": chance.randrange(400)}
                | {"image_file": f"{chance.randrange(400)}.png", "figure_type": chance.choice("abc")},
            )
            for n in range(chance.randrange(8, 90))
        )
        division = split_gold(SCIVQA, Gold(items), USUAL, seed=seed, whole_papers=True)
        parts = [[item.fields for item in part.gold.items] for part in division.parts]
        assert all(parts) and sum(map(len, parts)) == len(items)
        for field in ("figure_id", "paper_id", "image_file"):
            assert_disjoint(parts, field)


def test_the_order_of_a_part_tells_no_answer():
    ids = random.Random(0).sample(range(10**9), 700)
    gold = Gold(tuple(Item(str(ids[n]), (str(n % 7),), {"figure_id": n // 7}) for n in range(700)))
    assert inspect_gold(SCIVQA, gold)
    assert [inspect_gold(SCIVQA, one.gold) for one in split_gold(SCIVQA, gold, USUAL, seed=0).parts] == [
        []
    ] * 3


def test_every_part_gets_a_figure_or_the_split_is_refused():
    division = split_gold(SCIVQA, figures(3, questions=7), USUAL, seed=0)
    assert [len(part.gold.items) for part in division.parts] == [7, 7, 7]
    assert division.warnings[0] == "The part train has 33.3% of the items, and not 70%."
    with pytest.raises(Refusal, match=r"A part would be empty.* only 2 groups"):
        split_gold(SCIVQA, figures(2, questions=7), USUAL, seed=0)
    with pytest.raises(Refusal, match="no item has a paper_id"):
        split_gold(SCIVQA, figures(9), USUAL, seed=0, whole_papers=True)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("a=70,b=20", "add up to 90%"),
        ("a=0.8,b=0.2", "add up to 1.0%"),
        ("a=50,A=50", "named twice"),
        ("../a=50,b=50", "cannot name a part"),
        ("=50,b=50", "cannot name a part"),
        ("a=100,b=0", "b would be empty"),
        ("a=110,b=-10", "b needs a percentage"),
        ("a=nan,b=1", "a needs a percentage"),
        ("a,b", "a needs a percentage"),
        ("", "0 parts"),
    ],
)
def test_bad_parts_are_refused(text, reason):
    with pytest.raises(Refusal, match=reason):
        read_parts(text)


def test_parts_may_have_spaces_signs_and_decimals():
    assert read_parts(" a = 87.5% , b=12.5,") == {"a": 87.5, "b": 12.5}


def test_a_figure_id_that_has_its_images_folder_changes_with_the_image():
    gold = Gold((Item("1", ("a",), {"image_file": "rising/loss.png", "figure_id": "rising/loss"}),))
    [item] = with_image_names(gold, {"rising/loss.png": "0f3a.png"}).items
    assert item.fields == {"image_file": "0f3a.png", "figure_id": "0f3a"}

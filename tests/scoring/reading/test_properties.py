import contextlib
import io
import json
import random
import zipfile

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from scoring import Refusal, read_gold, score_files
from scoring.reading import json_cursor, streams
from tests.sample_files import (
    BINARY_WRITERS,
    PACKERS,
    TEXT_WRITERS,
    Exact,
    answers,
    as_file,
    every_form,
    zipped,
)

TRAPS = [
    "None",
    "NA",
    "null",
    "nan",
    "007",
    "0.50",
    "1e3",
    "TRUE",
    "a,b;c\td",
    '"',
    '5" [',
    "a\nb",
    " x ",
    "=1",
]
TEXTS = st.sampled_from(TRAPS) | st.text("ab \"',;\t\n\\{}[]:é€τ😀", min_size=1, max_size=8).filter(str.strip)


def records_of(texts):
    return [{"item_id": f"q{number}", "answer_pred": text} for number, text in enumerate(texts)]


@settings(max_examples=5, derandomize=True, deadline=None, database=None)
@given(st.lists(TEXTS, min_size=1, max_size=6))
@example([*TRAPS, "café ±5°"])
@pytest.mark.slow
def test_every_container_encoding_and_separator_gives_the_same_scores(texts):
    right = [number % 3 != 1 for number in range(len(texts))]
    gold = {f"q{number}": text if right[number] else "other" for number, text in enumerate(texts)}
    for name, content in every_form(records_of(texts)):
        for packing, pack in PACKERS.items():
            result = score_files(Exact(), as_file(gold), as_file(pack(content)))
            assert list(result.predictions.answers.values()) == [(text,) for text in texts], (name, packing)
            assert result.summary.metrics == {"accuracy": sum(right) / len(right)}


@pytest.mark.parametrize("size", [1, 2, 7])
@pytest.mark.parametrize("form", TEXT_WRITERS)
def test_the_size_of_the_buffers_changes_nothing(monkeypatch, form, size):
    monkeypatch.setattr(json_cursor, "MB", size)
    monkeypatch.setattr(streams, "MB", size)
    texts = [*TRAPS, "τ😀", "\\", '\\"' + "[" * 70]
    records = records_of(texts)
    assert answers(TEXT_WRITERS[form](records), [record["item_id"] for record in records]) == texts


def damage(content, chance):
    data = bytearray(content)
    for _ in range(chance.randint(1, 3)):
        at = chance.randrange(len(data) + 1)
        match chance.randrange(5):
            case 0:
                del data[at:]
            case 1:
                del data[at : at + chance.randint(1, 20)]
            case 2:
                data[at : at + 1] = chance.randbytes(1)
            case 3:
                data[at:at] = chance.choice([b'"', b"{", b"[", b"]", b"}", b",", b"\n", b"\0", b"\\ud800"])
            case 4:
                data[at:at] = data[chance.randrange(at + 1) : at]
    return bytes(data)


def damage_within(workbook, chance):
    with zipfile.ZipFile(io.BytesIO(workbook)) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    name = chance.choice(["xl/worksheets/sheet1.xml", "xl/workbook.xml", "xl/styles.xml"])
    return zipped(parts | {name: damage(parts[name], chance)})


def odd_json(chance, depth=0):
    names = [
        "item_id",
        "answer_pred",
        "answer",
        "index",
        "q0",
        "data",
        "model_output",
        "submission",
        "choices",
    ]
    kind = chance.randrange(3) if depth < 4 else 0
    if kind == 0:
        return chance.choice(
            [None, True, 1, 0.5, float("nan"), float("inf"), "", "q0", "\0", "\ud800", "['a']"]
        )
    values = [odd_json(chance, depth + 1) for _ in range(chance.randrange(4))]
    return values if kind == 1 else {chance.choice(names): value for value in values}


@pytest.mark.parametrize("seed", range(3))
def test_damaged_files_give_scores_or_refusals(seed):
    chance = random.Random(seed)
    records = [record | {"answer": "A"} for record in records_of(TRAPS)]
    gold = {record["item_id"]: "A" for record in records}
    forms = [content for _, content in every_form(records)]
    binary = [write(records) for write in BINARY_WRITERS.values()]
    packers = list(PACKERS.values())
    files = [
        *(damage(content, chance) for content in [*forms, *binary * 20]),
        *(damage(chance.choice(packers)(content), chance) for content in forms),
        *(damage_within(binary[0], chance) for _ in range(15)),
        *(json.dumps(odd_json(chance)).encode() for _ in range(300)),
    ]
    outcomes = set()
    for content in files:
        with contextlib.suppress(Refusal):
            items = read_gold(Exact(), as_file(content)).items
            json.dumps([item.fields for item in items], allow_nan=False, ensure_ascii=False).encode()
        try:
            result = score_files(Exact(), as_file(gold), as_file(content), allow_partial=True)
        except Refusal as refusal:
            outcomes.add("refused")
            assert 0 < len(str(refusal).encode()) < 10_000
        else:
            outcomes.add("scored")
            assert 0 <= result.summary.metrics["accuracy"] <= 1
            assert b"\0" not in "".join(text for (text,) in result.predictions.answers.values()).encode()
    assert outcomes == {"refused", "scored"}

"""Small files whose empty or repeated parts would take minutes or gigabytes to expand."""

import re

import pyarrow as pa
import pytest

from scoring import Limits, read_gold
from scoring.reading import parquet as parquet_reader
from scoring.reading import workbooks
from tests.sample_files import (
    Exact,
    as_file,
    empty_columns_parquet,
    parquet,
    read,
    refusal,
    repeated_text_parquet,
    wide_blank_workbook,
    with_sheet_xml,
    xlsx,
)

ROWS = [("1", "A"), ("2", "B")]
CLEAN = "id,prediction\n1,A\n2,B\n"


def calls_of(monkeypatch, module, name):
    calls, function = [], getattr(module, name)
    monkeypatch.setattr(module, name, lambda *arguments: calls.append(arguments) or function(*arguments))
    return calls


def test_formatted_blank_rows_are_not_visited(monkeypatch):
    visited = calls_of(monkeypatch, workbooks, "_value")
    assert read(wide_blank_workbook(ROWS)) == read(CLEAN)
    assert len(visited) < 20


@pytest.mark.parametrize(
    ("pattern", "replacement"),
    [
        (r'<dimension ref="\w+:\w+"', '<dimension ref="A1:XFD1048576"'),
        (r'(<row r="(\d)".*?)</row>', r'\1<c r="XFD\2" s="1"/></row>'),
        (r'(<row r="([23])".*?)</row>', r'\1<c r="XFD\2"><v>7</v></c></row>'),
        (r'(<row r="1".*?)</row>', r'\1<c r="XFD1" t="str"><v>note</v></c></row>'),
        (r"</sheetData>", '<row r="1048576"><c r="XFD1048576" s="1"/></row></sheetData>'),
    ],
    ids=["dimension", "formats", "values", "named column", "last row"],
)
def test_the_far_ends_of_a_sheet_change_nothing(monkeypatch, pattern, replacement):
    workbook = xlsx([["id", "prediction"], *ROWS], {"A1": "0.00"})
    wide = with_sheet_xml(workbook, lambda xml: re.sub(pattern, replacement, xml))
    assert b"XFD" not in workbook and wide != with_sheet_xml(workbook, str)
    visited = calls_of(monkeypatch, workbooks, "_value")
    assert read(wide) == read(CLEAN)
    assert len(visited) < 20


def test_an_answer_that_runs_into_the_next_column_is_refused():
    workbook = xlsx([["id", "note", "prediction"], [1, "", "A", "C"], [2, "", "B"]])
    assert "row 2: The row has 4 cells, but the header has 3" in refusal(workbook)


def test_a_formula_without_a_result_is_its_text():
    predictions = read(xlsx([["id", "prediction", "note"], [1, "=A"], [2, "B", "=1+1"]]))
    assert predictions.answers == {"1": ("=A",), "2": ("B",)}
    assert predictions.warnings[0].endswith(": 1 (row 2).")


def test_empty_columns_and_blank_rows_are_not_converted(monkeypatch):
    converted = calls_of(monkeypatch, parquet_reader, "_records")
    assert read(empty_columns_parquet(ROWS, total_rows=50_000)) == read(CLEAN)
    assert [batch.shape for (batch,) in converted] == [(2, 2)]


def test_rows_keep_their_numbers_after_blank_ones():
    table = pa.table({"id": ["1", None, "", "1", "2"], "prediction": ["A", None, "", "B", "C"]})
    assert refusal(parquet(table)).startswith("row 4: The id '1' is repeated from row 1")


@pytest.mark.parametrize("write", [parquet, lambda rows: xlsx([list(rows[0]), list(rows[0].values())])])
def test_columns_that_are_not_read_are_still_named(write):
    assert "'number', 'prediction', 'note'" in refusal(
        write([{"number": 1, "prediction": "A", "note": None}])
    )
    assert "'answer', 'gpt' could be" in refusal(write([{"id": 1, "answer": "A", "gpt": None}]))
    gold = read_gold(Exact(), as_file(write([{"id": 1, "answer": "A", "note": None, "topic": "x"}])))
    assert gold.items[0].fields == {"note": None, "topic": "x"}


def test_repeated_text_is_refused_before_it_is_converted(monkeypatch):
    converted = calls_of(monkeypatch, parquet_reader, "_records")
    content = repeated_text_parquet(["1", "2"])
    assert len(content) < 2048
    assert "Long text is repeated in many rows" in refusal(content)
    assert not converted


@pytest.mark.parametrize(
    "kind",
    [
        pa.large_string(),
        pa.string_view(),
        pa.binary(1000),
        pa.json_(),
        pa.dictionary(pa.int32(), pa.string()),
    ],
    ids=str,
)
def test_repeated_text_of_any_type_counts(kind):
    table = pa.table({"id": ["1"] * 300, "prediction": pa.array(["x" * 1000] * 300, kind)})
    assert "limit of 100 KB" in refusal(parquet(table), limits=Limits(unpacked_bytes=102_400))

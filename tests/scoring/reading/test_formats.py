import datetime
import io
import subprocess
import sys
import zipfile

import openpyxl
import pandas as pd
import pyarrow as pa
import pytest

from scoring import read_predictions
from tests.sample_files import ENCODINGS, Exact, answers, as_file, parquet, read, refusal, xlsx, zipped

CSV = "id,prediction\n1,A\n2,B\n"


@pytest.mark.parametrize(
    "content",
    [
        "Predictions, run 3\n\n ID ; Answer Pred \n\n1;A\n;\n2;B",
        "[draft] results\nsep=,\n" + CSV,
        "[2025-06-01] run\n" + CSV,
        ",id,prediction\n0,1,A\n1,2,B\n",
        "Unnamed: 0,id,prediction,,\n0,1,A,,\n1,2,B,,\n",
        '"id", "prediction"\n"1", "A"\n"2", "B"\n',
        "id,prediction\n1,A\nid,prediction\n2,B\n",
        "id,prediction\n 1.0 ,A\n2.0,B\n",
        '{"id": 1, "pred": "A"}\r\n\r\n\ufeff{"id": 2, "pred": "B"}',
        '{\n "id": 1,\n "pred": "A"\n}\n{\n "id": 2,\n "pred": "B"\n}\n',
        '```json\n// run 3\n{"1": "A", "2": "B"}\n```\n',
        f"```csv\n{CSV}```\n",
        '{"1": "A"}\n{"2": "B"}\n',
        '{"id": {"0": 1, "1": 2}, "prediction": {"0": "A", "1": "B"}}',
        '{"note": {"0": "", "1": ""}, "prediction": {"0": "A", "1": "B"}, "id": {"0": 1, "1": 2}}',
        "{draft} run\n" + CSV,
        zipped({"README.md": "About the run", "run.txt": CSV}),
        parquet(pa.Table.from_pandas(pd.DataFrame({"pred": ["A", "B"]}, pd.RangeIndex(1, 3, name="id")))),
        '{"0": {"id": 1, "prediction": "A"}, "1": {"id": 2, "prediction": "B"}}',
        '{"id": "run 3", "results": [{"id": 1, "output": "A"}, null, {"id": 2, "output": "B"}], "n": 2}',
        zipped({"README.md": "About the run", "run/p.csv": CSV}),
        xlsx([["Run 3"], [], [None, "ID", "Prediction"], [None, 1, "A"], [], [None, 2, "B"]]),
    ],
)
def test_files_as_people_save_them(content):
    assert answers(content) == ["A", "B"]


@pytest.mark.parametrize(
    ("value", "text"),
    [
        ("0.50", "0.50"),
        ("1E3", "1E3"),
        ("-0", "-0"),
        pytest.param("9" * 5000, "9" * 5000, id="long"),
        ("true", "true"),
        ("null", ""),
        ("NaN", ""),
        ('"NaN"', "NaN"),
        ('["A", "C"]', "A,C"),
        ("[2014, 2016.50]", "[2014, 2016.50]"),
        ('["red", "blue"]', "red, blue"),
        ('{"a": 1}', '{"a": 1}'),
        ('"a\\u0000\\ud800"', "a\ufffd"),
    ],
)
def test_json_values_stay_text(value, text):
    assert answers(f'[{{"id": 1, "prediction": {value}}}]', ["1"]) == [text]


def test_one_stray_byte_does_not_garble_utf8():
    predictions = read("id,prediction\n1,τ ± é\n2,".encode() + b"\xe9")
    assert predictions.answers == {"1": ("τ ± é",), "2": ("\ufffd",)}
    assert "not valid UTF-8" in predictions.warnings[0]


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("text", ["A", "€", "é", "½", "“x”", "Größe ±5°"])
@pytest.mark.parametrize("padding", [0, 4073, 300_000])
def test_a_lone_character_beyond_ascii_is_read_wherever_it_is(encoding, text, padding):
    # With 4,073, the character starts in the last byte of a block.
    predictions = read(f"id,prediction\n1,abc{'x' * padding}\n2,{text}".encode(encoding))
    assert predictions.answers["2"] == (text,)
    assert bool(predictions.warnings) == (encoding == "cp1252" and not text.isascii())


def test_a_stray_byte_late_in_utf8_is_replaced():
    predictions = read(f"id,prediction\n1,τ{'x' * 10_000}\n2,".encode() + b"a\xe9b\n")
    assert predictions.answers == {"1": ("τ" + "x" * 10_000,), "2": ("a\ufffdb",)}
    assert predictions.warnings == ("Bytes that are not valid UTF-8 were read as \ufffd.",)


def test_control_characters_do_not_hide_utf8():
    assert answers("id,prediction\n1,\x1b[0mτ\n2,\x01\x02é\n") == ["\x1b[0mτ", "\x01\x02é"]


def test_unquoted_quotes_are_kept():
    assert answers('id\tprediction\n1\t"Yes" is right\n2\t5"\n') == ['"Yes" is right', '5"']


@pytest.mark.parametrize(
    ("value", "number_format", "text"),
    [
        (0.5, "General", "0.5"),
        (0.5, "0.00", "0.50"),
        (0.125, "0.0", "0.125"),
        (0.012, "0.00%", "1.2%"),
        (0.3, "0%", "30%"),
        (7, "000", "007"),
        (datetime.date(2025, 1, 2), "d-mmm", "2025-01-02"),
        ("a_x000D_b", "@", "a\rb"),
    ],
)
def test_cells_are_read_as_typed(value, number_format, text):
    assert answers(xlsx([["id", "prediction"], [1, value]], {"B2": number_format}), ["1"]) == [text]


def test_a_full_cell_is_reported():
    predictions = read(xlsx([["id", "prediction"], [1, "x" * 32_767], [2, "B"]]))
    assert predictions.warnings == (
        "Cells at xlsx's limit of 32,767 characters, probably cut off: 1 (row 2).",
    )


def test_a_sheet_of_predictions_is_preferred_to_one_of_gold():
    workbook = openpyxl.load_workbook(as_file(xlsx([["id", "answer"], [1, "gold"]])))
    sheet = workbook.create_sheet("run")
    for row in (["id", "prediction"], [1, "A"]):
        sheet.append(row)
    workbook.save(file := io.BytesIO())
    assert answers(file.getvalue(), ["1"]) == ["A"]


def test_parquet_numbers():
    table = pa.table({"id": [1.0, 2.0], "prediction": pa.array([0.1, float("nan")], pa.float32())})
    assert answers(parquet(table)) == ["0.1", ""]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("id,prediction\n", "no rows"),
        ("[]", "no rows"),
        ("1,A\n2,B\n", "No header row"),
        ("id,prediction\n1,A,C\n2,B\n", "line 2: The row has 3 cells, but the header has 2"),
        ('id,prediction\n1,"A\n2,B\n', "line 2: A double quote opens here"),
        ("id,prediction,Prediction\n1,A,B\n", "Two columns are named 'prediction'"),
        ([{"id": 1, "prediction": "A", "Prediction": "B"}], "Two fields are named 'Prediction'"),
        ('[\n{"id": 1, "pred": "A"},\n{"id": 2 "pred": "B"}]', "line 3: This is not valid JSON"),
        ('[{"id": 1, "pred": "A"},', "ends too early"),
        ({"dev": [{"id": 1, "pred": "A"}], "test": [{"id": 1, "pred": "B"}]}, "more than one set of rows"),
        (zipped({"a.csv": CSV, "b.json": "[]"}), "2 data files: 'a.csv', 'b.json'"),
        (zipped({".hidden": CSV}), "no data file"),
        (zipped({"a.csv": CSV}, zipfile.ZIP_BZIP2), "compression method"),
        (zipped({"a.csv": CSV})[:-10], "zip file is damaged"),
        (b"%PDF-1.7", "a PDF document"),
    ],
)
def test_refusals_name_the_cause(content, message):
    assert message in refusal(content)


def test_every_broken_line_is_listed():
    message = refusal(
        '{"id": 1, "pred": "A"}\n{"id": 3, oops}\n{"id": 2, "pred": "B"}\n{"id": 4, "pred": "cut'
    )
    assert [line.split(":")[0] for line in message.splitlines()] == ["line 2", "line 4"]


def test_a_stream_is_read_from_its_start_and_left_open():
    stream = as_file(CSV)
    assert read_predictions(Exact(), stream, ["1"]) == read_predictions(Exact(), stream, ["1"])
    assert not stream.closed


def test_text_files_load_no_large_library():
    script = (
        "import io, sys, scoring\n"
        "scoring.read_gold(scoring.Benchmark(), io.BytesIO(b'id,answer\\n1,A'))\n"
        "assert not {'pandas', 'pyarrow', 'openpyxl', 'torch'} & set(sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0

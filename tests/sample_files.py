"""Writers of the same records in every format that the reader takes, and a benchmark to read them for."""

import csv
import gzip
import io
import json
import zipfile
from functools import partial
from pathlib import Path

import numpy as np
import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from scoring import Benchmark, ItemScores, Refusal, read_predictions

FILES = Path(__file__).parent / "scoring/reading/files"


class Exact(Benchmark):
    name = "exact"
    title = "Exact match"
    id_field = "item_id"
    prediction_field = "answer_pred"

    def __init__(self, **attributes):
        vars(self).update(attributes)

    def grade(self, gold, predictions, context):
        correct = [predictions.answers.get(item.id) == item.answers for item in gold.items]
        return ItemScores({"correct": np.array(correct, dtype=float)})


def as_file(content):
    """Bytes, text, or anything else as JSON."""
    if not isinstance(content, bytes | str):
        content = json.dumps(content)
    return io.BytesIO(content.encode() if isinstance(content, str) else content)


def read(content, ids=("1", "2"), benchmark=None, **options):
    return read_predictions(benchmark or Exact(), as_file(content), ids, **options)


def answers(content, *arguments, **options):
    return [answer for (answer,) in read(content, *arguments, **options).answers.values()]


def refusal(content, *arguments, **options):
    with pytest.raises(Refusal) as raised:
        read(content, *arguments, **options)
    return str(raised.value)


def table(records):
    return [list(records[0]), *(list(record.values()) for record in records)]


def jsonl(records):
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


def delimited(records, separator=",", line_end="\r\n"):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator="\n").writerows(table(records))
    return text.getvalue().replace("\n", line_end)


def xlsx(rows, formats=()):
    workbook = openpyxl.Workbook()
    for row in rows:
        workbook.active.append(row)
    for cell, number_format in dict(formats).items():
        workbook.active[cell].number_format = number_format
    workbook.save(file := io.BytesIO())
    return file.getvalue()


def parquet(records):
    pq.write_table(
        pa.Table.from_pylist(records) if isinstance(records, list) else records, file := io.BytesIO()
    )
    return file.getvalue()


def zipped(members, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(file := io.BytesIO(), "w", method) as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content, method)
    return file.getvalue()


def with_sheet_xml(workbook, change):
    """The workbook with `change` applied to the text of its first sheet."""
    with zipfile.ZipFile(io.BytesIO(workbook)) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    sheet = "xl/worksheets/sheet1.xml"
    return zipped(members | {sheet: change(members[sheet].decode())})


def wide_blank_workbook(rows, blank_rows=20_000):
    """(id, prediction) pairs, and below them blank rows that are each formatted in the last column."""
    lines = [["id", "prediction"], *map(list, rows)]
    numbers = range(len(lines) + 1, len(lines) + 1 + blank_rows)
    blanks = "".join(f'<row r="{number}"><c r="XFD{number}" s="1"/></row>' for number in numbers)
    workbook = xlsx(lines, {"XFD1": "0.00"})
    return with_sheet_xml(workbook, lambda xml: xml.replace("</sheetData>", f"{blanks}</sheetData>"))


def empty_columns_parquet(rows, total_rows=1_000_000):
    """(id, prediction) pairs beside 100 empty columns, and below them blank rows."""
    ids, predictions = (pa.array(list(map(str, column))) for column in zip(*rows, strict=True))
    padding, empty = pa.nulls(total_rows - len(ids), pa.string()), pa.nulls(total_rows, pa.string())
    filled = {"id": pa.chunked_array([ids, padding]), "prediction": pa.chunked_array([predictions, padding])}
    return parquet(pa.table(filled | {f"column_{number}": empty for number in range(100)}))


def repeated_text_parquet(ids):
    """One long text, stored once, as every prediction: 900 MB in all. Few ids are repeated to get there."""
    ids = list(map(str, ids))
    ids *= -(-1000 // len(ids))
    text = "x" * (900 * 2**20 // len(ids))
    predictions = pa.DictionaryArray.from_arrays(np.zeros(len(ids), dtype=np.int32), [text])
    options = {"compression": "zstd", "store_schema": False, "write_statistics": False}
    pq.write_table(pa.table({"id": ids, "prediction": predictions}), file := io.BytesIO(), **options)
    return file.getvalue()


def _keyed(records):
    return {record["item_id"]: {"answer_pred": record["answer_pred"]} for record in records}


def _bare(records):
    return {record["item_id"]: record["answer_pred"] for record in records}


_dump = partial(json.dumps, ensure_ascii=False)

TEXT_WRITERS = {
    "list": _dump,
    "indented": partial(json.dumps, indent=2),
    "keyed": lambda records: _dump(_keyed(records)),
    "bare": lambda records: _dump(_bare(records)),
    "wrapped list": lambda records: _dump({"model": "m", "config": {"seed": 1}, "run": records}),
    "wrapped keyed": lambda records: _dump({"run": _keyed(records)}),
    "wrapped bare": lambda records: _dump({"run": _bare(records)}),
    "columns": lambda records: _dump({name: [record[name] for record in records] for name in records[0]}),
    "jsonl": jsonl,
    **{
        f"table {separator!r} {line_end!r}": partial(delimited, separator=separator, line_end=line_end)
        for separator in ",;\t"
        for line_end in ("\n", "\r\n", "\r")
    },
}
ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
BINARY_WRITERS = {"xlsx": lambda records: xlsx(table(records)), "parquet": parquet}
PACKERS = {
    "bare": lambda content: content,
    "gzip": partial(gzip.compress, mtime=0),
    "zip": lambda content: zipped({"a/b/run": content, "__MACOSX/a/b/._run": b"x", "a/.DS_Store": b"x"}),
    "gzip in zip": lambda content: zipped({"run.gz": gzip.compress(content, mtime=0)}),
}


def every_form(records):
    """The records as the bytes of each format and encoding that can hold them, with its name."""
    for name, write in BINARY_WRITERS.items():
        yield name, write(records)
    for name, write in TEXT_WRITERS.items():
        text = write(records)
        for encoding in ENCODINGS:
            if text.encode(encoding, "replace").decode(encoding) == text:
                yield f"{name} in {encoding}", text.encode(encoding)

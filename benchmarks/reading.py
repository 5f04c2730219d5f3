"""Time and memory of reading predictions: how they grow, and how fast input past a limit is refused.

    python benchmarks/reading.py [growth] [limits]

Each file is read in a fresh process, whose processor time and peak memory (from Linux's /proc) are shown.
"""

import gzip
import io
import json
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain, repeat
from pathlib import Path

from scoring import Benchmark, Limits, Refusal, read_predictions
from scoring.limits import MB

Pieces = Iterable[bytes]


def answer(number: int) -> str:
    return f"about {number % 500}"


def as_csv(rows: int) -> Pieces:
    return chain([b"id,prediction\n"], (f"{at},{answer(at)}\n".encode() for at in range(rows)))


def as_jsonl(rows: int) -> Pieces:
    return (f'{{"id": {at}, "prediction": "{answer(at)}"}}\n'.encode() for at in range(rows))


def as_json(rows: int) -> Pieces:
    return [b"[", b",".join(as_jsonl(rows)), b"]"]


def as_xlsx(rows: int, padding: str = "") -> Pieces:
    import openpyxl

    def row(*texts: object) -> bytes:
        cells = "".join(f'<c t="inlineStr"><is><t>{text}</t></is></c>' for text in texts)
        return f"<row>{cells}</row>".encode()

    # openpyxl would take minutes to write so many rows, so they go into its empty workbook as XML.
    openpyxl.Workbook().save(empty := io.BytesIO())
    with zipfile.ZipFile(empty) as archive:
        parts: dict[str, Pieces] = {name: [archive.read(name)] for name in archive.namelist()}
    start = b'<worksheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main">'
    top = [start, b'<dimension ref="A1"/><sheetData>', row("id", "prediction")]
    body = b"".join(row(at, answer(at) + padding) for at in range(rows))
    return zipped(parts | {"xl/worksheets/sheet1.xml": [*top, body, b"</sheetData></worksheet>"]})


def as_parquet(rows: int, text: str = "") -> Pieces:
    import pyarrow as pa
    import pyarrow.parquet as pq

    texts = [text] if text else [answer(at) for at in range(500)]
    column = pa.DictionaryArray.from_arrays([at % len(texts) for at in range(rows)], texts)
    table = pa.table({"id": range(rows), "prediction": column})
    pq.write_table(table, file := io.BytesIO(), store_schema=False, dictionary_pagesize_limit=8 * MB)
    return [file.getvalue()]


def zipped(members: dict[str, Pieces]) -> Pieces:
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, pieces in members.items():
            with archive.open(name, "w") as member:
                member.writelines(pieces)
    return [file.getvalue()]


def filler(megabytes: int, unit: bytes = b"x") -> Iterator[bytes]:
    return repeat(unit * (MB // len(unit)), megabytes)


def reasoning_chains() -> Pieces:
    return [json.dumps([{"id": at, "prediction": f"{at} " + "so " * 19_000} for at in range(4200)]).encode()]


FORMATS: dict[str, Callable[[int], Pieces]] = {
    "csv": as_csv,
    "json": as_json,
    "jsonl": as_jsonl,
    "xlsx": as_xlsx,
    "parquet": as_parquet,
}
PAST_A_LIMIT: dict[str, Callable[[], Pieces]] = {
    "257 MB file": lambda: filler(257),
    "gzip bomb": lambda: repeat(gzip.compress(b"x" * 16 * MB), 256),
    "zip bomb in a zip": lambda: zipped({"a.zip": zipped({"a.csv": filler(1025)})}),
    "900 MB of rows, gzip": lambda: repeat(gzip.compress(b"".join(as_jsonl(100_000))), 220),
    "900 MB of rows, zip": lambda: zipped({"a.csv": chain(as_csv(1), filler(900, b"1,A\n"))}),
    "130 MB of answers, xlsx": partial(as_xlsx, 4200, "so " * 10_000),
    "230 MB of answers, zip": lambda: zipped({"a.json": reasoning_chains()}),
    "parquet bomb": lambda: as_parquet(4200, "x" * MB),
    **{f"1,000,001 rows, {name}": partial(write, Limits().rows + 1) for name, write in FORMATS.items()},
    "250 MB line, csv": lambda: chain(as_csv(1), filler(250)),
    "250 MB line, json": lambda: chain([b'[{"prediction": "'], filler(250), [b'"}]']),
    "250 MB of blank lines": lambda: chain(as_csv(1), filler(250, b"\n")),
    "250 MB of empty lists": lambda: chain([b'[{"a": ['], filler(250, b"[],"), [b"[]]}]"]),
    "250 MB of nesting": lambda: filler(250, b"["),
    "230 MB of answers": reasoning_chains,
}


def peak_megabytes() -> float:
    status = Path("/proc/self/status").read_text()
    return int(status.split("VmHWM:")[1].split()[0]) / 1024


def read_here(path: str, rows: int) -> None:
    benchmark = Benchmark()
    benchmark.limits_answer_text = True
    ids = [str(at) for at in range(rows)]
    before, start = peak_megabytes(), time.process_time()
    try:
        outcome = f"{len(read_predictions(benchmark, path, ids).answers):,} read"
    except Refusal as refusal:
        outcome = refusal.problems[-1].what
    print(json.dumps([time.process_time() - start, peak_megabytes(), peak_megabytes() - before, outcome]))


def measure(pieces: Pieces, rows: int) -> tuple[float, float, float, str]:
    """Seconds, peak megabytes, megabytes added by reading, and the outcome."""
    with tempfile.NamedTemporaryFile() as file:
        file.writelines(pieces)
        file.flush()
        output = subprocess.check_output([sys.executable, __file__, "--read", file.name, str(rows)])
    seconds, peak, added, outcome = json.loads(output)
    return seconds, peak, added, outcome


def growth() -> None:
    print(
        f"{'':8}{'4,200 rows':>12}{'20,351 rows':>19}{'203,510 rows':>19}   ratios of time and added memory"
    )
    for name, write in FORMATS.items():
        usual, small, large = (measure(write(rows), rows) for rows in (4200, 20_351, 203_510))
        if not all(run[3].endswith(" read") for run in (usual, small, large)):
            sys.exit(f"{name} was refused")
        sizes = "".join(f"{seconds:10.2f} s{added:4.0f} MB" for seconds, _, added, _ in (small, large))
        print(f"{name:8}{usual[0]:10.2f} s{sizes}{large[0] / small[0]:7.1f}{large[2] / small[2]:7.1f}")


def limits() -> None:
    for name, write in PAST_A_LIMIT.items():
        seconds, peak, _, outcome = measure(write(), 4200)
        print(f"{name:26}{seconds:6.2f} s{peak:5.0f} MB  {outcome}")


if __name__ == "__main__":
    if sys.argv[1:2] == ["--read"]:
        read_here(sys.argv[2], int(sys.argv[3]))
    else:
        for part in sys.argv[1:] or ["growth", "limits"]:
            {"growth": growth, "limits": limits}[part]()

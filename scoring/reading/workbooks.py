"""Rows from an xlsx workbook."""

import datetime
import re
import warnings
import zipfile
from collections.abc import Iterator
from decimal import Decimal
from itertools import islice, repeat
from typing import IO, Any

import openpyxl

from scoring.limits import KB, Limits
from scoring.reading.findings import Findings, past_limit, quote, refusing_damage
from scoring.reading.row_search import Row, Search, fold
from scoring.reading.streams import chunks
from scoring.reading.tables import HEADER_DEPTH, Cells, header_likeness, no_header, table_rows

_LONGEST_CELL = 32_767
_ESCAPED_CONTROL = re.compile(r"_x(00[01][0-9A-F])_")
_PLAIN_FORMAT = re.compile(r"(?P<digits>0+)(?:\.(?P<decimals>0+))?(?P<percent>%?)")
_ROW_END = b"row>"
_STRING_END = b"si>"
#: openpyxl loads the parts other than sheets and strings whole, at this many times their size.
_LOADING_FACTOR = 8


def workbook_rows(stream: IO[bytes], search: Search) -> Iterator[Row]:
    with refusing_damage("xlsx workbook"):
        has_formulas = _survey(stream, search.limits)
        sheets = _load(stream, values=True)
        formulas = _load(stream, values=False) if has_formulas else [None] * len(sheets)
        headers = [header for at, sheet in enumerate(sheets) for header in _headers(at, sheet, search)]
        if not headers:
            raise no_header(search)
        *_, at, depth = min(headers)
        if len(sheets) > 1:
            search.findings.warn(f"Of the workbook's sheets, only {quote(sheets[at].title)} was read.")
        body = islice(_cells(sheets[at], formulas[at], search.findings), depth, None)
        yield from table_rows(next(body)[1], body, search)


def _headers(at: int, sheet: Any, search: Search) -> Iterator[tuple[int, int, int, int]]:
    """Rows that could be the header, in a form that sorts the best first: `prediction` before `answer`."""
    for depth, (_, cells) in enumerate(islice(_cells(sheet, None, Findings()), HEADER_DEPTH)):
        if likeness := header_likeness(cells, search):
            names = {fold(cell) for cell in cells if isinstance(cell, str)}
            places = (place for place, name in enumerate(search.answer_fields) if name in names)
            yield -likeness, next(places, len(search.answer_fields)), at, depth


def _survey(stream: IO[bytes], limits: Limits) -> bool:
    """Apply the limits to the XML, which openpyxl would take minutes over. Tell whether it has formulas."""
    has_formulas = False
    with zipfile.ZipFile(stream) as archive:
        parts = [part for part in archive.infolist() if part.filename.endswith((".xml", ".rels"))]
        for part in sorted(parts, key=lambda part: "sheet" not in part.filename):
            rows, unbroken, tail = 0, 0, b""
            with archive.open(part) as xml:
                for chunk in chunks(xml):
                    joined = tail + chunk
                    tail = chunk[-len(_ROW_END) :]
                    rows += joined.count(b"/" + _ROW_END) or joined.count(b":" + _ROW_END)
                    has_formulas = has_formulas or b"</f>" in chunk
                    unbroken = 0 if _ROW_END in chunk or _STRING_END in chunk else unbroken + len(chunk)
                    if rows > limits.rows + 1:
                        raise past_limit(limits, "rows")
                    if unbroken * _LOADING_FACTOR > max(limits.row_bytes, 1024 * KB):
                        raise past_limit(limits, "row_bytes")
    return has_formulas


def _load(stream: IO[bytes], *, values: bool) -> list[Any]:
    with warnings.catch_warnings(action="ignore"):
        workbook = openpyxl.load_workbook(stream, read_only=True, data_only=values, keep_links=False)
    for sheet in workbook.worksheets:
        # Some programs state a wrong size, which would cut rows off.
        sheet.reset_dimensions()
    return sorted(workbook.worksheets, key=lambda sheet: sheet.sheet_state != "visible")


def _cells(sheet: Any, formula_sheet: Any, findings: Findings) -> Iterator[tuple[str, Cells]]:
    formula_rows = formula_sheet.values if formula_sheet else repeat(())
    for number, (cells, formulas) in enumerate(zip(sheet.rows, formula_rows, strict=False), 1):
        place = f"row {number}"
        values = [_value(cell, place, findings) for cell in cells]
        for at, formula in enumerate(formulas):
            if isinstance(formula, str) and formula.startswith("=") and formula != cells[at].value:
                findings.count("Formulas, read as their saved result, or as text if they have none", place)
                values[at] = formula if cells[at].value is None else values[at]
        yield place, values


def _value(cell: Any, place: str, findings: Findings) -> Any:
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, str):
        if len(value) >= _LONGEST_CELL:
            findings.count(f"Cells at xlsx's limit of {_LONGEST_CELL:,} characters, probably cut off", place)
        return _ESCAPED_CONTROL.sub(lambda escape: chr(int(escape[1], 16)), value)
    if isinstance(value, datetime.date | datetime.time | datetime.timedelta):
        findings.count("Cells that the spreadsheet holds as dates or times, not as the text typed", place)
        return str(value).removesuffix(" 00:00:00")
    return value if isinstance(value, bool) else _as_shown(value, cell.number_format)


def _as_shown(number: float, number_format: str) -> float | str:
    """A spreadsheet keeps a typed 1.2% as 0.012 with a format. Spell it so again, but drop no digit."""
    if not (shape := _PLAIN_FORMAT.fullmatch(number_format)):
        return number
    exact = Decimal(f"{number:.15g}" if isinstance(number, float) else number)
    exact = (exact * 100 if shape["percent"] else exact).normalize()
    # Excel gives any typed percentage with decimals the format 0.00%, so there its zeros say nothing.
    padding = 0 if number_format == "0.00%" else len(shape["decimals"] or "")
    whole, _, decimals = f"{exact:f}".partition(".")
    decimals = decimals.ljust(padding, "0")
    return f"{whole.zfill(len(shape['digits']))}{'.' * bool(decimals)}{decimals}{shape['percent']}"

"""Rows from an xlsx workbook."""

import datetime
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from itertools import dropwhile, repeat, takewhile
from typing import IO, Any, NamedTuple

import openpyxl
from openpyxl.cell.read_only import ReadOnlyCell
from openpyxl.worksheet._reader import WorkSheetParser

from scoring.limits import KB, Limits
from scoring.reading.findings import Findings, past_limit, quote, refusing_damage
from scoring.reading.row_search import Row, Search, fold, naming_all_columns
from scoring.reading.streams import chunks
from scoring.reading.tables import HEADER_DEPTH, Cells, header_likeness, no_header, table_rows, too_wide
from scoring.reading.values import as_text

_LONGEST_CELL = 32_767
_ESCAPED_CONTROL = re.compile(r"_x(00[01][0-9A-F])_")
_PLAIN_FORMAT = re.compile(r"(?P<digits>0+)(?:\.(?P<decimals>0+))?(?P<percent>%?)")
_ROW_END = b"row>"
_STRING_END = b"si>"
#: openpyxl loads the parts other than sheets and strings whole, at this many times their size.
_LOADING_FACTOR = 8


class _SheetRow(NamedTuple):
    """Only the cells that hold something, by column number."""

    number: int
    cells: dict[int, Any]
    formulas: dict[int, str]

    @property
    def place(self) -> str:
        return f"row {self.number}"


def workbook_rows(stream: IO[bytes], search: Search) -> Iterator[Row]:
    with refusing_damage("xlsx workbook"):
        has_formulas = _survey(stream, search.limits)
        sheets = _load(stream, values=True)
        formulas = _load(stream, values=False) if has_formulas else [None] * len(sheets)
        headers = [header for at, sheet in enumerate(sheets) for header in _headers(at, sheet, search)]
        if not headers:
            raise no_header(search)
        *_, at, header_row = min(headers)
        if len(sheets) > 1:
            search.findings.warn(f"Of the workbook's sheets, only {quote(sheets[at].title)} was read.")
        rows = dropwhile(lambda row: row.number != header_row, _sheet_rows(sheets[at], formulas[at]))
        yield from _table(next(rows), rows, search)


def _table(header: _SheetRow, body: Iterable[_SheetRow], search: Search) -> Iterator[Row]:
    titles = {column: as_text(_value(header, column, Findings())).strip() for column in sorted(header.cells)}
    names = {column: name for column, name in titles.items() if name}
    wanted = search.columns_to_read(list(names.values()))
    columns = [column for column, name in names.items() if name in wanted]
    cells = _cells(body, columns, max(names), search.findings)
    rows = table_rows([_value(header, column, Findings()) for column in columns], cells, search)
    return naming_all_columns(names.values(), rows)


def _headers(at: int, sheet: Any, search: Search) -> Iterator[tuple[int, int, int, int]]:
    """Rows that could be the header, in a form that sorts the best first: `prediction` before `answer`."""
    for row in takewhile(lambda row: row.number <= HEADER_DEPTH, _sheet_rows(sheet, None)):
        cells = [cell.value for cell in row.cells.values()]
        if likeness := header_likeness(cells, search):
            names = {fold(cell) for cell in cells if isinstance(cell, str)}
            places = (place for place, name in enumerate(search.answer_fields) if name in names)
            yield -likeness, next(places, len(search.answer_fields)), at, row.number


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
    return sorted(workbook.worksheets, key=lambda sheet: sheet.sheet_state != "visible")


def _parsed_rows(sheet: Any) -> Iterator[tuple[int, list[dict[str, Any]]]]:
    """The cells that the file lists. openpyxl's public readers pad each row, up to 16,384 cells."""
    workbook = sheet.parent
    with sheet._get_source() as xml:
        yield from WorkSheetParser(
            xml,
            sheet._shared_strings,
            data_only=workbook.data_only,
            epoch=workbook.epoch,
            date_formats=workbook._date_formats,
            timedelta_formats=workbook._timedelta_formats,
        ).parse()


def _sheet_rows(sheet: Any, formula_sheet: Any) -> Iterator[_SheetRow]:
    typed_rows: Iterable[tuple[int, Any]] = _parsed_rows(formula_sheet) if formula_sheet else repeat((0, ()))
    for (number, listed), (_, typed) in zip(_parsed_rows(sheet), typed_rows, strict=False):
        cells = {one["column"]: ReadOnlyCell(sheet, **one) for one in listed if one["value"] is not None}
        formulas = {
            one["column"]: one["value"]
            for one in typed
            if one["data_type"] == "f" and isinstance(one["value"], str)
        }
        yield _SheetRow(number, cells, formulas)


def _cells(
    body: Iterable[_SheetRow], columns: Sequence[int], width: int, findings: Findings
) -> Iterator[tuple[str, Cells]]:
    for row in body:
        if not row.cells and not row.formulas:
            continue
        # An answer that was split at its commas runs on into the next column. Cells further out are notes.
        if as_text(_value(row, width + 1, Findings())).strip():
            findings.problem(too_wide(max([*row.cells, *row.formulas]), width, row.place))
        yield row.place, [_value(row, column, findings) for column in columns]


def _value(row: _SheetRow, column: int, findings: Findings) -> Any:
    place = row.place
    if column in row.formulas:
        findings.count("Formulas, read as their saved result, or as text if they have none", place)
    if column not in row.cells:
        return row.formulas.get(column, "")
    cell = row.cells[column]
    value = cell.value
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

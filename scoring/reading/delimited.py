"""Rows from CSV and TSV."""

import csv
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TextIO

import numpy as np

from scoring.errors import Problem, Refusal
from scoring.limits import MB, Limits
from scoring.reading.findings import past_limit
from scoring.reading.row_search import Row, Search
from scoring.reading.streams import utf8_chunks
from scoring.reading.tables import BLANK_FACTOR, HEADER_DEPTH, header_likeness, no_header, table_rows

_SEPARATORS = ",\t;"
_NEWLINE, _QUOTE = b'\n"'
#: The memory that a cell or a line takes at least, however short its text.
_BYTES_PER_PIECE = 24


@dataclass(frozen=True)
class _Header:
    line: int
    separator: str
    cells: list[str]

    @property
    def is_spaced(self) -> bool:
        """Whether a space follows each separator, as in `id, prediction`."""
        return len(self.cells) > 1 and all(cell.startswith(" ") for cell in self.cells[1:])

    def likeness(self, search: Search) -> int:
        return header_likeness([cell.strip(' "') for cell in self.cells], search)


def delimited_rows(text: TextIO, search: Search) -> Iterator[Row]:
    # The module's own limit is process-wide, and would refuse a long response. Ours is on the row.
    csv.field_size_limit(2**31 - 1)
    header = _find_header(text, search)
    check_row_count(utf8_chunks(text), header.line, search.limits)
    text.seek(0)
    for _ in range(header.line - 1):
        text.readline()
    records = _records(text, header, search)
    _, names = next(records)
    if not header_likeness(names, search):
        raise no_header(search)
    return table_rows(names, records, search)


def _find_header(text: TextIO, search: Search) -> _Header:
    text.seek(0)
    lines = text.read(MB).split("\n", HEADER_DEPTH)[:HEADER_DEPTH]
    candidates = (
        _Header(number, separator, next(csv.reader([line], delimiter=separator)))
        for number, line in enumerate(lines, 1)
        for separator in _SEPARATORS
    )
    header = max(candidates, key=lambda candidate: candidate.likeness(search))
    if header.likeness(search):
        return header
    check_row_count(utf8_chunks(text), 0, search.limits)
    raise no_header(search)


def check_row_count(chunks: Iterable[bytes], header_line: int, limits: Limits) -> None:
    """Count line ends outside quotes, so that too many or too long rows are refused before any is parsed."""
    quotes = lines = filled = since_line_end = 0
    previous = b"\n"
    for chunk in chunks:
        data = np.frombuffer(previous + chunk, dtype=np.uint8)
        ends = np.flatnonzero(data[1:] == _NEWLINE)
        since_line_end = len(chunk) - int(ends[-1]) if ends.size else since_line_end + len(chunk)
        quote_places = np.flatnonzero(data[1:] == _QUOTE)
        ends = ends[(quotes + np.searchsorted(quote_places, ends)) % 2 == 0]
        quotes += len(quote_places)
        lines += len(ends)
        filled += int(np.count_nonzero(data[ends] != _NEWLINE))
        previous = chunk[-1:]
        rows = filled + (previous != b"\n") - header_line
        if rows > limits.rows or lines > BLANK_FACTOR * limits.rows + HEADER_DEPTH:
            raise past_limit(limits, "rows")
        # A character takes up to four bytes, and the limit is applied exactly when the row is parsed.
        if since_line_end > 4 * limits.row_bytes:
            raise past_limit(limits, "row_bytes")


def _records(text: TextIO, header: _Header, search: Search) -> Iterator[tuple[str, list[str]]]:
    number, size, taken = header.line, 0, list[str]()

    def lines() -> Iterator[str]:
        """Feeds the CSV parser, and notes the lines of the record that it is at."""
        nonlocal size
        while line := text.readline(search.limits.row_bytes + 1):
            taken.append(line)
            size += len(line) + _BYTES_PER_PIECE * (line.count(header.separator) + 1)
            if size > search.limits.row_bytes:
                raise past_limit(search.limits, "row_bytes", where=f"line {number}")
            yield line
        taken.append("")

    reader = csv.reader(lines(), delimiter=header.separator, skipinitialspace=header.is_spaced, strict=True)
    while True:
        place = f"line {number}"
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error:
            # The parser ran on into the next line, or to the end of the file.
            if len(taken) > 1:
                fix = 'Close it, and write a quote within a quoted value twice ("").'
                raise Refusal(Problem("A double quote opens here and is not closed.", fix, place)) from None
            # As in `7,"Yes" is right`, from a program that joins values without quoting them.
            cells = taken[0].removesuffix("\n").split(header.separator)
            search.findings.count("Rows with stray double quotes, kept as text", place)
        yield place, cells
        number, size = number + len(taken), 0
        taken.clear()

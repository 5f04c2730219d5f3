"""Rows from a file that has one answer on each line, and no header."""

import re
from collections.abc import Collection, Iterator, Sequence
from functools import partial
from itertools import islice
from typing import TextIO

from scoring.data import sorted_ids
from scoring.errors import Problem, Refusal
from scoring.limits import KB, Limits
from scoring.reading.findings import past_limit
from scoring.reading.row_search import BARE, LINE, Row, Search, fold
from scoring.reading.tables import BLANK_FACTOR

_OBJECT_START = re.compile(r"[\s\[]*+\{")
_JSON_KEY = re.compile(r'"([^"\n]{1,200})"\s*:')
_CELL_BREAK = re.compile(r"[,;\t]")
#: Fewer lines could start with their numbers by chance.
_FEWEST_NUMBERED = 5


def has_records(text: TextIO, search: Search) -> bool:
    """Whether its rows name their fields, as those of the site's template and exports do."""
    text.seek(0)
    head = text.read(64 * KB)
    if _OBJECT_START.match(head):
        return any(map(search.knows, _JSON_KEY.findall(head)))
    names = {fold(cell.strip(' "')) for cell in _CELL_BREAK.split(head.partition("\n")[0])}
    # Gold needs no ids, as it is numbered.
    is_table = not names.isdisjoint(search.id_fields) or (len(names) > 1 and not search.ids)
    return is_table and not names.isdisjoint(search.answer_fields)


def line_rows(text: TextIO, search: Search) -> Iterator[Row]:
    """Gold is numbered from 0. Predictions follow the sorted ids, as the gold's order can tell answers."""
    total = filled = 0
    for total, line in enumerate(_lines(text, search.limits), 1):
        filled = total if line else filled
    ids = _ids_of_lines(search.ids, filled, total) if search.ids else map(str, range(filled))
    is_numbered = filled >= _FEWEST_NUMBERED and _is_numbered(islice(_lines(text, search.limits), filled))
    if is_numbered:
        search.findings.warn("Each line starts with its number and a tab, which were left out of the answer.")
    for number, (item_id, whole) in enumerate(zip(ids, _lines(text, search.limits), strict=False), 1):
        line = whole.partition("\t")[2].strip() if is_numbered else whole
        if number == 1 and fold(line) in search.answer_fields:
            search.findings.warn("The first line looks like a header, and was read as an answer.")
        place = f"line {number}"
        yield Row(place, {LINE: item_id, BARE: line}) if search.ids else Row(place, {BARE: line}, item_id)


def _is_numbered(lines: Iterator[str]) -> bool:
    """From 0 or from 1. A later line with an empty answer has lost its tab."""
    first, *rest = next(lines).split("\t")
    if first not in ("0", "1") or len(rest) != 1:
        return False
    return all(line.partition("\t")[0] == str(number) for number, line in enumerate(lines, int(first) + 1))


def _lines(text: TextIO, limits: Limits) -> Iterator[str]:
    text.seek(0)
    for number, line in enumerate(iter(partial(text.readline, limits.row_bytes + 1), ""), 1):
        if len(line) > limits.row_bytes:
            raise past_limit(limits, "row_bytes", where=f"line {number}")
        if number > BLANK_FACTOR * limits.rows:
            raise past_limit(limits, "rows")
        yield line.replace("\ufeff", "").strip()


def _ids_of_lines(ids: Collection[str], filled: int, total: int) -> Sequence[str]:
    """Blank lines at the end are empty answers as far as there are items for them."""
    ordered = sorted_ids(ids)
    if filled <= len(ordered) <= total and not _has_lines_of_dropped_items(ordered, total):
        return ordered
    if _has_lines_of_dropped_items(ordered, total) or _has_lines_of_dropped_items(ordered, filled):
        return [str(number) for number in range(int(ordered[-1]) + 1)]
    count = total if total < len(ordered) else filled
    what = f"The file has {count:,} line{'s' * (count != 1)}, but the split has {len(ordered):,} items."
    raise Refusal(Problem(what, "Give one line for each item, and no header. A line may be blank."))


def _has_lines_of_dropped_items(ids: Sequence[str], lines: int) -> bool:
    """A correction that drops items leaves gaps in their numbers, while teams' files keep every line."""
    return lines > len(ids) and (ids[0], ids[-1]) == ("0", str(lines - 1)) and all(map(str.isdecimal, ids))

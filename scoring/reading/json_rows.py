"""Rows from JSON and JSON Lines."""

from collections.abc import Iterator
from itertools import islice
from typing import Any, TextIO

from scoring.errors import Problem, Refusal
from scoring.reading.findings import first_few
from scoring.reading.json_cursor import Cursor, InvalidJson
from scoring.reading.json_outline import count_documents
from scoring.reading.row_search import BARE, Row, Search, fold
from scoring.reading.streams import utf8_chunks

_USUAL_WRAPPERS = {"annotations", "answers", "data", "items", "outputs", "predictions", "results", "rows"}
#: The records of EvalScope and of a batch have these early on, and have parts that look like rows.
_TOOL_IDS = ("index", "custom_id")
#: How many members of an object are looked at to tell what it is.
_MEMBERS_SAMPLED = 50


def json_rows(text: TextIO, search: Search) -> Iterator[Row]:
    if count_documents(utf8_chunks(text), search.limits) > 1:
        yield from _lines(Cursor(text, search.limits), search)
        return
    if _is_inspect_log(Cursor(text, search.limits)):
        yield from _inspect_samples(Cursor(text, search.limits))
        return
    wrapper, is_record = _survey(Cursor(text, search.limits), search)
    if wrapper is not None and _has_id_column(Cursor(text, search.limits), search):
        wrapper, is_record = None, True
    elif wrapper is None and not is_record and not search.ids:
        wrapper = _lone_object(Cursor(text, search.limits), search)
    cursor = Cursor(text, search.limits)
    if wrapper is not None:
        yield from _unwrapped(cursor, wrapper, search)
    elif is_record:
        yield from _record_or_columns(cursor.value(), search)
    else:
        yield from _collection(cursor)
    if cursor.peek():
        raise cursor.invalid("More follows the end of the data")


def _lines(cursor: Cursor, search: Search) -> Iterator[Row]:
    while start := cursor.peek():
        place = f"line {cursor.line}"
        try:
            if start == "[":
                yield from _collection(cursor)
            else:
                yield _line(place, cursor.value(), search)
        except InvalidJson as invalid:
            if start == "[":
                raise
            search.findings.problem(Problem(invalid.problems[0].what, invalid.problems[0].fix, place))
            cursor.skip_line()


def _line(place: str, value: Any, search: Search) -> Row:
    if isinstance(value, dict) and len(value) == 1:
        [(key, inner)] = value.items()
        if key in search.ids:
            return _row(place, inner, key)
    return _row(place, value)


def _row(place: str, value: Any, key: str | None = None) -> Row:
    return Row(place, value if isinstance(value, dict) else {BARE: value}, key)


def _collection(cursor: Cursor) -> Iterator[Row]:
    """The rows of a list, or of an object keyed by id."""
    keys = cursor.elements() if cursor.peek() == "[" else cursor.members()
    for number, key in enumerate(keys, 1):
        yield _row(f"line {cursor.line} (record {number})", cursor.value(), key)


def _is_inspect_log(cursor: Cursor) -> bool:
    """It opens with its version and status, and then describes the task."""
    if cursor.peek() != "{":
        return False
    seen: set[str] = set()
    for name in islice(cursor.members(), _MEMBERS_SAMPLED):
        if cursor.peek() in ("[", "{"):
            return name == "eval" and "version" in seen and cursor.peek() == "{" and "task" in cursor.value()
        seen.add(name)
        cursor.value()
    return False


def _inspect_samples(cursor: Cursor) -> Iterator[Row]:
    """Other parts of the log, such as its results, look like rows too."""
    cursor.peek()
    for name in cursor.members():
        if name == "samples" and cursor.peek() == "[":
            yield from _collection(cursor)
            return
        cursor.value()


def _survey(cursor: Cursor, search: Search) -> tuple[str | None, bool]:
    """The key under which the rows lie, if any, and whether the outermost object is itself a record."""
    if cursor.peek() != "{":
        return None, False
    is_record = False
    for name in islice(cursor.members(), _MEMBERS_SAMPLED):
        if fold(name) in search.id_fields and (cursor.peek() in ("[", "{") or name in _TOOL_IDS):
            return None, True
        is_record |= search.knows(name) and name not in search.ids
        if _holds_rows(name, cursor, search, presumed=fold(name) in _USUAL_WRAPPERS):
            return name, False
    return None, is_record


def _has_id_column(cursor: Cursor, search: Search) -> bool:
    """In pandas' object of columns, each column before the id's looks like answers keyed by id."""
    cursor.peek()
    for name in islice(cursor.members(), _MEMBERS_SAMPLED):
        if cursor.peek() != "{" or fold(name) in search.id_fields:
            return cursor.peek() == "{"
        if any(not label.isdecimal() or _is_record(cursor.value(), search) for label in cursor.members()):
            return False
    return False


def _lone_object(cursor: Cursor, search: Search) -> str | None:
    """The only key, if it holds no record. With gold, no ids are known to recognise rows by."""
    if cursor.peek() != "{":
        return None
    wrapper = None
    for name in cursor.members():
        if wrapper or cursor.peek() != "{" or _is_record(cursor.value(), search):
            return None
        wrapper = name
    return wrapper


def _holds_rows(name: str, cursor: Cursor, search: Search, *, presumed: bool = False) -> bool:
    """Whether the next value is a collection of rows. If it is not, the cursor ends past it."""
    start = cursor.peek()
    if name in search.ids or start not in ("[", "{"):
        cursor.value()
        return False
    if start == "[":
        values = (cursor.value() for _ in cursor.elements())
        return any(_is_record(value, search) or (presumed and isinstance(value, dict)) for value in values)
    has_rows, has_fields = presumed, False
    for number, key in enumerate(cursor.members()):
        has_rows |= _is_record(cursor.value(), search) or key in search.ids
        has_fields |= search.knows(key)
        if number >= _MEMBERS_SAMPLED and not has_fields and (has_rows or not search.ids):
            return True
    return has_rows and not has_fields


def _is_record(value: Any, search: Search) -> bool:
    return isinstance(value, dict) and any(map(search.knows, value))


def _unwrapped(cursor: Cursor, wrapper: str, search: Search) -> Iterator[Row]:
    cursor.peek()
    done = False
    for name in cursor.members():
        if name == wrapper and not done:
            yield from _collection(cursor)
            done = True
        elif _holds_rows(name, cursor, search):
            what = f"The file holds more than one set of rows: {first_few([wrapper, name])}."
            raise Refusal(Problem(what, "Keep only one.", f"line {cursor.line}"))


def _record_or_columns(record: dict[str, Any], search: Search) -> Iterator[Row]:
    """A lone record, or the object of columns that pandas writes by default."""
    id_field = next((name for name in record if fold(name) in search.id_fields), None)
    if id_field is None or not all(isinstance(column, list | dict) for column in record.values()):
        yield Row("line 1", record)
        return
    columns = {
        name: column if isinstance(column, dict) else {str(at): cell for at, cell in enumerate(column)}
        for name, column in record.items()
    }
    labels = columns[id_field]
    if any(column.keys() != labels.keys() for column in columns.values()):
        raise Refusal(Problem("The columns differ in length.", search.advice))
    for number, label in enumerate(labels, 1):
        yield Row(f"record {number}", {name: column[label] for name, column in columns.items()})

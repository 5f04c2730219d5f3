"""From a file of any supported kind to its rows."""

import os
import re
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from itertools import islice
from pathlib import Path
from typing import IO, TYPE_CHECKING, TypeAlias, cast

from scoring.errors import Problem, Refusal
from scoring.limits import KB, MB, Limits
from scoring.reading.archives import ZIP_MAGIC, unpack
from scoring.reading.delimited import check_row_count, delimited_rows
from scoring.reading.findings import past_limit
from scoring.reading.json_outline import count_documents
from scoring.reading.json_rows import json_rows
from scoring.reading.lines import has_records, line_rows
from scoring.reading.row_search import Row, Search
from scoring.reading.streams import chunks, decoded, peek
from scoring.reading.tables import HEADER_DEPTH

if TYPE_CHECKING:
    from pandas import DataFrame

#: A path, a seekable binary file (read from its start and left open), or a DataFrame.
Source: TypeAlias = "str | os.PathLike[str] | IO[bytes] | DataFrame"

# Comments may come first. A title above a table's header may open with a bracket too: "[draft]".
_JSON_START = re.compile(r"[\s\ufeff]*+((#|//|```).*+\s*+)*+(\{(?! *+\w[\w ]*+\})|\[(?! *+(?!null)\w))")
#: Neither a binary format nor UTF-16.
_NARROW_TEXT = re.compile(rb"(?!PK|PAR1|\x1f)[^\0]*")
_PREVIEW_MEGABYTES = 128
_OTHER_FORMATS = {
    "an old or password-protected Excel workbook": rb"\xd0\xcf\x11\xe0",
    "an unsupported archive": rb"7z\xbc\xaf|Rar!|BZh\d1AY|\xfd7zXZ|\x28\xb5\x2f\xfd|.{257}ustar[ \0]",
    "a PDF document": rb"%PDF-",
    "an image": rb"\x89PNG|\xff\xd8\xff|GIF8[79]a",
    "a Python pickle": rb"\x80[\x02-\x05]",
    "a web page": rb"(?i)\s*<(!doctype|html)",
    "a Git LFS pointer, not the data itself": rb"version https://git-lfs",
}


@contextmanager
def open_rows(source: Source, search: Search) -> Iterator[Iterator[Row]]:
    """The rows of a file. On leaving, any problems noted in `search.findings` are raised as one refusal."""
    with search.findings.refusing(), ExitStack() as stack:
        try:
            yield _within_limit(_rows(source, search, stack), search)
        except RecursionError:
            # An unclosed quote can hide nesting from the check that comes before parsing.
            raise past_limit(search.limits, "nesting") from None


def _within_limit(rows: Iterator[Row], search: Search) -> Iterator[Row]:
    count = 0
    for count, row in enumerate(rows, 1):
        if count > search.limits.rows:
            raise past_limit(search.limits, "rows")
        yield row
    if not (count or search.may_be_empty):
        raise Refusal(Problem("The file has no rows.", search.advice))


def _preview(member: IO[bytes], limits: Limits) -> None:
    """Refuse packed text whose start is past a limit already, as unpacking all of it takes seconds."""
    head = peek(member, 64 * KB)
    if not _NARROW_TEXT.fullmatch(head):
        return
    start = islice(chunks(member), min(_PREVIEW_MEGABYTES, limits.unpacked_bytes // MB))
    if _JSON_START.match(head.decode(errors="replace")):
        count_documents(start, limits)
    else:
        check_row_count(start, HEADER_DEPTH, limits)


def _open(path: str | os.PathLike[str]) -> IO[bytes]:
    try:
        stream = Path(path).open("rb")  # noqa: SIM115
    except OSError as error:
        raise Refusal(Problem(f"The file cannot be opened: {error.strerror}.", "Check its path.")) from None
    if not stream.seekable():
        stream.close()
        raise Refusal(Problem("A pipe cannot be read.", "Save the data to a file first."))
    return stream


def _rows(source: Source, search: Search, stack: ExitStack) -> Iterator[Row]:
    # Whoever has a DataFrame has imported pandas, and nobody else should have to.
    if "pandas" in sys.modules and isinstance(source, sys.modules["pandas"].DataFrame):
        from scoring.reading.frames import frame_rows

        return frame_rows(source, search)
    if isinstance(source, str | os.PathLike):
        source = stack.enter_context(_open(source))
    stream = cast("IO[bytes]", source)
    stream.seek(0, os.SEEK_END)
    if stream.tell() > search.limits.upload_bytes:
        raise past_limit(search.limits, "upload_bytes")
    stream = unpack(stream, search, stack, partial(_preview, limits=search.limits))
    head = peek(stream, KB)
    if search.may_be_empty and not head:
        return iter(())
    if not head:
        raise Refusal(Problem("The file is empty.", search.advice))
    # These two import large libraries, which most processes never need.
    if head.startswith(ZIP_MAGIC):
        from scoring.reading.workbooks import workbook_rows

        return workbook_rows(stream, search)
    if head.startswith(b"PAR1"):
        from scoring.reading.parquet import parquet_rows

        return parquet_rows(stream, search)
    for kind, magic in _OTHER_FORMATS.items():
        if re.match(magic, head, re.DOTALL):
            raise Refusal(Problem(f"The file is {kind}.", "Use JSON, JSONL, CSV, TSV, xlsx or parquet."))
    text = stack.enter_context(decoded(stream, search.findings))
    if search.reads_lines and not has_records(text, search):
        return line_rows(text, search)
    text.seek(0)
    is_json = _JSON_START.match(text.read(64 * KB))
    return json_rows(text, search) if is_json else delimited_rows(text, search)

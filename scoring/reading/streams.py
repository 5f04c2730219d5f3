"""Read a seekable binary stream: its head, all of it in chunks, or as text."""

import codecs
import io
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import dropwhile, islice
from typing import IO, TextIO

from scoring.limits import KB, MB
from scoring.reading.findings import Findings

_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")


def chunks(stream: IO[bytes]) -> Iterator[bytes]:
    """The whole of a stream, from its start."""
    stream.seek(0)
    return iter(partial(stream.read, MB), b"")


def peek(stream: IO[bytes], size: int) -> bytes:
    stream.seek(0)
    head = stream.read(size)
    stream.seek(0)
    return head


@contextmanager
def decoded(stream: IO[bytes], findings: Findings) -> Iterator[io.TextIOWrapper]:
    """The stream as text, with every kind of line end as a newline. The stream is left open."""
    import chardet

    found = chardet.detect(_sample(stream), include_encodings=_ENCODINGS, compat_names=False)
    # chardet names no encoding for text with many control characters.
    encoding = found["encoding"] or "utf-8"
    if encoding == "cp1252":
        findings.warn("The file is not UTF-8, and was read as Windows-1252.")
    try:
        deque(codecs.iterdecode(chunks(stream), encoding), maxlen=0)
    except UnicodeError:
        findings.warn(f"Bytes that are not valid {encoding.upper()} were read as \ufffd.")
    stream.seek(0)
    text = io.TextIOWrapper(stream, encoding, errors="replace")
    try:
        yield text
    finally:
        text.detach()


def utf8_chunks(text: TextIO) -> Iterator[bytes]:
    """The whole of a text, from its start, for scanning."""
    text.seek(0)
    return (chunk.encode() for chunk in iter(partial(text.read, MB), ""))


def _sample(stream: IO[bytes]) -> bytes:
    """A few kilobytes from where ASCII ends, which may be late in a large file."""
    stream.seek(0)
    blocks = dropwhile(bytes.isascii, iter(partial(stream.read, 4 * KB), b""))
    return b"".join(islice(blocks, 2)) or peek(stream, 4 * KB)

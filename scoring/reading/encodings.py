"""Tell a text file's encoding from its bytes."""

import codecs
import io
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import IO, TextIO

from scoring.limits import MB
from scoring.reading.findings import Findings
from scoring.reading.rows import chunks, peek

# UTF-32 comes first, as its mark starts with that of UTF-16.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_REPLACEMENT = "\ufffd"


@contextmanager
def decoded(stream: IO[bytes], findings: Findings) -> Iterator[TextIO]:
    """The stream as text, with every kind of line end as a newline. The stream is left open."""
    encoding = _wide_encoding(peek(stream, 256)) or _narrow_encoding(stream, findings)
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


def _wide_encoding(head: bytes) -> str | None:
    for mark, encoding in _MARKS.items():
        if head.startswith(mark):
            return encoding
    for encoding, high_bytes in (("utf-16-le", head[1::2]), ("utf-16-be", head[::2])):
        if high_bytes.count(0) > len(high_bytes) / 2:
            return encoding
    return None


def _narrow_encoding(stream: IO[bytes], findings: Findings) -> str:
    """UTF-8, unless most text beyond ASCII is invalid in it: one stray byte must not garble the rest."""
    decoder = codecs.getincrementaldecoder("utf-8")("replace")
    invalid = beyond_ascii = 0
    for chunk in chunks(stream):
        text = decoder.decode(chunk)
        if not text.isascii():
            invalid += text.count(_REPLACEMENT) - chunk.count(_REPLACEMENT.encode())
            beyond_ascii += len(text) - len(text.encode("ascii", "ignore"))
    if unfinished := len(decoder.decode(b"", final=True)):
        invalid, beyond_ascii = invalid + unfinished, beyond_ascii + unfinished
    if invalid and 2 * invalid >= beyond_ascii and peek(stream, 3) != codecs.BOM_UTF8:
        findings.warn("The file is not UTF-8, and was read as Windows-1252.")
        return "cp1252"
    if invalid:
        findings.warn(f"Characters that are not valid UTF-8 were read as {_REPLACEMENT}: {invalid:,}.")
    return "utf-8-sig"

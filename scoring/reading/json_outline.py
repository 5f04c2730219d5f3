"""Check JSON against the limits on nesting and on rows, many times faster than it can be parsed."""

from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

from scoring.limits import Limits
from scoring.reading.findings import past_limit

_NOT_PUNCTUATION = bytes(set(range(256)) - set(b'"[]{},'))
_ONE_KIND_OF_BRACKET = bytes.maketrans(b"{}", b"[]")
_QUOTE, _OPEN, _CLOSE, _COMMA = b'"[],'
#: Rows lie in the outermost list or object, or under a wrapper key in it.
_ROW_DEPTHS = (1, 2)
#: A shorter run of commas may be one record's fields. So few rows are counted as they are parsed.
_MOST_FIELDS = 1000
#: A value takes at least 24 bytes once parsed, and has at most three marks: `[],`.
_BYTES_PER_MARK = 8


def count_documents(chunks: Iterable[bytes], limits: Limits) -> int:
    """The number of outermost lists and objects: more than one means JSON Lines."""
    documents = depth = within_row = 0
    commas = dict.fromkeys(_ROW_DEPTHS, 0)
    for marks in _punctuation(chunks):
        opens = marks == _OPEN
        depths = depth + np.cumsum(opens.view(np.int8) - (marks == _CLOSE).view(np.int8), dtype=np.int32)
        depth = int(depths[-1])
        if depths.max() > limits.nesting:
            raise past_limit(limits, "nesting")
        within_row = within_row + len(marks) if depths.min() > max(_ROW_DEPTHS) else 0
        if within_row * _BYTES_PER_MARK > limits.row_bytes:
            raise past_limit(limits, "row_bytes")
        documents += int(np.count_nonzero(opens & (depths == 1)))
        if documents > limits.rows:
            raise past_limit(limits, "rows")
        for level in _ROW_DEPTHS:
            runs = _comma_runs(marks[(depths == level) & (marks != _CLOSE)])
            runs[0] += commas[level]
            commas[level] = int(runs[-1])
            if runs.max() >= max(limits.rows, _MOST_FIELDS):
                raise past_limit(limits, "rows")
    return documents


def _comma_runs(marks: NDArray[np.uint8]) -> NDArray[np.intp]:
    """The number of commas before the first opening bracket, and after each."""
    return np.diff(np.flatnonzero(marks == _OPEN), prepend=-1, append=len(marks)) - 1


def _punctuation(chunks: Iterable[bytes]) -> Iterator[NDArray[np.uint8]]:
    """The brackets and commas that stand outside strings."""
    in_string = False
    escape = b""
    for chunk in chunks:
        plain = escape + chunk
        if b"\\" in plain:
            plain = plain.replace(b"\\\\", b"").replace(b'\\"', b"")
        escape = b"\\" if plain.endswith(b"\\") else b""
        kept = plain.translate(_ONE_KIND_OF_BRACKET, _NOT_PUNCTUATION).replace(b'""', b"")
        marks = np.frombuffer(b'"' * in_string + kept, dtype=np.uint8)
        quotes = marks == _QUOTE
        inside = np.logical_xor.accumulate(quotes)
        in_string = bool(inside[-1:].any())
        if (outside := marks[~(inside | quotes)]).size:
            yield outside

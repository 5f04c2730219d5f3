"""Walk through JSON one value at a time, so that only one row is ever in memory."""

import json
import re
from collections.abc import Iterator
from typing import Any, TextIO

from scoring.errors import Problem, Refusal
from scoring.limits import MB, Limits
from scoring.reading.findings import past_limit
from scoring.reading.values import JSON_DECODER

# Files joined with `cat` have byte-order marks within, and DOS ends a file with Ctrl-Z.
_NOT_SPACE = re.compile(r"[^\s\ufeff\x1a]")
#: Comments, and the fence around text copied from Markdown.
_COMMENT_STARTS = ("#", "/", "`")
#: Parsing that stops this close to the end of the buffer may have met a token that was cut in two.
_LONGEST_TOKEN = 16
#: The memory that a parsed value takes at least, however short its text.
_BYTES_PER_VALUE = 24
_MOST_SKIPPED_LINES = 100_000


class InvalidJson(Refusal):
    pass


class Cursor:
    def __init__(self, text: TextIO, limits: Limits) -> None:
        text.seek(0)
        self._text = text
        self._limits = limits
        self._buffer = ""
        self._at = 0
        self._line = 1
        self._lines_skipped = 0
        self._lines_counted_to = 0

    @property
    def line(self) -> int:
        self._line += self._buffer.count("\n", self._lines_counted_to, self._at)
        self._lines_counted_to = self._at
        return self._line

    def peek(self) -> str:
        """Move to the next character that is not a space or a comment, and return it, or "" at the end."""
        while True:
            found = _NOT_SPACE.search(self._buffer, self._at)
            self._at = found.start() if found else len(self._buffer)
            if found and found[0] in _COMMENT_STARTS:
                self.skip_line()
            elif found or not self._read_more():
                return found[0] if found else ""

    def value(self) -> Any:
        self.peek()
        while True:
            try:
                value, end = JSON_DECODER.raw_decode(self._buffer, self._at)
            except json.JSONDecodeError as error:
                cut = error.msg.startswith("Unterminated") or self._near_end(error.pos)
                if not (cut and self._read_more()):
                    raise self.invalid(error.msg.removesuffix(" at"), error.pos) from None
            else:
                if end - self._at > self._limits.row_bytes:
                    raise self._too_large()
                if not (self._near_end(end) and self._read_more()):
                    self._at = end
                    return value

    def elements(self, closing: str = "]") -> Iterator[None]:
        """Stop before each element of a list. The caller moves past it."""
        self._at += 1
        while self.peek() != closing:
            yield
            if self.peek() != closing:
                self._expect(",")
        self._at += 1

    def members(self) -> Iterator[str]:
        """Stop before each value of an object, and give its key. The caller moves past the value."""
        for _ in self.elements("}"):
            if self.peek() != '"':
                raise self.invalid("Expecting a name in double quotes")
            key = self.value()
            self._expect(":")
            self.peek()
            yield key

    def skip_line(self) -> None:
        while (end := self._buffer.find("\n", self._at)) < 0:
            self._at = len(self._buffer)
            if not self._read_more():
                return
        self._at = end + 1
        self._lines_skipped += 1
        if self._lines_skipped > _MOST_SKIPPED_LINES:
            raise Refusal(Problem("Too many lines are not JSON.", "Remove them.", f"line {self.line}"))

    def invalid(self, reason: str, at: int | None = None) -> InvalidJson:
        at = self._at if at is None else at
        line = self.line + self._buffer.count("\n", self._at, at)
        if at >= len(self._buffer):
            reason = "The file ends too early"
        fix = "Fix it there, or write the file with a JSON library."
        return InvalidJson(Problem(f"This is not valid JSON. {reason}.", fix, f"line {line}"))

    def _expect(self, mark: str) -> None:
        if self.peek() != mark:
            raise self.invalid(f"Expecting {mark!r}")
        self._at += 1

    def _near_end(self, at: int) -> bool:
        return len(self._buffer) - at < _LONGEST_TOKEN

    def _too_large(self) -> Refusal:
        return past_limit(self._limits, "row_bytes", where=f"line {self.line}")

    def _read_more(self) -> bool:
        """Drop what lies behind, and at least double what lies ahead."""
        ahead = len(self._buffer) - self._at
        room = self._limits.row_bytes + _LONGEST_TOKEN - ahead
        if room <= 0:
            raise self._too_large()
        if not (more := self._text.read(min(max(MB, ahead), room))):
            return False
        self._line = self.line
        self._buffer = self._buffer[self._at :] + more
        self._at = self._lines_counted_to = 0
        if ahead >= MB and sum(map(self._buffer.count, ",[{")) * _BYTES_PER_VALUE > self._limits.row_bytes:
            raise self._too_large()
        return True

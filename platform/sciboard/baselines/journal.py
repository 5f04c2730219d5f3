"""The raw replies of a run, from which it resumes: a line of settings, then a JSON line for each."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from sciboard.baselines.replies import Reply, read_completion
from sciboard.baselines.task import Question
from sciboard.errors import Declined

_FORMAT = 1


class Journal:
    def __init__(self, path: Path, settings: Mapping[str, Any]) -> None:
        self.path = path
        #: The latest for each item id.
        self.replies: dict[str, Reply] = {}
        self._digests: dict[str, str] = {}
        self._advice = f"Choose another --output, or delete {path} to start again."
        header = {"format": _FORMAT, **settings}
        content = path.read_bytes() if path.exists() else b""
        # A run that was killed may have left half a line.
        whole = content[: content.rfind(b"\n") + 1]
        earlier = self._load(whole.splitlines()) if whole else {}
        self.model_has_replied = any(reply.is_from_model for reply in self.replies.values())
        if not self.model_has_replied:
            # Nothing was paid for, so a mistyped setting need not stand in the way.
            self.replies, self._digests = {}, {}
            path.write_text(json.dumps(header) + "\n")
            return
        self._refuse_other_settings(earlier, header)
        with path.open("r+b") as file:
            file.truncate(len(whole))

    def has_reply(self, question: Question) -> bool:
        """A rejection is not final: it cost nothing, and some servers reject for lack of credit."""
        reply = self.replies.get(question.item.id)
        if reply is None or not reply.is_from_model:
            return False
        if self._digests[question.item.id] == question.digest:
            return True
        what = f"The item {question.item.id!r} was asked with other inputs, images or examples."
        raise Declined(f"{what} {self._advice}")

    def record(self, question: Question, reply: Reply) -> None:
        with self.path.open("a") as file:
            line = {"id": question.item.id, "request": question.digest, **reply.model_dump()}
            file.write(json.dumps(line) + "\n")
        self.replies[question.item.id] = reply
        self._digests[question.item.id] = question.digest
        self.model_has_replied |= reply.is_from_model

    def _load(self, lines: list[bytes]) -> dict[str, Any]:
        """Take in the replies, and return the settings."""
        try:
            header, *records = map(json.loads, filter(bytes.strip, lines))
            for record in records:
                reply = Reply.model_validate(record)
                # The recorded outcome may be an earlier release's, which took more endings for answers.
                self.replies[record["id"]] = reply if reply.raw is None else read_completion(reply.raw)
                self._digests[record["id"]] = record["request"]
            return dict(header)
        except (ValueError, KeyError, TypeError):
            raise Declined(f"{self.path} is damaged, or holds no replies. {self._advice}") from None

    def _refuse_other_settings(self, earlier: Mapping[str, Any], now: Mapping[str, Any]) -> None:
        changes = [
            f"{name} was {earlier.get(name)!r} and is now {value!r}"
            for name, value in now.items()
            if earlier.get(name) != value
        ]
        if changes:
            raise Declined(f"The run began with other settings: {'; '.join(changes)}. {self._advice}")


@contextmanager
def open_journal(output: Path, settings: Mapping[str, Any]) -> Iterator[Journal]:
    """The journal beside a prediction file, for one run at a time."""
    try:
        with FileLock(output.with_name(f".{output.name}.lock"), blocking=False):
            yield Journal(output.with_name(f"{output.name}.replies.jsonl"), settings)
    except Timeout:
        raise Declined(f"Another run is writing {output}. Wait for it, or choose another --output.") from None

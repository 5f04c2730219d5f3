"""The replies of a run, from which it resumes."""

import json
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any, Protocol

from filelock import FileLock, Timeout

from sciboard.chat.replies import Reply, read_completion
from sciboard.chat.requests import Request
from sciboard.errors import Declined

_FORMAT = 1


class Journal(Protocol):
    """As a text, it says where it is."""

    def replies_to(self, requests: Collection[Request]) -> dict[str, Reply]:
        """The model's, by key. A rejection is not final: it cost nothing, and may be for lack of credit."""

    def record(self, request: Request, reply: Reply) -> Reply:
        """Returns the reply that counts."""


#: Called with a run's settings.
OpenJournal = Callable[[Mapping[str, Any]], AbstractContextManager[Journal]]


class FileJournal:
    """A line of settings, then a JSON line for each raw reply."""

    def __init__(self, path: Path, settings: Mapping[str, Any]) -> None:
        self.path = path
        #: The latest for each key.
        self._replies: dict[str, Reply] = {}
        self._digests: dict[str, str] = {}
        self._advice = f"Choose another --output, or delete {path} to start again."
        header = {"format": _FORMAT, **settings}
        content = path.read_bytes() if path.exists() else b""
        # A run that was killed may have left half a line.
        whole = content[: content.rfind(b"\n") + 1]
        earlier = self._load(whole.splitlines()) if whole else {}
        if not any(reply.is_from_model for reply in self._replies.values()):
            # Nothing was paid for, so a mistyped setting need not stand in the way.
            path.write_text(json.dumps(header) + "\n")
            return
        self._refuse_other_settings(earlier, header)
        with path.open("r+b") as file:
            file.truncate(len(whole))

    def __str__(self) -> str:
        return str(self.path)

    def replies_to(self, requests: Collection[Request]) -> dict[str, Reply]:
        found = {}
        for request in requests:
            if (reply := self._replies.get(request.key)) and reply.is_from_model:
                if self._digests[request.key] != request.digest:
                    what = f"The item {request.item_id!r} was asked with other inputs, images or examples."
                    raise Declined(f"{what} {self._advice}")
                found[request.key] = reply
        return found

    def record(self, request: Request, reply: Reply) -> Reply:
        with self.path.open("a") as file:
            file.write(
                json.dumps({"id": request.key, "request": request.digest, **reply.model_dump()}) + "\n"
            )
        return reply

    def _load(self, lines: list[bytes]) -> dict[str, Any]:
        """Take in the replies, and return the settings."""
        try:
            header, *records = map(json.loads, filter(bytes.strip, lines))
            for record in records:
                reply = Reply.model_validate(record)
                # The recorded outcome may be an earlier release's, which took more endings for answers.
                self._replies[record["id"]] = reply if reply.raw is None else read_completion(reply.raw)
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
def journal_beside(output: Path, settings: Mapping[str, Any]) -> Iterator[Journal]:
    """The journal beside a command's output, for one run at a time."""
    try:
        with FileLock(output.with_name(f".{output.name}.lock"), blocking=False):
            yield FileJournal(output.with_name(f"{output.name}.replies.jsonl"), settings)
    except Timeout:
        raise Declined(f"Another run is writing {output}. Wait for it, or choose another --output.") from None

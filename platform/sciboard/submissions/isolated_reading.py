"""Reads a prediction file in a process of its own, under limits on memory and time. It needs no Django."""

import io
import json
import multiprocessing
import multiprocessing.forkserver
import os
import resource
import sys
import time
import traceback
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, BinaryIO

from sciboard.submissions.field_choice import FieldChoice
from scoring import FileTooLarge, Item, Limits, Predictions, Problem, Refusal, get_benchmark, read_predictions
from scoring.reading.completeness import no_valid_answer

#: A process that neither ends nor uses the processor is given up after this.
_LONGEST_SECONDS = 120
#: Of its time, so much on the processor is a file's due however busy the machine is.
_ASSURED_SHARE = 3 / 8

# Forked from a small process that has the readers loaded, so that a check starts in milliseconds.
_context = multiprocessing.get_context("forkserver")
_context.set_forkserver_preload(["sciboard.submissions.reader_imports", __name__])


class OutOfTime(Exception):
    pass


class OutOfMemory(Exception):
    pass


@dataclass(frozen=True, kw_only=True)
class Reading:
    """What a file is read against."""

    benchmark: str
    options: Mapping[str, str]
    ids: Sequence[str]
    allow_partial: bool
    needs_valid_answer: bool
    even_repeats_up_to: int | None
    limits: Limits
    fields: FieldChoice

    def read(
        self,
        content: BinaryIO,
        other_splits: Callable[[], Mapping[str, Sequence[str]]],
        items: Callable[[], Iterable[Item]],
    ) -> Predictions:
        benchmark = get_benchmark(self.benchmark, self.options)
        predictions = read_predictions(
            benchmark,
            content,
            self.ids,
            allow_partial=self.allow_partial,
            even_repeats_up_to=self.even_repeats_up_to,
            other_splits=other_splits,
            limits=self.limits,
            id_field=self.fields.id_field,
            prediction_field=self.fields.prediction_field,
            items=items(),
        )
        if self.needs_valid_answer and (problem := no_valid_answer(benchmark, predictions, items())):
            raise Refusal(problem)
        return predictions


def start_fork_server() -> None:
    """Ahead of the first check, which would wait for it."""
    multiprocessing.forkserver.ensure_running()


def read_isolated(
    reading: Reading,
    content: BinaryIO,
    other_splits: Callable[[], Mapping[str, Sequence[str]]],
    items: Callable[[], Iterable[Item]],
    *,
    seconds: int,
    seconds_used: float,
    memory_bytes: int,
) -> Predictions:
    """Raises `Refusal`, `OutOfTime` or `OutOfMemory`."""
    path = getattr(content, "name", None)
    source = Path(path) if isinstance(path, str) else content.read()
    ours, theirs = _context.Pipe()
    process = _context.Process(target=_read_here, args=(theirs, reading, source, seconds, memory_bytes))
    with ours:
        with theirs:
            process.start()
        deadline = time.monotonic() + seconds - seconds_used
        try:
            while (reply := _reply(ours, process.pid, deadline, seconds)) in ("other splits", "items"):
                ours.send(list(items()) if reply == "items" else dict(other_splits()))
        except (EOFError, ConnectionError):
            # The system has ended it, or a library that found no memory has.
            raise (OutOfTime if time.monotonic() >= deadline else OutOfMemory) from None
        finally:
            process.kill()
            process.join()
    return _predictions_of(reply)


def _reply(pipe: Connection, pid: int | None, deadline: float, seconds: int) -> Any:
    if not pipe.poll(max(0, deadline - time.monotonic())):
        if sys.platform == "linux" and pid:
            assured = max(1, round(seconds * _ASSURED_SHARE))
            with suppress(ProcessLookupError):
                resource.prlimit(pid, resource.RLIMIT_CPU, (assured, assured))
        if not pipe.poll(_LONGEST_SECONDS):
            raise OutOfTime
    # As JSON, so that nothing from a process that has handled an upload is unpickled.
    return json.loads(pipe.recv_bytes())


def _predictions_of(reply: dict[str, Any]) -> Predictions:
    if "problems" in reply:
        refusal = FileTooLarge if reply["is_too_large"] else Refusal
        raise refusal(*(Problem(**problem) for problem in reply["problems"]))
    if "error" in reply:
        raise RuntimeError(f"The reader failed:\n{reply['error']}")
    answers = {item_id: tuple(repeats) for item_id, repeats in reply["answers"].items()}
    reply |= {"answers": answers, "warnings": tuple(reply["warnings"])}
    return Predictions(**reply)


def _read_here(pipe: Connection, reading: Reading, source: Path | bytes, seconds: int, memory: int) -> None:
    def other_splits() -> Any:
        pipe.send_bytes(b'"other splits"')
        return pipe.recv()

    def items() -> Iterator[Item]:
        # Asked for only when needed, as most files are read without them.
        pipe.send_bytes(b'"items"')
        yield from pipe.recv()

    # Pages come first.
    os.nice(5)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_CPU, (seconds + 1, seconds + 1))
    if sys.platform == "linux":
        resource.setrlimit(resource.RLIMIT_DATA, (memory, memory))
    try:
        content = source.open("rb") if isinstance(source, Path) else io.BytesIO(source)
        pipe.send_bytes(json.dumps(vars(reading.read(content, other_splits, items))).encode())
    except Exception as error:
        if isinstance(error, MemoryError) or isinstance(error.__cause__, MemoryError):
            os._exit(1)
        pipe.send_bytes(json.dumps(_described(error)).encode())


def _described(error: Exception) -> dict[str, object]:
    if isinstance(error, Refusal):
        return {
            "problems": list(map(asdict, error.problems)),
            "is_too_large": isinstance(error, FileTooLarge),
        }
    return {"error": "".join(traceback.format_exception(error))}

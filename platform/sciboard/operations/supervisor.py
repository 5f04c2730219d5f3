"""Runs a few programs, restarts one that dies, and stops them all on Ctrl-C or SIGTERM."""

import ctypes
import logging
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

logger = logging.getLogger(__name__)

_GRACE_SECONDS = 8
_STEADY_SECONDS = 10
_LONGEST_PAUSE_SECONDS = 10.0
_PR_SET_PDEATHSIG = 1


@dataclass(frozen=True)
class Program:
    name: str
    command: Sequence[str]
    environment: Mapping[str, str] = field(default_factory=dict)
    inherited_files: Sequence[int] = ()


class _Child:
    """A program in a process group of its own, so that its children end with it."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self._pause = 0.0
        self._restart_at: float | None = None
        self._start()

    def keep_alive(self) -> None:
        now = time.monotonic()
        if self._restart_at is not None:
            if now >= self._restart_at:
                self._restart_at = None
                self._start()
        elif (status := self._process.poll()) is not None:
            self._kill_group()
            was_steady = now - self._started_at > _STEADY_SECONDS
            self._pause = 0 if was_steady else min(2 * self._pause + 0.5, _LONGEST_PAUSE_SECONDS)
            self._restart_at = now + self._pause
            logger.warning("The %s ended with status %d. Restarting it.", self.program.name, status)

    def ask_to_stop(self) -> None:
        self._process.terminate()

    def end(self, deadline: float) -> None:
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(max(0, deadline - time.monotonic()))
        if self._restart_at is None:
            self._kill_group()
        self._process.wait()

    def _kill_group(self) -> None:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._process.pid, signal.SIGKILL)

    def _start(self) -> None:
        self._started_at = time.monotonic()
        self._process = subprocess.Popen(
            self.program.command,
            env={**os.environ, **self.program.environment},
            stdin=subprocess.DEVNULL,
            # Logs go to standard error. Here Celery would write what a second Ctrl-C does, which is not so.
            stdout=subprocess.DEVNULL,
            pass_fds=self.program.inherited_files,
            process_group=0,
            preexec_fn=_end_with_parent,
        )


def _end_with_parent() -> None:
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGTERM.value)


def supervise(programs: Sequence[Program], then: Callable[[], Sequence[Program]] = list) -> None:
    """`then` is called while the programs start, and gives those that had to wait for it."""
    stopping = threading.Event()
    _on_stop(stopping.set)
    children = [_Child(program) for program in programs]
    try:
        # It may take a while, and is not waited for.
        _on_stop(sys.exit)
        try:
            later = [] if stopping.is_set() else then()
        finally:
            _on_stop(stopping.set)
        children += map(_Child, later)
        while not stopping.is_set():
            for child in children:
                child.keep_alive()
            time.sleep(0.2)
    finally:
        for child in children:
            child.ask_to_stop()
        deadline = time.monotonic() + _GRACE_SECONDS
        for child in children:
            child.end(deadline)


def _on_stop(action: Callable[[], None]) -> None:
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        # Under nohup, a hang-up stays ignored.
        if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, lambda *_: action())

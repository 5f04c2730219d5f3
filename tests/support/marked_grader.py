"""A benchmark plugin that a file can make wait, crash or hang. The right answer is always A."""

import ctypes
import os
import resource
import sys
import time
from pathlib import Path

import numpy as np

from scoring import Benchmark, ItemScores

ITEMS = 100
NAME = "marked"
#: Holds a web process inside the transaction that accepts an upload.
WEB = "web"
_FOLDER = "MARKED_GRADER_FOLDER"


def gold_file():
    return ("id,question,answer\n" + "".join(f"q{n},Sample question {n}?,A\n" for n in range(ITEMS))).encode()


def marked_file(right, mark):
    """The first `right` answers are right, and the last one is the mark."""
    answers = ["A" if n < right else "B" for n in range(ITEMS - 1)] + [mark]
    return ("id,prediction\n" + "".join(f"q{n},{answer}\n" for n, answer in enumerate(answers))).encode()


def install(site):
    """Register it for this site alone, through the entry point."""
    metadata = site.folder / "plugin" / f"{NAME}-1.dist-info"
    metadata.mkdir(parents=True)
    (metadata / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {NAME}\nVersion: 1\n")
    (metadata / "entry_points.txt").write_text(f"[sciboard.benchmarks]\n{NAME} = {__name__}:Marked\n")
    site.environment["PYTHONPATH"] += f"{os.pathsep}{metadata.parent}"
    site.environment[_FOLDER] = str(metadata.parent)
    return metadata.parent


class Hold:
    """While its file exists, a process that meets the mark gives its pid and waits."""

    def __init__(self, folder, mark):
        self._gate, self._pid = Path(folder, f"{mark}.hold"), Path(folder, f"{mark}.pid")

    def __enter__(self):
        self._pid.write_text("")
        self._gate.touch()
        return self

    def __exit__(self, *_):
        self.release()

    def release(self):
        self._gate.unlink(missing_ok=True)

    def pid(self):
        return int(self._pid.read_text() or 0)

    def wait(self):
        if self._gate.exists():
            self._pid.write_text(str(os.getpid()))
        while self._gate.exists():
            time.sleep(0.05)


def _segfault():
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    ctypes.string_at(0)


HARMS = {
    "segfault": _segfault,
    "exit": lambda: os._exit(1),
    "sys-exit": sys.exit,
    "hang": lambda: time.sleep(600),
}


class Marked(Benchmark):
    name = NAME
    title = "Sample benchmark with marks"

    def grade(self, gold, predictions, context):
        answers = [predictions.answers.get(item.id, [""])[0] for item in gold.items]
        mark = answers[-1]
        HARMS.get(mark, Hold(os.environ[_FOLDER], mark).wait)()
        return ItemScores({"correct": np.array([float(answer == "A") for answer in answers])})

    def settings(self):
        # An upload asks for the signature after it has stored its files and its row, and before it commits.
        if "gunicorn" in sys.argv[0]:
            Hold(os.environ[_FOLDER], WEB).wait()
        return {}

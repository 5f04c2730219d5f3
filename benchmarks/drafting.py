"""`sciboard draft` on many figures: its memory, and what a kill costs.

    python -m benchmarks.drafting [FIGURES]

Random pictures are drafted through a mock on loopback, once as tiny files and once as large ones. The
second run is killed halfway and started again. Every tenth figure needs a second attempt. Memory is from
Linux's /proc.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import numpy as np
from PIL import Image

from scoring.limits import MB
from tests.support.chat_server import ChatServer, Play, Request
from tests.support.drafting import drafts

TINY, LARGE = (48, 36), (640, 480)
#: A figure's file, and whether it is asked about again.
Asked = tuple[str, bool]


class Mock(ChatServer):
    """Counts the requests, and stores none."""

    def __init__(self) -> None:
        super().__init__()
        self.seen: list[Asked] = []

    def play(self, request: Request) -> Play:
        number, is_again = (
            int(re.findall(r"Sample figure (\d+)", request.text)[0]),
            "attempt 2" in request.text,
        )
        self.seen.append((f"{number}.jpg", is_again))
        return (drafts() if is_again or number % 10 else drafts(binary_visual=None))(request)


def make_figures(folder: Path, count: int, size: tuple[int, int]) -> float:
    """Returns the images' megabytes."""
    (folder / "images").mkdir(parents=True)
    random = np.random.default_rng(0)
    for number in range(count):
        blocks = Image.fromarray(random.integers(0, 256, (size[1] // 3, size[0] // 3, 3), np.uint8))
        blocks.resize(size, Image.Resampling.NEAREST).save(folder / "images" / f"{number}.jpg", quality=85)
    rows = "".join(f"{number}.jpg,Sample figure {number}\n" for number in range(count))
    (folder / "figures.csv").write_text(f"image_file,caption\n{rows}")
    return sum(path.stat().st_size for path in (folder / "images").iterdir()) / MB


def draft(folder: Path, mock: Mock, kill_after: float = float("inf")) -> tuple[float, float]:
    """Returns the command's peak megabytes and its processor seconds."""
    line = "draft scivqa --figures figures.csv --images images --model mock --output o.json"
    with (folder / "log").open("w") as log:
        process = subprocess.Popen(
            [sys.executable, "-m", "sciboard", *line.split(), "--api-url", mock.url],
            cwd=folder,
            env=os.environ | {"no_proxy": "*", "OPENAI_API_KEY": ""},
            stdout=log,
            stderr=log,
        )
    peak, before = 0.0, os.times()
    while process.poll() is None:
        if found := re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text()):
            peak = int(found[1]) / 1024
        if len(mock.seen) >= kill_after:
            process.kill()
        time.sleep(0.02)
    assert process.returncode == 0 or len(mock.seen) >= kill_after, (folder / "log").read_text()
    after = os.times()
    return peak, after.children_user + after.children_system - before.children_user - before.children_system


def finished(folder: Path) -> set[Asked]:
    """The first attempts that have a whole line in the journal."""
    lines = (folder / "o.json.replies.jsonl").read_text().split("\n")[1:-1]
    return {(json.loads(line)["id"].partition(":")[0], False) for line in lines}


def main(count: int) -> None:
    mock = Mock()
    with tempfile.TemporaryDirectory() as scratch:
        tiny, large = Path(scratch, "tiny"), Path(scratch, "large")
        size = make_figures(tiny, count, TINY)
        low, seconds = draft(tiny, mock)
        needed = len(mock.seen)
        print(f"{size:.0f} MB of images: peak {low:.0f} MB, {seconds:.0f} s, {needed:,} requests", flush=True)

        mock.seen.clear()
        size = make_figures(large, count, LARGE)
        killed_peak, killed_seconds = draft(large, mock, kill_after=count // 2)
        done = finished(large)
        peak, seconds = draft(large, mock)
        high, twice = max(killed_peak, peak), {one for one, times in Counter(mock.seen).items() if times > 1}
        items = len(json.loads((large / "o.json").read_text()))
    mock.close()
    seconds += killed_seconds
    print(f"{size:.0f} MB of images: peak {high:.0f} MB ({high / low:.2f} times), {seconds:.0f} s")
    print(f"Killed after {len(done):,} replies. {len(mock.seen):,} requests in all, {items:,} items")
    print(f"Sent twice: {len(twice & done)} that were finished, {len(twice - done)} that were under way")
    assert not twice & done and items == 7 * count


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 3000)

"""How soon an upload to SciVQA shows its early metrics, beside the wait for its whole score.

    python -m benchmarks.early_metrics --data FOLDER

The method is in docs/performance.md.
"""

import argparse
import json
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tests.support.site import Site, eventually

DATA = Path(__file__).resolve().parents[2] / "shared" / "data" / "scivqa"
TARGET_SECONDS = 2


def wordy_file(data: Path, gold: Path) -> bytes:
    """A real model's answers to the validation split, given to the items of `gold` in turn."""
    lines = (data / "verdicts_gpt4o_mini.jsonl").read_text().splitlines()
    texts = [json.loads(line)["prediction"] for line in lines]
    ids = (item["instance_id"] for item in json.loads(gold.read_text()))
    return json.dumps({item_id: texts[n % len(texts)] for n, item_id in enumerate(ids)}).encode()


class Run:
    """Its times count from the first byte of the upload."""

    def __init__(self, site: Site, token: str, name: str, content: bytes) -> None:
        self.site, self.token, self.name, self.started = site, token, name, time.perf_counter()
        self.id = site.upload("task", token, content).json()["id"]
        shown = eventually(lambda: (found := site.submission(token, self.id))["early_metrics"] and found)
        self.early_seconds = time.perf_counter() - self.started
        self.early_metrics, self.estimate = shown["early_metrics"], shown["seconds_left"]

    def report(self) -> None:
        while (shown := self.site.submission(self.token, self.id))["status"] in {"queued", "running"}:
            time.sleep(0.5)
        seconds = time.perf_counter() - self.started
        assert self.early_metrics.items() <= shown["metrics"].items(), shown
        verdict = "met" if self.early_seconds <= TARGET_SECONDS else "MISSED"
        print(
            f"{self.name}: early metrics after {self.early_seconds:.2f} s "
            f"(target {TARGET_SECONDS} s: {verdict}), "
            f"scored after {seconds:.1f} s, {seconds / self.early_seconds:.0f} times as long. "
            f"The rest took {seconds - self.early_seconds:.0f} s, and seconds_left was {self.estimate}",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--data", type=Path, default=DATA)
    data = parser.parse_args().data
    gold = next(data.glob("test_*.json"))
    baseline, human = ((data / f"{name}_predictions.csv").read_bytes() for name in ("baseline", "human"))
    with tempfile.TemporaryDirectory() as folder:
        site = Site(Path(folder))
        site.create("task", "scivqa", gold)
        first, second = site.add_team("task", "First"), site.add_team("task", "Second")
        try:
            site.start()
            # The site responds a few seconds before its workers are up.
            eventually(lambda: len(site.processes("--queues=quick")) > 2)
            Run(site, first, "Baseline, while the model loads", baseline).report()
            wordy = Run(site, first, "A wordy run", wordy_file(data, gold))
            behind = Run(site, second, "Human, while the model is busy", human)
            with ThreadPoolExecutor() as pool:
                list(pool.map(Run.report, (wordy, behind)))
        finally:
            site.stop()


if __name__ == "__main__":
    main()

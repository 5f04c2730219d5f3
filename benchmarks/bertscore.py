"""Time SciVQA grading against bert-score plus rouge-score. docs/performance.md explains the method."""

import random
import resource
import shutil
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from dataclasses import replace
from multiprocessing import get_context
from pathlib import Path

import click
from tokenizers import Tokenizer

from scoring import Gold, GradingContext, Item, Limits, Predictions, read_gold, read_predictions
from scoring.benchmark import no_progress
from scoring.benchmarks.scivqa import SciVQA
from scoring.limits import MB
from scoring.metrics.bertscore import load_model
from scoring.metrics.bertscore.files import fetch_model
from scoring.metrics.bertscore.spec import DEFAULT_MODEL, MAX_TOKENS

DATA = Path(__file__).resolve().parents[2] / "shared" / "data" / "scivqa"
WIDTH = DEFAULT_MODEL.width
FLOP_PER_TOKEN = DEFAULT_MODEL.layer * 2 * 12 * WIDTH**2
CHANGED_ANSWERS = 100
CHANGED_GOLD = 111
SCIVQA = SciVQA()


def timed(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def time_ours(gold: Gold, predictions: Predictions, cache: Path) -> float:
    return timed(lambda: SCIVQA.grade(gold, predictions, GradingContext(cache_dir=cache)))


def time_theirs(gold: Gold, predictions: Predictions) -> float:
    """Every item goes to both libraries, as in the task's own script."""
    from rouge_score.rouge_scorer import RougeScorer

    from scoring.metrics.bertscore import reference

    rouge = RougeScorer(["rouge1", "rougeL"], use_stemmer=True)
    pairs = [(predictions.answers[item.id][0].strip(), item.answers[0].strip()) for item in gold.items]
    # The first call loads the model.
    reference.score([("Yes", "No")], no_progress)
    bert = timed(lambda: reference.score(list(filter(all, pairs)), no_progress))
    return bert + timed(lambda: [rouge.score(answer, prediction) for prediction, answer in pairs])


def matrix_rate() -> float:
    """The best FLOP/s of NumPy and torch on a product of the model's size."""
    import torch

    left, right = torch.rand(2048, WIDTH), torch.rand(WIDTH, 4 * WIDTH)
    products = [lambda: left @ right, lambda: left.numpy() @ right.numpy()]
    return 2 * left.numel() * right.shape[1] / min(timed(product) for product in products for _ in range(5))


def packed_rate(cores: int | None = None) -> float:
    """The best FLOP/s of the encoder's own routine, with a product on each core and nothing else."""
    import torch

    from scoring.metrics.bertscore.encoder import linear_map

    product = linear_map(torch.rand(4 * WIDTH, WIDTH), torch.rand(4 * WIDTH))
    cores = cores or torch.get_num_threads()
    blocks = [torch.rand(384, WIDTH)] * 10 * cores
    with ThreadPoolExecutor(cores, initializer=torch.set_num_threads, initargs=(1,)) as pool:
        seconds = min(timed(lambda: list(pool.map(lambda one: len(product(one)), blocks))) for _ in range(5))
    return 2 * len(blocks) * 384 * 4 * WIDTH**2 / seconds


def unseen_answers(gold: Gold, predictions: Predictions) -> list[str]:
    known = {answer.strip() for item in gold.items for answer in item.answers}
    return sorted({answers[0].strip() for answers in predictions.answers.values()} - known - {""})


def count_tokens(texts: list[str]) -> int:
    tokenizer = Tokenizer.from_file(str(fetch_model(no_progress).tokenizer))
    return sum(min(len(tokenizer.encode(" " + text)), MAX_TOKENS) for text in texts)


def new_texts(gold: Gold, models: list[str], count: int) -> dict[str, tuple[str]]:
    """For `count` items, a text that no cache has seen: one of `models` after a number."""
    chance = random.Random(count)
    chosen = chance.sample(gold.ids, count)
    return {item_id: (f"{number} {chance.choice(models)}",) for number, item_id in enumerate(chosen)}


def peak_memory(answer_bytes: int, cache: Path) -> float:
    """The peak MB of a process that loads the model and grades this much text, in answers of 512 tokens."""
    sentence = "the blue line rises and then falls " * 73
    answers = {str(number): (f"{number} {sentence}",) for number in range(answer_bytes // len(sentence))}
    gold = Gold(tuple(Item(item_id, ("the blue line",), {}) for item_id in answers))
    load_model()
    time_ours(gold, Predictions(answers), cache)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak / MB if sys.platform == "darwin" else peak / 1024


def report(case: str, ours: float, theirs: float, target: int | None = None) -> None:
    verdict = f"  target {target}x: {'met' if theirs / ours >= target else 'MISSED'}" if target else ""
    click.echo(f"{case:<40}{ours:7.2f} s against {theirs:6.1f} s {theirs / ours:8.1f}x{verdict}")


def compare(gold: Gold, files: dict[str, Predictions], share: float, folder: Path) -> None:
    load_model()
    time_ours(gold, Predictions({}), folder / "gold")
    seconds = timed(lambda: SCIVQA.prepare(gold, GradingContext(cache_dir=folder / "gold")))
    click.echo(f"Embedding the gold, once: {seconds:.1f} s")

    ours, theirs, rates = {}, {}, []
    for name, predictions in files.items():
        shutil.copytree(folder / "gold", folder / name)
        ours[name] = time_ours(gold, predictions, folder / name)
        rates.append(matrix_rate())
        theirs[name] = time_theirs(gold, predictions)
        report(f"First sight, {name}", ours[name], theirs[name])
    report("First sight, both", sum(ours.values()), sum(theirs.values()), 7)
    tokens = sum(count_tokens(unseen_answers(gold, predictions)) for predictions in files.values())
    rate, best = tokens * FLOP_PER_TOKEN / sum(ours.values()), max(rates)
    click.echo(
        f"{tokens:,} tokens at {rate / 1e9:.0f} GFLOP/s: {rate / best:.0%} of {best / 1e9:.0f} GFLOP/s"
    )

    usual = unseen_answers(gold, files["baseline"])
    changed = new_texts(gold, usual, round(CHANGED_ANSWERS * share))
    seconds = time_ours(gold, Predictions({**files["baseline"].answers, **changed}), folder / "baseline")
    report(f"Resubmission, {len(changed)} answers changed", seconds, theirs["baseline"], 25)

    changed = new_texts(gold, usual, round(CHANGED_GOLD * share))
    corrected = Gold(tuple(replace(item, answers=changed.get(item.id, item.answers)) for item in gold.items))
    for name, predictions in files.items():
        SCIVQA.prepare(corrected, GradingContext(cache_dir=folder / name))
        seconds = time_ours(corrected, predictions, folder / name)
        report(f"Rescoring {name}, {len(changed)} gold changed", seconds, theirs[name], 50)


@click.command(help=__doc__)
@click.option("--data", type=click.Path(exists=True, path_type=Path), default=DATA, help="The SciVQA files.")
@click.option(
    "--limit", type=click.IntRange(min=20), help="A trial on this many items, all else in proportion."
)
@click.option("--only", type=click.Choice(["speed", "memory"]), help="Measure one of the two.")
def main(data: Path, limit: int | None, only: str | None) -> None:
    whole = read_gold(SCIVQA, data / "test_2025-07-03_09-01.json")
    gold = Gold(whole.items[:limit])
    share = len(gold.items) / len(whole.items)
    files = {
        name: read_predictions(SCIVQA, data / f"{name}_predictions.csv", gold.ids)
        for name in ("baseline", "human")
    }
    with tempfile.TemporaryDirectory() as folder:
        if only != "speed":
            size = round(Limits().answer_text_bytes * share)
            with ProcessPoolExecutor(1, get_context("spawn")) as process:
                peak = process.submit(peak_memory, size, Path(folder, "memory")).result()
            verdict = "met" if peak * MB < 2e9 else "MISSED"
            click.echo(f"Peak memory, {size:,} bytes of answers: {peak:.0f} MB  target 2 GB: {verdict}")
        if only != "memory":
            compare(gold, files, share, Path(folder))


if __name__ == "__main__":
    main()

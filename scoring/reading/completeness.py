"""What to say of a file that does not answer every item, or not equally often."""

from collections.abc import Callable, Collection, Iterable, Mapping

from scoring.benchmark import Benchmark
from scoring.data import Item, Predictions
from scoring.errors import Problem
from scoring.reading.findings import first_few, quote
from scoring.reading.matching import QUESTION
from scoring.reading.records import HOW_TO_CHOOSE

OtherSplits = Callable[[], Mapping[str, Collection[str]]]


def no_valid_answer(benchmark: Benchmark, predictions: Predictions, items: Iterable[Item]) -> Problem | None:
    """Such a file scores 0 whatever the gold. `items` have their inputs alone."""
    texts = (text for repeats in predictions.answers.values() for text in repeats)
    first, field = next(filter(str.strip, texts), None), quote(predictions.answer_field)
    elsewhere = f"If another field has the answers, {HOW_TO_CHOOSE.format('prediction')}."
    if first is None:
        return Problem(f"The file has no answer: {field} is empty in every row.", f"Fill it in. {elsewhere}")
    if benchmark.finds_valid_answer(predictions, items):
        return None
    complaint = benchmark.complaint_about(first) or "nothing that the grader can take an answer from"
    return Problem(
        f"The file has no valid answer in {field}. The first, {quote(first)}, is {complaint}.",
        f"Write the answers as the task asks. {elsewhere}",
    )


def uneven_repeats(answers: Mapping[str, tuple[str, ...]]) -> Problem | None:
    """Uneven repeats give each item a weight of its own, so that one score can spell out many answers."""
    counts = {item: len(repeats) for item, repeats in answers.items()}
    if len(set(counts.values())) < 2:
        return None
    fewest, most = min(counts, key=counts.__getitem__), max(counts, key=counts.__getitem__)
    what = (
        f"Items have different numbers of repeats: the id {quote(fewest)} has {counts[fewest]:,}, "
        f"and {quote(most)} has {counts[most]:,}."
    )
    return Problem(what, "Give every item the same number. A repeat's answer may be empty.")


def missing_problem(
    missing: list[str], total: int, unknown: list[str], id_field: str, other_splits: OtherSplits | None
) -> Problem:
    what = f"Predictions are missing for {len(missing):,} of {total:,} items: {first_few(missing)}."
    if id_field == QUESTION:
        return Problem(f"{what} No row has their questions.", "Check that the file is for this split.")
    if not unknown:
        return Problem(what, "Add a row for each. Its answer may be empty.")
    what += f" Ids in the file that this split lacks: {len(unknown):,} ({first_few(unknown)})."
    what += _shift_noticed(unknown, id_field)
    for name, ids in (other_splits() if other_splits else {}).items():
        if 2 * len(set(ids).intersection(unknown)) > len(unknown):
            fix = "Submit the file there, or use the file for this split."
            return Problem(f"{what} They belong to the split {quote(name)}.", fix)
    fix = "Check that the file is for this split, and spells the ids as its inputs do."
    return Problem(
        what, f"{fix} If a field other than {quote(id_field)} has them, {HOW_TO_CHOOSE.format('id')}."
    )


def missing_warning(missing: list[str], unknown: list[str], id_field: str) -> str:
    counted = f"Missing items, counted as wrong: {len(missing):,} ({first_few(missing)})."
    return counted + _shift_noticed(unknown, id_field)


def _shift_noticed(unknown: list[str], id_field: str) -> str:
    return f" {quote(id_field)} seems to count rows from 0, which shifts every answer." * (unknown == ["0"])

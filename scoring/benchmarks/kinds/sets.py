"""`kind=set`: a list whose order does not matter. Entries are compared as `exact_match` compares texts."""

from collections.abc import Callable
from functools import cache

from scoring.answer_view import AnswerView, Piece, mark_of, tally
from scoring.benchmarks.custom_scorers import Grading, Kind, Scorer, Settings, f1_of_sums, mean_of, one_metric
from scoring.benchmarks.kinds.entries import read_entries
from scoring.item_scores import Columns
from scoring.metric import Metric
from scoring.metrics import labels
from scoring.metrics.answer_match import fold
from scoring.shapes import Shape


def _folding() -> Callable[[list[str] | None], set[str]]:
    folded = cache(fold)
    return lambda entries: set(map(folded, entries or ()))


def _overlap(grading: Grading) -> Columns:
    as_set = _folding()

    def score(answer: list[str] | None, gold: list[str]) -> tuple[float, ...]:
        said, wanted = as_set(answer), as_set(gold)
        shared, entries = len(said & wanted), len(said) + len(wanted)
        is_same = answer is not None and said == wanted
        return 2 * shared / entries if entries else is_same, is_same, shared, entries

    return grading.means(("set_f1", "exact_match", "shared", "entries"), score)


def _label_statistics(grading: Grading) -> Columns:
    as_set = _folding()
    truths: list[list[str]] = [[] for _ in grading.repeats]
    shares: list[dict[str, float]] = [{} for _ in grading.repeats]
    for at, (answer, gold) in zip(grading.positions.tolist(), grading.parsed, strict=True):
        truths[at] = sorted(as_set(gold))
        for label in sorted(as_set(answer)):
            shares[at][label] = shares[at].get(label, 0) + 1 / len(grading.repeats[at])
    return labels.label_columns(truths, shares)


def _view(answer: list[str], gold: list[str] | None, text: str) -> AnswerView:
    if gold is None:
        return AnswerView(entries=tuple(map(Piece, answer)), remark="" if answer else "An empty list")
    said, wanted = ({fold(entry): entry for entry in entries} for entries in (answer, gold))
    entries = tuple(
        Piece(entry, mark_of(in_answer=key in said, in_gold=key in wanted))
        for key, entry in (wanted | said).items()
    )
    return AnswerView(entries=entries, remark=tally((one.mark, 1) for one in entries) or "An empty list")


_EXACT_MATCH = mean_of("exact_match", "Exact match", _overlap, is_match=True)


def _scorers(settings: Settings) -> dict[str, Scorer]:
    macro = Metric("macro_f1", "Macro-F1", compute=labels.from_counts(labels.macro_f1))
    return {
        "set_f1": mean_of("set_f1", "Set F1", _overlap),
        "micro_f1": f1_of_sums("micro_f1", "Micro-F1", _overlap),
        "macro_f1": one_metric(
            macro, _label_statistics, is_itemwise=False, most_entries=labels.MOST_LABELS_OF_AN_ITEM
        ),
        "exact_match": _EXACT_MATCH,
    }


KIND = Kind(
    label="A set: a list whose order does not matter",
    shape=Shape(
        form="a list",
        hint='Write a list such as ["red", "blue"], or [] for none.',
        parse=lambda value, note: sorted(read_entries(value, note)),
        view=_view,
    ),
    scorers=_scorers,
    match=_EXACT_MATCH,
    takes_options=True,
)

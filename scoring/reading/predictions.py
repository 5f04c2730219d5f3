"""Read a team's predictions, and match them to a split's ids."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain

from scoring.benchmark import Benchmark
from scoring.data import Predictions, sorted_ids
from scoring.errors import Problem, Refusal
from scoring.limits import MB, Limits
from scoring.reading.files import Source, open_rows
from scoring.reading.findings import first_few, past_limit, quote
from scoring.reading.layouts import (
    FieldChooser,
    Layout,
    PredictionRow,
    answer_fields,
    id_fields,
    identify,
    telling_columns,
)
from scoring.reading.row_search import Search
from scoring.reading.values import as_answer, as_text

OtherSplits = Callable[[], Mapping[str, Collection[str]]]

#: The fields are chosen from the first rows: this many, or fewer if they hold this much text.
_SAMPLE_ROWS = 5000
_SAMPLE_CHARACTERS = 16 * MB
_LONGEST_UNKNOWN_ID = 200
#: pandas writes the ids 1, 2, 3 as 1.0, 2.0, 3.0 once their column has had a gap.
_ZERO_DECIMALS = re.compile(r"(?<=\d)\.0{1,20}$")


def read_predictions(
    benchmark: Benchmark,
    source: Source,
    ids: Sequence[str],
    *,
    allow_partial: bool = False,
    other_splits: OtherSplits | None = None,
    limits: Limits | None = None,
    even_repeats_up_to: int | None = None,
) -> Predictions:
    """Read the predictions for the items `ids`, or raise `Refusal`.

    `other_splits` gives the ids of other splits by name. It is called only to explain a refusal.
    With `even_repeats_up_to`, all answered items must have the same number of repeats, and at most that many.
    Nothing depends on the order of `ids`.
    """
    ids = sorted_ids(ids)
    search = Search(
        id_fields=id_fields(benchmark),
        answer_fields=answer_fields(benchmark),
        advice=f"Give each row {quote(benchmark.id_field)} and {quote(benchmark.prediction_field)}.",
        limits=limits or Limits.from_environment(),
        ids=frozenset(ids),
        pick_columns=partial(telling_columns, benchmark),
    )
    chooser = FieldChooser(benchmark, search)
    with open_rows(source, search) as rows:
        trimmed = map(chooser.trim, rows)
        sample = _sample(trimmed)
        layout = chooser.choose(sample)
        sheet = _AnswerSheet(benchmark, layout, search, even_repeats_up_to)
        for row in chain(sample, trimmed):
            sheet.add(row)
        chooser.confirm(layout)
        answers = sheet.answers(ids)
        if even_repeats_up_to is not None and (problem := _uneven_repeats(answers)):
            search.findings.problem(problem)
        if missing := [one for one in ids if one not in answers]:
            if not (allow_partial and answers):
                raise Refusal(_missing(missing, len(ids), list(sheet.unknown), other_splits))
            search.findings.warn(f"Missing items, counted as wrong: {len(missing):,} ({first_few(missing)}).")
    return Predictions(
        answers,
        id_field=as_text(chooser.spelling.get(layout.id_field, layout.id_field)),
        answer_field=as_text(chooser.spelling.get(layout.answer_field, layout.answer_field)),
        are_responses=layout.are_responses,
        warnings=search.findings.warnings,
    )


def _sample(rows: Iterator[PredictionRow]) -> list[PredictionRow]:
    sample, characters = [], 0
    for row in rows:
        sample.append(row)
        characters += sum(len(as_answer(value)) for value in row.values.values())
        if len(sample) == _SAMPLE_ROWS or characters > _SAMPLE_CHARACTERS:
            break
    return sample


class _AnswerSheet:
    def __init__(
        self, benchmark: Benchmark, layout: Layout, search: Search, most_repeats: int | None
    ) -> None:
        self._benchmark = benchmark
        self._layout = layout
        self._search = search
        self._findings = search.findings
        #: The answer and its place, by id and repeat.
        self._given: dict[tuple[str, str], tuple[str, str]] = {}
        self._most_repeats = most_repeats
        self._repeats: Counter[str] = Counter()
        self._texts: set[str] = set()
        self._text_bytes = 0
        self._may_hide_repeats = False
        self.unknown: dict[str, None] = {}

    def add(self, row: PredictionRow) -> None:
        stated, repeat = identify(row, self._layout, self._benchmark)
        item = stated if stated in self._search.ids else _ZERO_DECIMALS.sub("", stated)
        if not item:
            self._findings.count("Rows without an id, ignored", row.place)
        elif item not in self._search.ids:
            self._findings.count("Rows with unknown ids, ignored", quote(stated))
            self.unknown[item[:_LONGEST_UNKNOWN_ID]] = None
            self._may_hide_repeats |= row.from_evalscope and not repeat
        else:
            self._record((item, repeat), as_answer(row.values.get(self._layout.answer_field)), row)

    def _record(self, key: tuple[str, str], answer: str, row: PredictionRow) -> None:
        if earlier := self._given.get(key):
            item = quote(key[0])
            if earlier[0] == answer:
                self._findings.count("Repeated ids with the same answer, counted once", item)
                return
            if not self._layout.is_evalscope:
                what = f"The id {item} is repeated from {earlier[1]}, with a different answer."
                self._findings.problem(Problem(what, "Keep one of the two.", row.place))
                return
            self._findings.count("Repeated ids of a resumed run, whose last row counts", item)
        elif self._most_repeats is not None:
            self._count_repeat(key[0], self._most_repeats, row.place)
        self._given[key] = (answer, row.place)
        if self._benchmark.limits_answer_text and answer not in self._texts:
            self._texts.add(answer)
            self._text_bytes += len(answer.encode())
            if self._text_bytes > self._search.limits.answer_text_bytes:
                raise past_limit(self._search.limits, "answer_text_bytes")

    def _count_repeat(self, item: str, most: int, place: str) -> None:
        self._repeats[item] += 1
        if self._repeats[item] > most:
            what = f"The id {quote(item)} has more than the limit of {most:,} repeats."
            raise Refusal(
                Problem(what, f"Keep at most {most:,} for each item, and equally many for all.", place)
            )

    def answers(self, ids: Sequence[str]) -> dict[str, tuple[str, ...]]:
        """By id, in the order of `ids`. Repeats are sorted, so that the order of rows changes nothing."""
        repeats: dict[str, list[str]] = {}
        for (item, _), (answer, _) in self._given.items():
            repeats.setdefault(item, []).append(answer)
            if not answer.strip():
                self._findings.count("Empty answers, counted as wrong", quote(item))
            elif complaint := self._benchmark.complaint_about(answer):
                self._findings.count(f"Answers that are {complaint}, counted as wrong", quote(item))
        if self._may_hide_repeats:
            self._findings.warn(
                "This EvalScope file has more items than the split. If the run had repeats, its rows "
                "cannot be matched to items and the score is wrong: use the reviews file."
            )
        return {item: tuple(sorted(repeats[item])) for item in ids if item in repeats}


def _uneven_repeats(answers: Mapping[str, tuple[str, ...]]) -> Problem | None:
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


def _missing(missing: list[str], total: int, unknown: list[str], other_splits: OtherSplits | None) -> Problem:
    what = f"Predictions are missing for {len(missing):,} of {total:,} items: {first_few(missing)}."
    if not unknown:
        return Problem(what, "Add a row for each. Its answer may be empty.")
    what += f" Ids in the file that this split lacks: {len(unknown):,} ({first_few(unknown)})."
    for name, ids in (other_splits() if other_splits else {}).items():
        if 2 * len(set(ids).intersection(unknown)) > len(unknown):
            fix = "Submit the file there, or use the file for this split."
            return Problem(f"{what} They belong to the split {quote(name)}.", fix)
    return Problem(what, "Check that the file is for this split, and spells the ids as its inputs do.")

"""Read a team's predictions, and match them to a split's ids."""

from collections.abc import Callable, Iterable, Sequence
from itertools import chain

from scoring.benchmark import Benchmark
from scoring.data import Item, Predictions, sorted_ids
from scoring.errors import Problem, Refusal
from scoring.limits import Limits
from scoring.reading.answer_field import (
    AnswerChooser,
    answer_names,
    is_named_like_a_prediction,
    telling_names,
)
from scoring.reading.answer_sheet import AnswerSheet
from scoring.reading.completeness import OtherSplits, missing_problem, missing_warning, uneven_repeats
from scoring.reading.files import Source, open_rows
from scoring.reading.findings import quote
from scoring.reading.id_field import id_names, may_hold_ids
from scoring.reading.matching import QUESTION, Matching, choose_matching
from scoring.reading.records import HOW_TO_CHOOSE, Record, Sample
from scoring.reading.row_search import Search, fold
from scoring.reading.tools import TOOL_FIELDS


def read_predictions(
    benchmark: Benchmark,
    source: Source,
    ids: Sequence[str],
    *,
    allow_partial: bool = False,
    other_splits: OtherSplits | None = None,
    limits: Limits | None = None,
    even_repeats_up_to: int | None = None,
    id_field: str = "",
    prediction_field: str = "",
    items: Iterable[Item] = (),
) -> Predictions:
    """Read the predictions for the items `ids`, or raise `Refusal`.

    `id_field` and `prediction_field` name the fields to read. By default, the reader finds them.
    `items` are gone through only to match a tool's rows by question, and only their input fields are used.
    `other_splits` gives the ids of other splits by name. It is called only to explain a refusal.
    With `even_repeats_up_to`, all answered items must have the same number of repeats, and at most that many.
    Nothing depends on the order of `ids` or `items`.
    """
    ids = sorted_ids(ids)
    search = _search(benchmark, ids, id_field, prediction_field, limits or Limits.from_environment())
    findings = search.findings
    with open_rows(source, search) as rows:
        records = (Record.of(row, search) for row in rows)
        sample = Sample(records)
        chooser = AnswerChooser(benchmark, sample, search)
        matching, field = _choose_both(
            lambda: choose_matching(benchmark, sample, search, items, id_field),
            lambda: chooser.choose(prediction_field),
        )
        better = set() if prediction_field else chooser.better_names(field)
        sheet = AnswerSheet(benchmark, matching, field, search, even_repeats_up_to)
        for record in chain(sample.records, records):
            if late := better.intersection(record.fields):
                what = f"The field {quote(min(late))} appears only late in the file."
                raise Refusal(
                    Problem(
                        what, f"Give it in every row or in none, or {HOW_TO_CHOOSE.format('prediction')}."
                    )
                )
            sheet.add(record)
        are_responses = chooser.holds_responses(field)
        answers = sheet.answers(ids, are_responses=are_responses)
        # Matched by question, an item with extra repeats has been given another item's rows.
        needs_even_repeats = even_repeats_up_to is not None or matching.field == QUESTION
        if needs_even_repeats and (problem := uneven_repeats(answers)):
            findings.problem(problem)
        if missing := [one for one in ids if one not in answers]:
            unknown, read_from = list(sheet.unknown), sample.spelled(matching.field)
            if not (allow_partial and answers):
                raise Refusal(missing_problem(missing, len(ids), unknown, read_from, other_splits))
            findings.warn(missing_warning(missing, unknown, read_from))
        if benchmark.answer_shape and (missing or not all(map(all, answers.values()))):
            findings.warn(benchmark.answer_shape.on_blank)
    return Predictions(
        answers,
        id_field=sample.spelled(matching.field),
        answer_field=sample.spelled(field),
        are_responses=are_responses,
        warnings=findings.warnings,
    )


def _search(
    benchmark: Benchmark, ids: Sequence[str], id_field: str, prediction_field: str, limits: Limits
) -> Search:
    id_fields = _with_roots(id_field, *id_names(benchmark))
    answer_fields = _with_roots(prediction_field, *answer_names(benchmark))

    def pick_columns(names: Sequence[str]) -> list[str]:
        """All of them only if no name points to the prediction."""
        folded = set(map(fold, names))
        wanted = {*id_fields, *answer_fields, *filter(may_hold_ids, folded), *TOOL_FIELDS}
        alike = set(filter(is_named_like_a_prediction, folded))
        if not alike and not prediction_field and folded.isdisjoint(telling_names(benchmark)):
            return list(names)
        return [name for name in names if fold(name) in wanted or fold(name) in alike]

    own = f"{quote(benchmark.id_field)} and {quote(benchmark.prediction_field)}"
    advice = f"Give each row {own}, or choose the id field and the prediction field."
    return Search(
        id_fields=id_fields,
        answer_fields=answer_fields,
        advice="Give one answer on each line." if benchmark.reads_lines else advice,
        limits=limits,
        ids=frozenset(ids),
        pick_columns=pick_columns,
        reads_lines=benchmark.reads_lines,
    )


def _with_roots(chosen: str, *usual: str) -> tuple[str, ...]:
    """A chosen path such as `meta_data.id` is a table's column, or lies in the field `meta_data`."""
    return (fold(chosen), fold(chosen).partition(".")[0], *usual) if chosen else usual


def _choose_both(match: Callable[[], Matching], pick_field: Callable[[], str]) -> tuple[Matching, str]:
    """One refusal says what is wrong with either."""
    try:
        matching = match()
    except Refusal as first:
        try:
            pick_field()
        except Refusal as second:
            raise Refusal(*first.problems, *second.problems) from None
        raise
    return matching, pick_field()

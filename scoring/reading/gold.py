"""Read a split's gold, or its public inputs."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import chain
from typing import Any

from scoring.benchmark import Benchmark
from scoring.data import Gold, Item
from scoring.errors import Problem, Refusal
from scoring.limits import Limits
from scoring.literals import parse_literal
from scoring.reading.answer_form import DROPPED_BY_ROUGE, is_dropped_by_rouge, uses_rouge
from scoring.reading.files import Source, open_rows
from scoring.reading.findings import Findings, first_few, quote
from scoring.reading.row_search import BARE, Row, Search, fold
from scoring.reading.shaped import BLANK_AS_EMPTY_LIST, ShapedAnswers
from scoring.reading.values import as_plain, as_text

UNNAMED_COLUMN = re.compile(r"|unnamed:_\d+|__index_level_\d+__")
#: A list or object of texts. "[12]" may well be a caption, and stays one.
_STRUCTURED_CELL = re.compile(r"\[\]|[\[{]+\s*['\"].{0,20000}[\]}]", re.DOTALL)
_MAP_ADVICE = "If the file names it otherwise, map that name to this one."


def read_gold(
    benchmark: Benchmark,
    source: Source,
    *,
    rename: Mapping[str, str] | None = None,
    limits: Limits | None = None,
) -> Gold:
    """Read items with their answers, or raise `Refusal`. `rename` maps the file's field names to ours."""
    return _GoldReader(benchmark, rename or {}, limits, with_answers=True).read(source)


def read_gold_records(
    benchmark: Benchmark, source: Source, *, rename: Mapping[str, str], limits: Limits
) -> tuple[Gold, dict[str, dict[str, Any]]]:
    """Also each item's record as the file has it, by id. A list of any of them is read as the same items."""
    reader = _GoldReader(benchmark, rename, limits, with_answers=True)
    records: dict[str, dict[str, Any]] = {}
    reader.records = records
    return reader.read(source), records


def read_inputs(
    benchmark: Benchmark,
    source: Source,
    *,
    rename: Mapping[str, str] | None = None,
    limits: Limits | None = None,
) -> Gold:
    """Read items without answers, as `read_gold` does."""
    return _GoldReader(benchmark, rename or {}, limits, with_answers=False).read(source)


class _GoldReader:
    def __init__(
        self, benchmark: Benchmark, rename: Mapping[str, str], limits: Limits | None, *, with_answers: bool
    ) -> None:
        self.benchmark = benchmark
        self.with_answers = with_answers
        self.findings = Findings()
        declared = ("id", *benchmark.known_fields, benchmark.id_field, benchmark.answer_field)
        self.spelling = {fold(name): name for name in declared}
        self.rename = {fold(theirs): self.spelling.get(fold(ours), ours) for theirs, ours in rename.items()}
        self.seen: dict[str, None] = {}
        self.has_answer_field = False
        #: Filled only where it is set.
        self.records: dict[str, dict[str, Any]] | None = None
        contents = (benchmark.answer_field,) if with_answers else benchmark.input_fields
        self.search = Search(
            id_fields=self._names_for(benchmark.id_field, "id"),
            answer_fields=self._names_for(*contents),
            advice=f"Each row needs {first_few([benchmark.id_field, *contents[:1]])}. {_MAP_ADVICE}",
            limits=limits or Limits.from_environment(),
            findings=self.findings,
            reads_lines=benchmark.reads_lines,
        )
        shape = benchmark.answer_shape if with_answers else None
        self.shaped = shape and ShapedAnswers(shape, self.findings, is_gold=True)

    def read(self, source: Source) -> Gold:
        with open_rows(source, self.search) as rows:
            items = self._without_repeats(self._items(rows))
            for theirs in self.rename.keys() - map(fold, self.seen):
                self.findings.warn(f"The file has no field {quote(theirs)} to map.")
            if self.shaped and (blank := self.shaped.blank):
                items = tuple(item if item.answers[0] else self._filled(item, blank) for item in items)
            if self.with_answers and not (self.shaped and self.shaped.has_failed):
                self._check_answers(items)
        remarks = self.benchmark.gold_warnings(items) if self.with_answers else ()
        return Gold(items, (*self.findings.warnings, *remarks))

    def _filled(self, item: Item, blank: str) -> Item:
        self.findings.count(BLANK_AS_EMPTY_LIST, quote(item.id))
        return replace(item, answers=(blank,))

    def _names_for(self, *ours: str) -> tuple[str, ...]:
        return (*map(fold, ours), *(theirs for theirs, name in self.rename.items() if name in ours))

    def _items(self, rows: Iterator[Row]) -> Iterator[tuple[str, Item]]:
        first = next(rows)
        first_fields = self._fields(first)
        id_field = next((name for name in (self.benchmark.id_field, "id") if name in first_fields), None)
        is_numbered = id_field is None and first.key is None
        if is_numbered and not self.benchmark.numbers_rows:
            raise self._lacks(self.benchmark.id_field)
        for number, row in enumerate(chain([first], rows)):
            fields = self._fields(row)
            id_name = id_field or self.benchmark.id_field
            has_own_id = id_name in fields
            stated = as_text(fields.pop(id_name, row.key)).strip()
            if is_numbered and stated:
                what = "The row has an id, but the first row has none."
                raise Refusal(Problem(what, "Give every row an id.", row.place))
            if identifier := str(number) if is_numbered else stated:
                if self.records is not None:
                    added_id = {} if has_own_id else {id_name: identifier}
                    self.records.setdefault(identifier, added_id | self._record(row, id_name))
                yield row.place, self._item(identifier, fields, row)
            else:
                self.findings.problem(Problem("The row has no id.", "Add one, or remove the row.", row.place))

    def _record(self, row: Row, id_name: str) -> dict[str, Any]:
        """Under the file's own names. A table's lists are restored, as in JSON they would stay text."""
        answer_field = self.benchmark.answer_field
        if not row.flat:
            return {answer_field if name == BARE else name: value for name, value in row.fields.items()}
        texts = self._names_for(id_name, answer_field)
        return {
            name: value if value == "" or fold(name) in texts else _from_cell(value)
            for name, value in row.fields.items()
            if fold(name) in self.rename or not UNNAMED_COLUMN.fullmatch(fold(name))
        }

    def _fields(self, row: Row) -> dict[str, Any]:
        """A row under our names. A mapped field replaces one that had its new name already."""
        fields, mapped = {}, {}
        for name, value in row.fields.items():
            self.seen[name] = None
            folded = fold(name)
            if folded in self.rename:
                mapped[self.rename[folded]] = value
            elif name == BARE:
                fields[self.benchmark.answer_field] = value
            elif folded in self.spelling:
                fields[self.spelling[folded]] = value
            elif not UNNAMED_COLUMN.fullmatch(folded):
                fields[folded if row.flat else name] = value
        return fields | mapped

    def _item(self, identifier: str, fields: dict[str, Any], row: Row) -> Item:
        self.has_answer_field |= self.benchmark.answer_field in fields
        answer = fields.pop(self.benchmark.answer_field, None)
        if row.flat:
            fields = {name: _from_cell(value) for name, value in fields.items()}
        if not self.with_answers:
            return Item(identifier, (), as_plain(fields))
        if self.shaped:
            return Item(identifier, (self.shaped.read(answer, row.place),), as_plain(fields))
        if self.benchmark.takes_list(fields):
            answer = f"[{', '.join(map(as_text, answer))}]" if isinstance(answer, list) else answer
        elif row.flat and isinstance(answer, str) and isinstance(_from_cell(answer), list):
            # SciVQA's validation gold has answers such as ['A', 'B', 'C'].
            self.findings.count(
                "Answers like a list, read as one text (JSON can hold several)", quote(identifier)
            )
        texts = map(as_text, answer if isinstance(answer, list) else [answer])
        answers = tuple(text for text in texts if text.strip())
        if len(answers) > 1:
            self.findings.count("Lists, read as alternatives of which any one is right", quote(identifier))
        if any(map(is_dropped_by_rouge, answers)) and uses_rouge(self.benchmark):
            self.findings.count(f"Answers {DROPPED_BY_ROUGE}", quote(identifier))
        if not answers:
            self.findings.count("Items with an empty gold answer", quote(identifier))
        return Item(identifier, answers or ("",), as_plain(fields))

    def _without_repeats(self, placed: Iterable[tuple[str, Item]]) -> tuple[Item, ...]:
        kept: dict[str, tuple[str, Item]] = {}
        for place, item in placed:
            first_place, first = kept.setdefault(item.id, (place, item))
            if first is item:
                continue
            if first.answers == item.answers:
                self.findings.count("Repeated ids, of which the first row was kept", quote(item.id))
            else:
                what = f"The id {quote(item.id)} is repeated from {first_place}, with a different answer."
                self.findings.problem(Problem(what, "Give each item an id of its own.", place))
        return tuple(item for _, item in kept.values())

    def _check_answers(self, items: tuple[Item, ...]) -> None:
        if items and not self.has_answer_field:
            raise self._lacks(self.benchmark.answer_field)
        if items and not any(item.answers[0] for item in items):
            raise Refusal(Problem("Every gold answer is empty.", "Use the file that has the answers."))
        for problem in self.benchmark.check_gold(items):
            self.findings.problem(problem)

    def _lacks(self, name: str) -> Refusal:
        what = f"There is no field {quote(name)}. The file has {first_few(list(self.seen), 20) or 'none'}."
        return Refusal(Problem(what, _MAP_ADVICE))


def _from_cell(value: Any) -> Any:
    """A table's cell, with the lists that pandas and other writers flatten to text restored."""
    if not isinstance(value, str) or not _STRUCTURED_CELL.fullmatch(value):
        return None if value == "" else value
    return parse_literal(value)

"""Gathers the answers of a file by item, row after row."""

from collections import Counter
from collections.abc import Sequence

from scoring.benchmark import Benchmark
from scoring.benchmarks import is_built_in
from scoring.errors import Problem, Refusal
from scoring.reading.answer_form import faults_of
from scoring.reading.findings import first_few, past_limit, quote
from scoring.reading.id_field import as_id
from scoring.reading.matching import QUESTION, Matching
from scoring.reading.records import HOW_TO_CHOOSE, Record
from scoring.reading.replies import UnknownObject, reply_text, reply_value
from scoring.reading.row_search import BARE, Search
from scoring.reading.shaped import BLANK_AS_EMPTY_LIST, ShapedAnswers
from scoring.reading.values import as_answer

_LONGEST_UNKNOWN_ID = 200


class AnswerSheet:
    def __init__(
        self, benchmark: Benchmark, matching: Matching, field: str, search: Search, most_repeats: int | None
    ) -> None:
        self._benchmark = benchmark
        self._matching = matching
        self._field = field
        self._search = search
        self._findings = search.findings
        #: The answer and its place, by id and repeat.
        self._given: dict[tuple[str, str], tuple[str, str]] = {}
        self._most_repeats = most_repeats
        self._repeats: Counter[str] = Counter()
        self._texts: set[str] = set()
        self._text_bytes = 0
        shape = benchmark.answer_shape
        self._shaped = shape and ShapedAnswers(shape, search.findings)
        self.unknown: dict[str, None] = {}

    def add(self, record: Record) -> None:
        stated, repeat = self._matching.identify(record)
        item = as_id(stated, self._search.ids)
        if not item:
            lacking = "a question of this split" if self._matching.field == QUESTION else "an id"
            self._findings.count(f"Rows without {lacking}, ignored", record.place)
        elif item not in self._search.ids:
            self._findings.count("Rows with unknown ids, ignored", quote(stated))
            self.unknown[item[:_LONGEST_UNKNOWN_ID]] = None
        else:
            self._enter((item, repeat), self._answer(record), record.place)

    def answers(self, ids: Sequence[str], *, are_responses: bool) -> dict[str, tuple[str, ...]]:
        """By id, in the order of `ids`. Repeats are sorted, so that the order of rows changes nothing."""
        repeats: dict[str, list[str]] = {}
        blank = self._shaped.blank if self._shaped else ""
        for (item, _), (given, _) in self._given.items():
            if (answer := given or blank) != given:
                self._findings.count(BLANK_AS_EMPTY_LIST, quote(item))
            repeats.setdefault(item, []).append(answer)
            for fault in faults_of(answer, self._benchmark, is_response=are_responses):
                self._findings.count(fault, quote(item))
        return {item: tuple(sorted(repeats[item])) for item in ids if item in repeats}

    def _answer(self, record: Record) -> str:
        value = record.get(self._field)
        if self._shaped:
            return self._shaped.read(reply_value(value), record.place)
        try:
            return reply_text(value)
        except UnknownObject as found:
            # A plugin's grader may well parse JSON.
            if not is_built_in(self._benchmark):
                self._findings.count("Answers that are objects, read as their JSON text", record.place)
                return as_answer(value)
            what = f"The answer is an object, not text. Its keys: {first_few(found.keys, 20) or 'none'}."
            steps = [self._field, *["0"] * isinstance(value, list), "KEY"]
            fix = f"If {quote('.'.join(steps))} holds the answer, {HOW_TO_CHOOSE.format('prediction')}."
            raise Refusal(Problem(what, "Give text." if self._field == BARE else fix, record.place)) from None

    def _enter(self, key: tuple[str, str], answer: str, place: str) -> None:
        if earlier := self._given.get(key):
            item = quote(key[0])
            if earlier[0] == answer:
                self._findings.count("Repeated ids with the same answer, counted once", item)
                return
            if not (self._matching.tool and self._matching.tool.resumes):
                what = f"The id {item} is repeated from {earlier[1]}, with a different answer."
                self._findings.problem(Problem(what, "Keep one of the two.", place))
                return
            self._findings.count("Repeated ids of a resumed run, whose last row counts", item)
        elif self._most_repeats is not None:
            self._count_repeat(key[0], self._most_repeats, place)
        self._given[key] = (answer, place)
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

"""Which fields of a prediction file hold the id and the answer."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from scoring.benchmark import Benchmark
from scoring.errors import Problem, Refusal
from scoring.reading.findings import first_few, quote
from scoring.reading.row_search import BARE, KEY, Row, Search, fold
from scoring.reading.values import as_text

_EVALSCOPE_OUTPUT = "model_output.choices.0.message.content"
_EVALSCOPE_REVIEW = "sample_score.score.prediction"
_EVALSCOPE_GROUP = "sample_score.group_id"
_LMMS_ID = "submission.question_id"
_LMMS_EXTRACTION = "submission.extraction"
_PATHS = {
    "model_output": (_EVALSCOPE_OUTPUT,),
    "sample_score": (_EVALSCOPE_REVIEW, _EVALSCOPE_GROUP),
    "submission": (_LMMS_ID, _LMMS_EXTRACTION),
}

_EXTRACTED = ("extraction", "res", _LMMS_EXTRACTION)
_TOOL_RESPONSES = (_EVALSCOPE_REVIEW, _EVALSCOPE_OUTPUT, "filtered_resps")
_USUAL = ("prediction", "pred", "response", "output")
# In the MathVista authors' files, `prediction` is an answer already normalised from `response`.
_USUAL_RESPONSES = ("response", "prediction", "pred", "output")
_OFTEN_GOLD = ("answer", "label")

_LIKE_A_PREDICTION = re.compile(
    r"(^|_)(pred(s|ict.*)?|responses?|outputs?|guess|completion|generat(ed|ion)|extract(ed|ion)|res)(_|$)"
    r"|(model|final|my|llm|system)_?(answer|label|choice|response|output|pred)"
)
#: Fields that say something about a prediction, and cannot be one.
_BOOKKEEPING = re.compile(
    r"^$|^unnamed:|^__index|(^|_)(id|index|time|timestamp|seconds|ms|latency|tokens|length|confidence|score"
    r"|prob|probability|logprobs|prompt|query|question|image|split|reasoning|rationale|explanation"
    r"|justification|notes?|comments?|error|metadata)(_|$)"
)
#: Whatever its name, a field that equals `answer` or `label` in this share of rows could be a prediction.
_ECHO_SHARE = 0.1
#: Where a field's name does not tell, most of its texts must have this many words to be responses.
_WORDS_IN_A_RESPONSE = 4


class PredictionRow(NamedTuple):
    """A row, cut down to the fields that may be its id or its answer."""

    place: str
    #: By folded name, or by dotted path.
    values: dict[str, Any]
    from_evalscope: bool


@dataclass(frozen=True)
class Layout:
    id_field: str
    answer_field: str
    are_responses: bool

    @property
    def is_evalscope(self) -> bool:
        return self.answer_field in (_EVALSCOPE_OUTPUT, _EVALSCOPE_REVIEW)


def id_fields(benchmark: Benchmark) -> tuple[str, ...]:
    return (fold(benchmark.id_field), _LMMS_ID, "id", "question_id", KEY, "index")


def answer_fields(benchmark: Benchmark) -> tuple[str, ...]:
    """Every name under which predictions are looked for, the preferred one first."""
    return (*_certain_fields(benchmark), *_PATHS, fold(benchmark.answer_field), *_OFTEN_GOLD)


def _certain_fields(benchmark: Benchmark) -> tuple[str, ...]:
    own = fold(benchmark.prediction_field)
    first: tuple[str, ...] = () if own == fold(benchmark.answer_field) else (own,)
    if benchmark.reads == "answers":
        return (*first, *_USUAL, *_TOOL_RESPONSES, BARE)
    responses = (*_TOOL_RESPONSES, *_USUAL_RESPONSES)
    first = tuple(name for name in first if name not in (*_EXTRACTED, *responses))
    return (*first, *(_EXTRACTED if benchmark.reads == "either" else ()), *responses, BARE)


def telling_columns(benchmark: Benchmark, names: Sequence[str]) -> list[str]:
    """The columns whose values `FieldChooser` needs: all of them only if no name points to the prediction."""
    known = {*id_fields(benchmark), *answer_fields(benchmark)}
    folded = set(map(fold, names))
    if folded.isdisjoint(_certain_fields(benchmark)):
        known |= set(filter(_is_named_like_a_prediction, folded)) or folded
    return [name for name in names if fold(name) in known]


def _is_named_like_a_prediction(name: str) -> bool:
    return bool(_LIKE_A_PREDICTION.search(name)) and not _BOOKKEEPING.search(name)


class FieldChooser:
    """Sees the rows go by, and then says which of their fields to read."""

    def __init__(self, benchmark: Benchmark, search: Search) -> None:
        self._benchmark = benchmark
        self._search = search
        self._candidates: set[str] = {KEY}
        self._gold_names = tuple(dict.fromkeys((fold(benchmark.answer_field), *_OFTEN_GOLD)))
        #: Its keys are those of all rows so far.
        self._present: dict[str, Any] = {}
        self._echoes: Counter[str] = Counter()
        #: The values of fields like `model`. One that never changes is a name, and no answer.
        self._models: dict[str, set[str]] = {}
        self._has_chosen = False
        #: The file's own spelling of each folded name.
        self.spelling: dict[str, str] = {}

    def trim(self, row: Row) -> PredictionRow:
        values: dict[str, Any] = {} if row.key is None else {KEY: row.key}
        for name, value in row.fields.items():
            folded = fold(name)
            if folded not in self.spelling:
                self._meet(name, folded)
            if folded in _PATHS and isinstance(value, dict):
                values[folded] = None
                values.update(_nested_values(folded, value))
            elif folded in self._candidates:
                earlier = values.setdefault(folded, value)
                if earlier is not value and earlier != value and self._search.knows(name):
                    what = f"Two fields are named {quote(name)}, and they differ."
                    raise Refusal(Problem(what, "Rename or remove one.", row.place))
            elif not self._has_chosen and folded.endswith("model"):
                self._models.setdefault(folded, set()).add(as_text(value))
        self._present.update(values)
        if not self._has_chosen:
            self._count_echoes(row, values)
        return PredictionRow(row.place, values, "model_output" in values or "sample_score" in values)

    def _count_echoes(self, row: Row, values: Mapping[str, Any]) -> None:
        if answer := next((values[name] for name in self._gold_names if name in values), None):
            self._echoes.update(fold(name) for name, value in row.fields.items() if value == answer)

    def _meet(self, name: str, folded: str) -> None:
        if self._search.knows(name) or _LIKE_A_PREDICTION.search(folded):
            self._candidates.add(folded)
        if len(self.spelling) < 1000:
            self.spelling[folded] = name

    def choose(self, rows: list[PredictionRow]) -> Layout:
        self._has_chosen = True
        present = self._present
        id_field = next((name for name in self._search.id_fields if name in present), None)
        if "index" in present and id_field != self._search.id_fields[0] and rows[0].from_evalscope:
            id_field = "index"
        problems = [] if id_field else [self._lacks("the id", self._benchmark.id_field)]
        answer_field = self._answer_field(len(rows))
        if isinstance(answer_field, Problem):
            raise Refusal(*problems, answer_field)
        if id_field is None:
            raise Refusal(*problems)
        return Layout(id_field, answer_field, self._are_responses(answer_field, rows))

    def confirm(self, layout: Layout) -> None:
        """After the last row: a better field must not have turned up since the choice."""
        if (best := self._certain_field()) and best not in (BARE, layout.answer_field):
            what = f"The field {quote(self.spelling.get(best, best))} appears only late in the file."
            self._search.findings.problem(Problem(what, "Give it in every row, or in none."))

    def _certain_field(self) -> str | None:
        field = next((name for name in _certain_fields(self._benchmark) if name in self._present), None)
        # A stray null in a list of records is a bare value too, but has no key.
        return None if field == BARE and KEY not in self._present else field

    def _answer_field(self, rows: int) -> str | Problem:
        if certain := self._certain_field():
            return certain
        present = self._present
        alike = list(filter(_is_named_like_a_prediction, present))
        gold_like = [name for name in self._gold_names if name in present]
        if self._benchmark.reads == "responses" and any(name in _EXTRACTED for name in alike):
            alike, gold_like = [name for name in alike if name not in _EXTRACTED], []
        candidates = alike or (gold_like and [*gold_like, *self._unexplained_fields(rows)])
        own = self._benchmark.prediction_field
        if not candidates:
            return self._lacks("the prediction", own)
        names = first_few([self.spelling.get(name, name) for name in candidates])
        if len(candidates) > 1:
            return Problem(f"Any of {names} could be the prediction.", f"Name the right one {quote(own)}.")
        if candidates[0] != fold(own):
            caution = "" if alike else " Make sure that it holds your answers, and not the gold."
            self._search.findings.warn(f"There is no field {quote(own)}, so {names} was read.{caution}")
        return candidates[0]

    def _unexplained_fields(self, rows: int) -> list[str]:
        known = set(map(fold, self._benchmark.known_fields))
        unknown = (name for name in self.spelling if name not in known and not self._search.knows(name))
        return [
            name
            for name in unknown
            if (name and _ECHO_SHARE * rows <= self._echoes[name] < rows)
            or not (_BOOKKEEPING.search(name) or len(self._models.get(name, ())) == 1)
        ]

    def _are_responses(self, field: str, rows: list[PredictionRow]) -> bool:
        if self._benchmark.reads != "either":
            return self._benchmark.reads == "responses"
        if field in (*_TOOL_RESPONSES, *_USUAL_RESPONSES):
            return True
        if field in (*_EXTRACTED, fold(self._benchmark.prediction_field)) or "extract" in field:
            return False
        if field != BARE and not re.search("answer|label", field):
            return True
        words = (as_text(row.values.get(field)).split(maxsplit=_WORDS_IN_A_RESPONSE) for row in rows)
        return 2 * sum(len(text) >= _WORDS_IN_A_RESPONSE for text in words) > len(rows)

    def _lacks(self, role: str, name: str) -> Problem:
        found = first_few([name for name in self.spelling.values() if name != BARE], 20) or "no fields"
        return Problem(f"No field holds {role}. The file has {found}.", f"Name that field {quote(name)}.")


def _nested_values(root: str, record: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    for path in _PATHS[root]:
        value: Any = record
        try:
            for step in path.split(".")[1:]:
                value = value[int(step)] if step.isdecimal() else value[step]
        except (LookupError, TypeError):
            continue
        yield path, _joined_parts(value) if path == _EVALSCOPE_OUTPUT else value


def _joined_parts(content: Any) -> Any:
    """A message's text, without its reasoning and images."""
    if not isinstance(content, list):
        return content
    parts = (part if isinstance(part, dict) else {"text": part} for part in content)
    return "\n".join(as_text(part.get("text")) for part in parts if part.get("type", "text") == "text")


def identify(row: PredictionRow, layout: Layout, benchmark: Benchmark) -> tuple[str, str]:
    """The id of a row's item, and the name of the repeat where EvalScope ran the item several times."""
    stated = as_text(row.values.get(layout.id_field, row.values.get(KEY))).strip()
    if not row.from_evalscope:
        return stated, ""
    group = as_text(row.values.get(_EVALSCOPE_GROUP))
    repeat = as_text(row.values.get("index")) if group else ""
    position = group or stated
    if layout.id_field != "index" or not re.fullmatch(r"[0-9]{1,18}", position):
        return stated, repeat
    # EvalScope counts items from 0, as we do only where rows are numbered.
    return str(int(position) + (not benchmark.numbers_rows)), repeat

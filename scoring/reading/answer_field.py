"""Which field of a prediction file holds the answers."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

from scoring.benchmark import Benchmark
from scoring.errors import Problem, Refusal, WrongShape
from scoring.reading.findings import first_few, quote
from scoring.reading.records import HOW_TO_CHOOSE, Sample
from scoring.reading.replies import UnknownObject, reply_text, reply_value
from scoring.reading.row_search import BARE, KEY, LINE, Search, fold
from scoring.reading.shaped import is_blank

_SHORT_ANSWERS = (
    *("extraction", "res", "final_answer", "extracted_answer", "extracted_prediction", "short_answer"),
    # lmms-eval, EvalScope and Inspect.
    "submission.extraction",
    "sample_score.score.extracted_prediction",
    *("scores.choice.answer", "scores.answer.answer", "scores.pattern.answer"),
)
_TOOL_RESPONSES = (
    "sample_score.score.prediction",
    "model_output.choices.0.message.content",
    "filtered_resps",
    "choices.0.message.content",
)
_USUAL = ("prediction", "pred", "response", "output")
# In the MathVista authors' files, `prediction` is an answer already normalised from `response`.
_USUAL_RESPONSES = ("response", "prediction", "pred", "output")
_OFTEN_GOLD = ("answer", "label")

_LIKE_A_SHORT_ANSWER = re.compile(
    r"(final|short|extract(ed)?|parsed|pred(icted)?|model|boxed|clean(ed)?)_?(ans(wer)?|label|choice|option"
    r"|letter|pred(iction)?)|answer_(pred|extracted|final|short)|extracted"
)
_LIKE_A_PREDICTION = re.compile(
    r"(^|_)(pred(s|ict.*)?|responses?|outputs?|guess|completion|generat(ed|ion)|extract(ed|ion)|res)(_|$)"
    r"|(model|final|my|llm|system)_?(answer|label|choice|response|output|pred)"
)
#: Fields that say something about a prediction, and cannot be one.
_BOOKKEEPING = re.compile(
    r"^$|^unnamed:|^__index|(^|_)(id|index|time|timestamp|seconds|ms|latency|tokens|length|confidence|score"
    r"|prob|probability|logprobs|prompt|query|question|image|split|reasoning|rationale|explanation"
    r"|justification|notes?|comments?|error|meta_?data|meta)(_|$)"
)
#: Whatever its name, a field that equals `answer` or `label` in this share of rows could be a prediction.
_ECHO_SHARE = 0.1
#: A text is long from this many words, or in a script without spaces from this many characters.
_LONG_WORDS = 4
_LONG_CHARACTERS = 40
_VALUES_TRIED = 20


def telling_names(benchmark: Benchmark) -> tuple[str, ...]:
    """The names that surely mean a prediction, the preferred one first."""
    return (*_own_name(benchmark), *_short_names(benchmark), *_response_names(benchmark))


def answer_names(benchmark: Benchmark) -> tuple[str, ...]:
    return (*telling_names(benchmark), BARE, *_gold_names(benchmark))


def is_named_like_a_prediction(name: str) -> bool:
    is_alike = _LIKE_A_PREDICTION.search(name) or _LIKE_A_SHORT_ANSWER.fullmatch(name)
    return bool(is_alike) and not _BOOKKEEPING.search(name)


def _own_name(benchmark: Benchmark) -> tuple[str, ...]:
    own = fold(benchmark.prediction_field)
    return () if own in (fold(benchmark.answer_field), *_USUAL) else (own,)


def _short_names(benchmark: Benchmark, names: Sequence[str] = _SHORT_ANSWERS) -> list[str]:
    """Without the data set's own fields: its `final_answer` is gold."""
    taken = set(map(fold, (benchmark.answer_field, *benchmark.known_fields)))
    return [] if benchmark.reads == "responses" else [name for name in names if name not in taken]


def _response_names(benchmark: Benchmark) -> tuple[str, ...]:
    if benchmark.reads != "answers":
        return (*_TOOL_RESPONSES, *_USUAL_RESPONSES)
    own = fold(benchmark.prediction_field)
    return (*sorted(_USUAL, key=lambda name: name != own), *_TOOL_RESPONSES)


def _gold_names(benchmark: Benchmark) -> tuple[str, ...]:
    return tuple(dict.fromkeys((fold(benchmark.answer_field), *_OFTEN_GOLD)))


@dataclass(frozen=True)
class AnswerChooser:
    benchmark: Benchmark
    sample: Sample
    search: Search

    def choose(self, chosen: str) -> str:
        if chosen:
            return self.sample.chosen(chosen, "prediction")
        return (
            self._own_field() or self._short_or_usual_field() or self._bare_values() or self._only_candidate()
        )

    def better_names(self, path: str) -> set[str]:
        """Fields that would have been read instead, had the sample shown them."""
        names = telling_names(self.benchmark)
        better = names[: names.index(path)] if path in names else names
        return {name for name in better if not self.sample.has(name)}

    def holds_responses(self, path: str) -> bool:
        if self.benchmark.reads != "either":
            return self.benchmark.reads == "responses"
        if path in _response_names(self.benchmark):
            return True
        if path in ("res", fold(self.benchmark.prediction_field)) or "extract" in path:
            return False
        tells_nothing = (
            path == BARE or re.search("answer|label", path) or _LIKE_A_SHORT_ANSWER.fullmatch(path)
        )
        return self._is_long(path) if tells_nothing else True

    def _own_field(self) -> str | None:
        return next(filter(self.sample.has, _own_name(self.benchmark)), None)

    def _short_or_usual_field(self) -> str | None:
        """A short answer is preferred to the response that it was taken from."""
        short = list(filter(self.sample.has, _short_names(self.benchmark)))
        usual = list(filter(self.sample.has, _response_names(self.benchmark)))
        if not short and not usual:
            return None
        alike = _short_names(self.benchmark, list(filter(_LIKE_A_SHORT_ANSWER.fullmatch, self.sample.names)))
        if len(fields := [*short, *usual[:1], *alike]) == 1:
            return fields[0]
        filled = [path for path in fields if any(self._texts(path))] or fields
        best = next((path for path in filled if not self._is_long(path)), filled[0])
        if usual and best != usual[0]:
            read, passed = (quote(self.sample.spelled(path)) for path in (best, usual[0]))
            self.search.findings.warn(f"The short answers in {read} were read, and not the field {passed}.")
        return best

    def _bare_values(self) -> str | None:
        # A stray null in a list of records is a bare value too, but has no key.
        return BARE if self.sample.has(BARE) and any(map(self.sample.has, (KEY, LINE))) else None

    def _only_candidate(self) -> str:
        """No name is sure, so a field is read only if no other could be the prediction."""
        own = self.benchmark.prediction_field
        if self.benchmark.answer_shape and self.sample.has(fold(own)):
            return fold(own)
        alike = [name for name in self.sample.names if is_named_like_a_prediction(name) and self._fits(name)]
        gold_like = list(filter(self.sample.has, _gold_names(self.benchmark)))
        if self.benchmark.reads == "responses" and not {"extraction", "res"}.isdisjoint(alike):
            alike, gold_like = [name for name in alike if name not in _SHORT_ANSWERS], []
        short = _short_names(self.benchmark, list(filter(_LIKE_A_SHORT_ANSWER.fullmatch, alike)))
        if len(short) == 1 and all(self._is_long(name) for name in alike if name not in short):
            alike = short
        candidates = alike or (gold_like and [*gold_like, *self._unexplained_fields(gold_like[0])])
        if not candidates:
            raise self.sample.lacks("prediction", f"Give each row its answer in {quote(own)}")
        names = first_few(list(map(self.sample.spelled, candidates)))
        if len(candidates) > 1:
            fix = f"Name the right one {quote(own)}, or {HOW_TO_CHOOSE.format('prediction')}."
            raise Refusal(Problem(f"Any of {names} could be the prediction.", fix))
        if candidates[0] != fold(own):
            caution = "" if alike else " Make sure that it holds your answers, and not the gold."
            self.search.findings.warn(f"There is no field {quote(own)}, so {names} was read.{caution}")
        return candidates[0]

    def _unexplained_fields(self, gold_like: str) -> Iterator[str]:
        known, records = set(map(fold, self.benchmark.known_fields)), self.sample.records
        answered = [record.fields for record in records if record.fields.get(gold_like)]
        for name in self.sample.names:
            if name in known or self.search.knows(name) or not self._fits(name):
                continue
            if self.benchmark.answer_shape and not list(self._filled_values(name)):
                continue
            echoes = sum(fields.get(name) == fields[gold_like] for fields in answered)
            # A field like `model` that never changes is a name, and no answer.
            is_model = (
                name.endswith("model") and len({one.text(name) for one in records if one.has(name)}) == 1
            )
            is_echo = name and _ECHO_SHARE * len(records) <= echoes < len(records)
            if is_echo or not (_BOOKKEEPING.search(name) or is_model):
                yield name

    def _fits(self, path: str) -> bool:
        """False for a field whose first values all have another shape than an answer's."""
        if not (shape := self.benchmark.answer_shape):
            return True
        for value in islice(self._filled_values(path), _VALUES_TRIED):
            with suppress(WrongShape):
                shape.read(value)
                return True
        return not any(self._texts(path))

    def _filled_values(self, path: str) -> Iterator[object]:
        values = (reply_value(record.get(path)) for record in self.sample.records)
        return (one for one in values if one != [] and not is_blank(one))

    def _texts(self, path: str) -> Iterator[str]:
        for record in self.sample.records:
            try:
                yield reply_text(record.get(path)).strip()
            except UnknownObject:
                yield record.text(path)

    def _is_long(self, path: str) -> bool:
        texts = list(filter(None, self._texts(path)))
        long = sum(len(text) >= _LONG_CHARACTERS or len(text.split()) >= _LONG_WORDS for text in texts)
        return 2 * long > len(texts)

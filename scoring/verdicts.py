"""Verdicts on answers, from people and models, and `judged_accuracy`, which goes by them."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Literal, NamedTuple

import numpy as np

from scoring.benchmark import Benchmark, Column, GradingContext
from scoring.data import Gold, Item, Predictions
from scoring.item_scores import Columns, Floats, ItemScores
from scoring.metric import FromSums, Metric
from scoring.metrics.answer_accuracy import answer_accuracy

Source = Literal["person", "model"]

JUDGED = "judged_accuracy"
#: For each item, the share of its repeats that this source decided.
_DECIDED_BY: dict[Source, str] = {"person": "judged_by_person", "model": "judged_by_model"}
_KINDS: dict[str, Source] = {"person": "person", "human": "person", "model": "model", "llm": "model"}


class Case(NamedTuple):
    """What a verdict is about."""

    item_id: str
    gold_key: str
    text: str

    @classmethod
    def of(cls, benchmark: Benchmark, item: Item, text: str) -> "Case":
        return cls(item.id, gold_key(benchmark, item), text.strip())


@dataclass(frozen=True)
class Verdict:
    case: Case
    is_correct: bool
    #: `person` or `model`, and a name after a colon.
    by: str = "person"

    @property
    def stated_source(self) -> Source | None:
        return _KINDS.get(self.by.partition(":")[0].strip().lower())

    @property
    def source(self) -> Source:
        return self.stated_source or "person"

    @property
    def standing(self) -> int:
        """A bare name may be a person's or a model's, and so stands between the two."""
        return {"person": 2, None: 1, "model": 0}[self.stated_source]


class Pool:
    """Verdicts, and what they decide together."""

    def __init__(self, verdicts: Iterable[Verdict] = ()) -> None:
        self.verdicts = tuple(verdicts)
        self._by_case: dict[Case, list[Verdict]] = defaultdict(list)
        for verdict in self.verdicts:
            self._by_case[verdict.case].append(verdict)

    def deciding(self, case: Case) -> Verdict | None:
        """One of the majority, among those of the highest standing that have a majority."""
        verdicts = self._by_case.get(case, ())
        for standing in sorted({one.standing for one in verdicts}, reverse=True):
            peers = [one for one in verdicts if one.standing == standing]
            if lead := sum(1 if one.is_correct else -1 for one in peers):
                return next(one for one in peers if one.is_correct == (lead > 0))
        return None

    @cached_property
    def decisions(self) -> Mapping[Case, Verdict]:
        """One verdict for each case that it decides, by its source and without a name."""
        deciding = filter(None, map(self.deciding, self._by_case))
        return {one.case: Verdict(one.case, one.is_correct, one.source) for one in deciding}

    @cached_property
    def digest(self) -> str:
        """Names what it decides, in whatever order and by whichever names the verdicts came."""
        return _digest(sorted((*one.case, one.is_correct, one.source) for one in self.decisions.values()))

    def valid_on(self, benchmark: Benchmark, gold: Gold) -> "Pool":
        """Without the verdicts that are void on this gold."""
        judged = {case.item_id for case in self._by_case}
        keys = {item.id: gold_key(benchmark, item) for item in gold.items if item.id in judged}
        return Pool(one for one in self.verdicts if keys.get(one.case.item_id) == one.case.gold_key)


class GivenAnswer(NamedTuple):
    """One repeat of one item in a run."""

    position: int
    case: Case
    is_accepted_by_rules: bool


def gold_key(benchmark: Benchmark, item: Item) -> str:
    """It changes with whatever could change a verdict."""
    view = benchmark.view(item.fields)
    # With a letter first, so that a spreadsheet never takes it for a number.
    return f"g{_digest([sorted(item.answers), view.question, view.options])}"


def given_answers(
    benchmark: Benchmark, gold: Gold, predictions: Predictions, scores: ItemScores | None = None
) -> Iterator[GivenAnswer]:
    """Those that are not blank. The run's `scores` save grading it again. No model is loaded."""
    most = max(map(len, predictions.answers.values()), default=0)
    for repeat in range(most):
        texts = {key: one[repeat : repeat + 1] for key, one in predictions.answers.items() if one[repeat:]}
        accepted = _by_rules(
            benchmark, gold, replace(predictions, answers=texts), scores if most == 1 else None
        )
        for position, item in enumerate(gold.items):
            if (text := texts.get(item.id, ("",))[0]).strip():
                yield GivenAnswer(position, Case.of(benchmark, item, text), bool(accepted[position] == 1))


def undecided(answers: Iterable[GivenAnswer], pool: Pool) -> list[Case]:
    """The distinct ones that the rules do not accept and that have no verdict."""
    rejected = dict.fromkeys(one.case for one in answers if not one.is_accepted_by_rules)
    return [case for case in rejected if not pool.deciding(case)]


class _Judged(Benchmark):
    """Goes before a benchmark's own class, which may override any of these, also with a property."""

    metrics: tuple[Metric, ...] = ()
    item_metrics: tuple[str, ...] = ()
    columns: tuple[Column, ...] = ()

    def __init__(self, plain: Benchmark) -> None:
        vars(self).update(vars(plain))
        self._plain = plain
        self.metrics = (*plain.metrics, Metric(JUDGED, "Judged accuracy", compute=FromSums.mean(JUDGED)))
        self.item_metrics = (*plain.item_metrics, JUDGED)
        self.columns = (*plain.columns, Column(JUDGED, "Judged acc.", JUDGED))

    @property
    def signature(self) -> str:
        return self._plain.signature

    def grade(self, gold: Gold, predictions: Predictions, context: GradingContext) -> ItemScores:
        return self._plain.grade(gold, predictions, context)

    def tallies(self, scores: ItemScores) -> Columns:
        return {**self._plain.tallies(without_verdicts(scores)), JUDGED: scores.columns[JUDGED]}

    def aggregate(self, sums: Columns, count: Floats) -> dict[str, Floats]:
        own = {name: total for name, total in sums.items() if name != JUDGED}
        return {**self._plain.aggregate(own, count), JUDGED: sums[JUDGED] / count}


@cache
def _judged_class(own: type[Benchmark]) -> type[_Judged]:
    # Under the same name, as it grades the same, and so is as much a built-in benchmark.
    return type(
        own.__name__, (_Judged, own), {"__module__": own.__module__, "__qualname__": own.__qualname__}
    )


def with_judged_accuracy(benchmark: Benchmark) -> Benchmark:
    """The benchmark, for summing up and showing scores that have been through `apply_verdicts`."""
    own: type = type(benchmark)
    return benchmark if isinstance(benchmark, _Judged) else _judged_class(own)(benchmark)


def apply_verdicts(
    benchmark: Benchmark, gold: Gold, predictions: Predictions, scores: ItemScores, pool: Pool
) -> ItemScores:
    columns = {name: np.zeros(len(gold.items)) for name in (JUDGED, *_DECIDED_BY.values())}
    for position, case, is_accepted in given_answers(benchmark, gold, predictions, scores):
        verdict = pool.deciding(case)
        columns[JUDGED][position] += verdict.is_correct if verdict else is_accepted
        if verdict:
            columns[_DECIDED_BY[verdict.source]][position] += 1
    repeats = np.array([max(len(predictions.answers.get(item_id, ())), 1) for item_id in gold.ids])
    return replace(
        scores, columns={**scores.columns, **{name: one / repeats for name, one in columns.items()}}
    )


def without_verdicts(scores: ItemScores) -> ItemScores:
    """As they were before `apply_verdicts`."""
    added = (JUDGED, *_DECIDED_BY.values())
    return replace(scores, columns={name: one for name, one in scores.columns.items() if name not in added})


def count_sources(scores: ItemScores, positions: list[int] | None = None) -> dict[str, int]:
    """How many of the items at `positions`, or of all, each source decided. Empty without verdicts."""
    if JUDGED not in scores.columns:
        return {}
    chosen = slice(None) if positions is None else positions
    counts: dict[str, int] = {
        source: round(scores.columns[name][chosen].sum()) for source, name in _DECIDED_BY.items()
    }
    return counts | {"rules": max(len(scores.columns[JUDGED][chosen]) - sum(counts.values()), 0)}


def accuracy_metric(benchmark: Benchmark) -> str | None:
    """The metric that says best how often a run is right."""
    names = {metric.name for metric in benchmark.metrics}
    return JUDGED if JUDGED in names else rules_metric(benchmark)


def rules_metric(benchmark: Benchmark) -> str | None:
    """The metric that is the mean of its `correctness`."""
    names = {metric.name for metric in benchmark.metrics}
    return next((name for name in (benchmark.correctness, "accuracy") if name in names), None)


def correctness_in(scores: ItemScores, benchmark: Benchmark) -> Floats:
    """For each item, the share of its repeats that are right: by verdicts, where the scores have them."""
    return scores.columns[JUDGED if JUDGED in scores.columns else benchmark.correctness]


def signature_with(signature: str, digest: str) -> str:
    """An empty digest stands for no verdicts."""
    return f"{signature}|verdicts:{digest}" if digest else signature


def _by_rules(
    benchmark: Benchmark, gold: Gold, predictions: Predictions, scores: ItemScores | None
) -> Floats:
    if scores is None and benchmark.grades_inline:
        scores = benchmark.grade(gold, predictions, GradingContext())
    is_own = scores and benchmark.correctness in scores.columns
    # With a model among its metrics, only `answer_accuracy` is the same with and without that model at hand.
    if scores and is_own and (benchmark.grades_inline or benchmark.correctness == "answer_accuracy"):
        return scores.columns[benchmark.correctness]
    return answer_accuracy(benchmark, gold, predictions)


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:12]

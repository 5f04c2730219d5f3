"""`custom`: an organizer's own benchmark, put together from options and without code."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from functools import partial
from typing import Any

from scoring.benchmark import AnswerInput, Benchmark, Breakdown, GradingContext, ItemView, Metric, Option
from scoring.benchmarks.classification import class_columns, class_scores, hit_tallies
from scoring.benchmarks.fields import lettered, list_of, text_of
from scoring.benchmarks.judging import Readings, items_problem, units_by
from scoring.benchmarks.options import split_list
from scoring.data import Gold, Item, Predictions
from scoring.errors import Problem, Refusal
from scoring.item_scores import Floats, ItemScores
from scoring.metrics import bertscore, rouge
from scoring.metrics.answer_match import (
    Matcher,
    fold,
    match_scorer,
    read_number,
    read_options,
    same_number,
    same_options,
    same_text,
)
from scoring.metrics.references import score_items

#: Each class costs two statistics for every item.
MAX_CLASSES = 100

_CHOICES = {
    "exact_match": "Exact match",
    "option_letters": "Option letters",
    "numeric_match": "Numeric match",
    "macro_f1": "Macro-F1",
    "rouge": "ROUGE",
    "bertscore": "BERTScore",
}
_TEXT_METRICS = {
    "rouge": (Metric("rougeL.f1", "ROUGE-L F1"), Metric("rouge1.f1", "ROUGE-1 F1")),
    "bertscore": (Metric("bertS.f1", "BERTScore F1"),),
}
_GOLD_FORMS = {"option_letters": (read_options, "option letters"), "numeric_match": (read_number, "a number")}


class Custom(Benchmark):
    name = "custom"
    title = "Your own benchmark"
    description = "Answer each item of the organizers' data."
    options = (
        Option("title", "Title", default=title),
        Option("description", "Description", "One sentence on what the task is.", description),
        Option(
            "metrics",
            "Metrics",
            "The first one ranks.",
            "exact_match",
            many=True,
            choices=tuple(_CHOICES.items()),
        ),
        Option("id", "Id field", "Gold without a field called id is numbered from 0.", "id"),
        Option("answer", "Answer field", "A list holds several accepted answers.", "answer"),
        Option("prediction", "Prediction field", "Its name in the files of teams.", "prediction"),
        Option("question", "Question field", default="question"),
        Option("options", "Options field", "A list, or an object keyed by letter.", "options"),
        Option("image", "Image fields", "Each holds a file name.", "image", many=True),
        Option("inputs", "Other input fields", "What else teams may see while gold is hidden.", many=True),
        Option("group", "Group field", "Items that share a value are resampled together."),
        Option(
            "breakdowns", "Breakdown fields", "Scores are also given for each of their values.", many=True
        ),
        Option("tolerance", "Numeric tolerance", "Relative to gold: 0.05 allows 5% either way.", "0"),
    )

    def __init__(self, **options: str) -> None:
        self._options = options
        self._chosen = split_list(options["metrics"])
        self._tolerance = _read_tolerance(options["tolerance"])
        self.title, self.description = options["title"], options["description"]

        self.id_field, self.answer_field = options["id"], options["answer"]
        self.prediction_field, self.question_field = options["prediction"], options["question"]
        self.numbers_rows = self.id_field == "id"
        self.image_fields = split_list(options["image"])
        shown = (options["question"], options["options"], *self.image_fields, *split_list(options["inputs"]))
        self.input_fields = tuple(dict.fromkeys(shown))
        # Groups may hint at answers, as the pairs of SciClaimEval do.
        self.optional_input_fields = tuple({options["group"]} - {"", *shown})
        _refuse_exposed_answer(self.answer_field, (self.id_field, options["group"], *shown))
        self.breakdowns = tuple(map(self._breakdown, split_list(options["breakdowns"])))

        self.metrics = tuple(
            metric
            for name in self._chosen
            for metric in _TEXT_METRICS.get(name, [Metric(name, _CHOICES[name])])
        )
        self.primary = self.metrics[0].name
        self._means = tuple(metric.name for metric in self.metrics if metric.name != "macro_f1")
        self.item_metrics = ("correct", *self._means)
        self.as_percent = self._chosen[0] not in _TEXT_METRICS
        self.uses_model = "bertscore" in self._chosen

    def grade(self, gold: Gold, predictions: Predictions, context: GradingContext) -> ItemScores:
        matchers = self._matchers()
        scorers = [match_scorer(name, matcher) for name, matcher in matchers.items()]
        scorers += [rouge.rouge_scores] if "rouge" in self._chosen else []
        scorers += [bertscore.bert_scores] if self.uses_model else []
        scored: dict[str, Floats] = {}
        for scorer in scorers:
            scored |= score_items(scorer, gold, predictions, context)
        columns = {"correct": scored[next(iter(matchers))], **{name: scored[name] for name in self._means}}
        if "macro_f1" in self._chosen:
            truths = [_class_of(item) for item in gold.items]
            predicted = Readings.of(gold, predictions, lambda text, _: fold(text)).answers
            columns |= class_columns(sorted(set(truths) - {""}), truths, predicted)
        return ItemScores(columns)

    def prepare(self, gold: Gold, context: GradingContext) -> None:
        if self.uses_model:
            bertscore.embed_references((answer for item in gold.items for answer in item.answers), context)

    def tallies(self, scores: ItemScores) -> Mapping[str, Floats]:
        return {**scores.columns, **hit_tallies(scores.columns)}

    def aggregate(self, sums: Mapping[str, Floats], count: Floats) -> dict[str, Floats]:
        return {
            metric.name: _macro_f1(sums) if metric.name == "macro_f1" else sums[metric.name] / count
            for metric in self.metrics
        }

    def units(self, gold: Gold) -> Sequence[str]:
        return units_by(gold, lambda item: text_of(item.fields.get(self._options["group"])))

    def check_gold(self, items: Sequence[Item]) -> Iterable[Problem]:
        answered = [item for item in items if _class_of(item)]
        if not answered:
            return
        yield from self._absent_fields(items)
        if "macro_f1" in self._chosen:
            yield from _check_classes(answered)
        if self.primary in _GOLD_FORMS:
            read, form = _GOLD_FORMS[self.primary]
            unmatchable = (item for item in answered if all(read(text) is None for text in item.answers))
            yield from items_problem(unmatchable, f"the answer is not {form}", "Rank by another metric.")

    def settings(self) -> Mapping[str, Any]:
        return {
            "metrics": ",".join(self._chosen),
            **({"tolerance": self._tolerance} if "numeric_match" in self._chosen else {}),
            **(rouge.SETTINGS if "rouge" in self._chosen else {}),
            **(bertscore.SETTINGS if self.uses_model else {}),
        }

    def view(self, fields: Mapping[str, Any]) -> ItemView:
        others = [name for name in split_list(self._options["inputs"]) if text_of(fields.get(name))]
        return ItemView(
            question=text_of(fields.get(self._options["question"])),
            context="\n".join(f"{name}: {text_of(fields[name])}" for name in others),
            options=lettered(fields.get(self._options["options"])),
        )

    def answer_input(self, fields: Mapping[str, Any]) -> AnswerInput:
        """Unless letters are graded, the gold may hold an option's letter or its text."""
        options = self.view(fields).options
        by_letter = bool(options) and "option_letters" in self._chosen
        return AnswerInput(choices=options, many=by_letter, takes_text=not by_letter)

    def _matchers(self) -> dict[str, Matcher]:
        """The chosen tests of right and wrong, in order. Without one, exact match decides `correct`."""
        matchers: dict[str, Matcher] = {
            "exact_match": same_text,
            "option_letters": same_options,
            "numeric_match": partial(_close_number, self._tolerance),
        }
        names = [name for name in self._chosen if name in matchers] or ["exact_match"]
        return {name: matchers[name] for name in names}

    def _breakdown(self, field: str) -> Breakdown:
        label = field.replace("_", " ").capitalize()
        if field == self.answer_field:
            return Breakdown(field, label, lambda item: filter(None, item.answers), reveals_gold=True)
        return Breakdown(field, label, lambda item: list_of(item.fields.get(field)))

    def _absent_fields(self, items: Sequence[Item]) -> Iterator[Problem]:
        """A field that the organizer named and no item has is a slip of the pen."""
        present = {self.id_field, self.answer_field}.union(*(item.fields for item in items))
        defaults = {option.name: option.default for option in self.options}
        for key in ("question", "options", "image", "inputs", "group", "breakdowns"):
            for field in split_list(self._options[key]):
                if field not in present and field != defaults[key]:
                    fix = f"Its fields are {', '.join(sorted(present))}."
                    yield Problem(f"The option {key} names {field!r}, which the gold does not have.", fix)


def _refuse_exposed_answer(answer_field: str, shown_fields: Iterable[str]) -> None:
    if answer_field.casefold() in map(str.casefold, shown_fields):
        what = f"The answer field {answer_field!r} is also named as a field that teams are shown."
        raise Refusal(Problem(what, "Name it in the option answer alone."))


def _read_tolerance(text: str) -> float:
    tolerance = read_number(text)
    if tolerance is None or "%" in text or not 0 <= tolerance < 1:
        raise Refusal(
            Problem(f"The option tolerance cannot be {text!r}.", "Give a fraction below 1, as 0.05.")
        )
    return float(tolerance)


def _close_number(tolerance: float, prediction: str, reference: str) -> bool:
    value, target = read_number(prediction), read_number(reference)
    if not tolerance or value is None or target is None or not all(map(math.isfinite, (value, target))):
        return same_number(prediction, reference)
    return abs(value - target) <= Decimal(str(tolerance)) * abs(target)


def _class_of(item: Item) -> str:
    return fold(item.answers[0]) if item.answers else ""


def _check_classes(items: Sequence[Item]) -> Iterator[Problem]:
    fix = "Leave out macro_f1."
    several = (item for item in items if len(item.answers) > 1)
    yield from items_problem(several, "there are several answers, where macro-F1 needs one class", fix)
    if (count := len(set(map(_class_of, items)))) > MAX_CLASSES:
        yield Problem(f"The gold has {count:,} different answers; macro-F1 takes {MAX_CLASSES} classes.", fix)


def _macro_f1(sums: Mapping[str, Floats]) -> Floats:
    """The mean over the gold's classes that these items have or were given."""
    classes = class_scores(sums)
    macro: Floats = classes.f1.sum(axis=0) / (classes.occurrences > 0).sum(axis=0)
    return macro

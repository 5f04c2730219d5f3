"""What a benchmark declares, and what it does unless it says otherwise."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

from scoring.answer_view import AnswerView
from scoring.data import Gold, Item, Predictions
from scoring.errors import Problem
from scoring.item_scores import Columns, Floats, ItemScores
from scoring.metric import Display, FromSums, Metric
from scoring.shapes import Shape, stored

#: Called with the name of a step, the work done in it, and its total.
Progress = Callable[[str, int, int], None]


def no_progress(step: str, done: int, total: int) -> None:
    """The progress callback of a caller that is not watching."""


@dataclass(frozen=True, kw_only=True)
class GradingContext:
    """How grading is carried out. Nothing here changes a score."""

    progress: Progress = no_progress
    cache_dir: Path | None = None
    engine: Literal["tuned", "reference"] = "tuned"


@dataclass(frozen=True)
class Breakdown:
    name: str
    label: str
    #: The categories of an item. By default, the value or values of the field called `name`.
    read: Callable[[Item], Iterable[str]] | None = None
    #: Whether the categories reveal answers. If so, they are shown only with public gold.
    reveals_gold: bool = False

    def categories(self, item: Item) -> list[str]:
        if self.read:
            return list(dict.fromkeys(self.read(item)))
        value = item.fields.get(self.name)
        values = value if isinstance(value, list) else [value]
        names = (str(one).lower() if isinstance(one, bool) else str(one) for one in values if one is not None)
        return list(dict.fromkeys(name for name in names if name))


@dataclass(frozen=True)
class Column:
    """A column of the leaderboard: a metric over all items, or over one category of a breakdown."""

    #: Its name in addresses, exports and reported results.
    key: str
    label: str
    metric: str
    #: The heading that it shares with its neighbours.
    group: str = ""
    #: A breakdown's name and one of its categories.
    within: tuple[str, str] | None = None


@dataclass(frozen=True, kw_only=True)
class ItemView:
    """An item as a person or a model is shown it."""

    question: str
    caption: str = ""
    context: str = ""
    #: The text of each option, by the answer that picks it.
    options: tuple[tuple[str, str], ...] = ()
    licence: str = ""
    licence_url: str = ""
    credit: str = ""
    credit_url: str = ""


@dataclass(frozen=True, kw_only=True)
class AnswerInput:
    """How a person answers an item."""

    #: The answers to pick from, each with its label.
    choices: tuple[tuple[str, str], ...] = ()
    #: Whether several may be picked. They are joined by commas.
    many: bool = False
    takes_text: bool = False
    hint: str = ""


@dataclass(frozen=True)
class Option:
    """A setting that an organizer gives as text, described well enough to build a form from."""

    name: str
    label: str
    help: str = ""
    default: str = ""
    #: Whether the value is a comma-separated list.
    many: bool = False
    #: The allowed values, each with its label. Empty where any text will do.
    choices: tuple[tuple[str, str], ...] = ()
    #: Where the first of several choices has a role of its own: the label under which a form asks for it.
    first_label: str = ""
    #: A regular expression for values that are allowed besides the choices.
    pattern: str = ""
    #: Where the default depends on other options: gives it, from their texts.
    default_given: Callable[[Mapping[str, str]], str] | None = None


class Benchmark:
    """Subclass this, set `name` and `title`, and write `grade`."""

    name: str
    title: str
    #: One sentence that tells a visitor what the task is.
    description: str = ""
    #: Raise it whenever the same files would get another score.
    version: int = 1
    #: Each reaches the constructor as a keyword argument, with its default where it was not given.
    options: tuple[Option, ...] = ()

    id_field: str = "id"
    answer_field: str = "answer"
    #: The benchmark's own name for a prediction, as in the template file.
    prediction_field: str = "prediction"
    #: Whether gold without an id field is numbered from 0.
    numbers_rows: bool = False
    #: What it grades. `either` is short answers where a file has them, and whole responses otherwise.
    reads: Literal["answers", "responses", "either"] = "answers"
    #: Where an answer is a number or a list, every file is checked against this.
    answer_shape: Shape | None = None
    #: Whether a file may have one answer on each line, for the items in the order of their sorted ids.
    reads_lines: bool = False

    #: What teams may see of an item, besides its id, while gold is hidden.
    input_fields: tuple[str, ...] = ("question", "image")
    #: Inputs that hint at the answer, given out with hidden gold only if the organizer chooses.
    optional_input_fields: tuple[str, ...] = ()
    #: The data set's remaining fields, so that they are not mistaken for the prediction.
    other_fields: tuple[str, ...] = ()
    #: Labels for the input fields whose names are unclear.
    field_labels: Mapping[str, str] = {}
    image_fields: tuple[str, ...] = ("image",)
    question_field: str = "question"
    #: The breakdown, and the field if there is one, that says what kind of figure an item shows.
    figure_type_field: str = "figure_type"
    #: The predictions that stand for a person's "cannot be answered" and "I don't know". A blank is wrong.
    unanswerable: str = ""
    unknown: str = ""

    metrics: tuple[Metric, ...] = (Metric("accuracy", "Accuracy", compute=FromSums.mean("correct")),)
    primary: str = "accuracy"
    breakdowns: tuple[Breakdown, ...] = ()
    #: The statistics of `grade` that are an item's own scores; others only serve the metrics.
    item_metrics: tuple[str, ...] = ("correct",)
    #: The statistic that is 1 for a right answer and 0 for a wrong one.
    correctness: str = "correct"
    #: Whether pages write 80.3 or 0.8035, for a metric that declares no display.
    as_percent: bool = True

    #: The default of the five below. A subclass may set any of the six as a plain attribute.
    uses_model = cached_property(lambda self: any(metric.needs_model for metric in self.metrics))
    #: Which workers grade it: `quick` or `model`.
    lane = cached_property(lambda self: "model" if self.uses_model else "quick")
    #: Whether a worker calls `prepare` for each gold version.
    prepares_gold = cached_property(lambda self: bool(self.uses_model))
    #: Whether a worker must have the BERTScore model loaded before it grades.
    needs_bertscore = cached_property(lambda self: bool(self.uses_model))
    #: Whether `Limits.answer_text_bytes` applies to its predictions.
    limits_answer_text = cached_property(lambda self: bool(self.uses_model))
    #: Whether grading is cheap enough to run outside a worker, as for an agent's reward.
    grades_inline = cached_property(lambda self: not self.uses_model)
    #: The model that a worker loads if `needs_bertscore`: a key of `scoring.metrics.bertscore.MODELS`.
    bertscore_model: str = "roberta-large"

    def grade(self, gold: Gold, predictions: Predictions, context: GradingContext) -> ItemScores:
        raise NotImplementedError

    def prepare(self, gold: Gold, context: GradingContext) -> None:
        """Do ahead of time the work on the gold that every submission shares."""

    def without_model(self) -> "Benchmark | None":
        """One that loads no model, and gives exactly this one's values for the metrics that need none."""
        return None

    def tallies(self, scores: ItemScores) -> Columns:
        """The per-item numbers that are summed for `aggregate` and `confusion`."""
        tallies = dict(scores.columns)
        for terms in dict.fromkeys(one.terms for one in self._from_sums().values() if one.terms):
            tallies.update(terms(scores.columns))
        return tallies

    def aggregate(self, sums: Columns, count: Floats) -> dict[str, Floats]:
        """The metrics of sums, element-wise over many sets of items. NaN where undefined."""
        values = {name: one.combine(sums, count) for name, one in self._from_sums().items()}
        is_complete = self.metrics and all(metric.compute or metric.mean for metric in self.metrics)
        return values if is_complete else {"accuracy": sums["correct"] / count, **values}

    def _from_sums(self) -> dict[str, FromSums]:
        return {one.name: one.compute for one in self.metrics if isinstance(one.compute, FromSums)}

    def confusion(self, sums: Mapping[str, float]) -> dict[str, dict[str, float]] | None:
        """Counts by gold class, then by predicted class."""
        return None

    def units(self, gold: Gold) -> Sequence[str]:
        """For each item, the name of the group that it is resampled and assigned with."""
        return gold.ids

    def check_gold(self, items: Sequence[Item]) -> Iterable[Problem]:
        """What makes these items impossible to grade."""
        return ()

    def gold_warnings(self, items: Sequence[Item]) -> Iterable[str]:
        """What the organizer should know about items that can be graded."""
        return ()

    def complaint_about(self, prediction: str) -> str:
        """Why it is wrong whatever the gold, such as "not one letter". Teams are told on upload."""
        return ""

    def finds_valid_answer(self, predictions: Predictions, items: Iterable[Item]) -> bool:
        """Whether any prediction could be right. `items` have their inputs alone, and are costly to fetch."""
        texts = (text for repeats in predictions.answers.values() for text in repeats)
        return any(text.strip() and not self.complaint_about(text) for text in texts)

    def takes_list(self, fields: Mapping[str, Any]) -> bool:
        """Whether a list in this item's gold is one answer, and not several accepted ones."""
        return False

    def settings(self) -> Mapping[str, Any]:
        """All else that decides a score, for the signature."""
        return {}

    def view(self, fields: Mapping[str, Any]) -> ItemView:
        """Lay out an item, from input fields alone."""
        return ItemView(question=str(fields.get("question") or ""))

    def answer_input(self, fields: Mapping[str, Any]) -> AnswerInput:
        """From `input_fields` alone, so that it does not reveal the answer."""
        options = self.view(fields).options
        return AnswerInput(choices=options, takes_text=not options)

    def as_prediction(self, answer: str) -> str:
        """A person's answer or the gold's, as the grader expects it. Blank if it has the wrong shape."""
        if not (shape := self.answer_shape):
            return answer
        parsed = shape.load(answer, is_gold=True)
        return "" if parsed is None else stored(shape.best_answer(parsed))

    def as_gold(self, answer: str, item: Item) -> str:
        """An answer that a run gave, spelled as the item's gold would have to be for it to be right."""
        parsed = self.answer_shape and self.answer_shape.load(answer, is_gold=True)
        return answer if parsed is None else stored(parsed)

    def gold_value(self, item: Item) -> Any:
        """The item's answer as a JSON file of gold has it, so that it is read the same again."""
        parsed = self.answer_shape and self.answer_shape.load(item.answers[0], is_gold=True)
        if parsed is not None:
            return parsed
        return item.answers[0] if len(item.answers) == 1 else list(item.answers)

    def view_answer(self, answer: str, fields: Mapping[str, Any], gold: str = "") -> AnswerView:
        """Lay out a stored answer to the item with these input fields. Given `gold`, the view reveals it."""
        shape = self.answer_shape
        if not shape or (parsed := shape.load(answer, is_gold=True)) is None:
            return AnswerView(text=answer)
        return shape.view(parsed, shape.load(gold, is_gold=True), self.marked_text(fields))

    def marked_text(self, fields: Mapping[str, Any]) -> str:
        """The text that an answer's offsets point into."""
        return str(fields.get(self.question_field) or "")

    @property
    def known_fields(self) -> tuple[str, ...]:
        """All of the data set's fields but the id and the answer."""
        named = (*self.input_fields, *self.optional_input_fields, *self.image_fields, *self.other_fields)
        return (*named, *(breakdown.name for breakdown in self.breakdowns))

    @property
    def columns(self) -> tuple[Column, ...]:
        """The customary columns of the benchmark's results table."""
        return tuple(Column(metric.name, metric.label, metric.name) for metric in self.metrics)

    @property
    def signature(self) -> str:
        parts = {"benchmark": self.name, "grader": self.version, **self.settings()}
        return "|".join(f"{key}:{value}" for key, value in parts.items())

    def format(self, value: float | None) -> str:
        """A value in the benchmark's customary style."""
        return (Display("percent", 1) if self.as_percent else Display("fraction", 4)).format(value)

    def metric_named(self, name: str) -> Metric:
        """Ready to format its values. A figure that only `aggregate` gives has the defaults."""
        metric = next((one for one in self.metrics if one.name == name), Metric(name, name))
        return metric if metric.display else replace(metric, display=self)

    def display_of(self, name: str) -> Display:
        """How a metric is shown, for whatever cannot call its `format`."""
        metric = self.metric_named(name)
        if isinstance(metric.display, Display):
            return metric.display
        return Display("percent" if self.as_percent else "fraction", len(metric.format(0).partition(".")[2]))

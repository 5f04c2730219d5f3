"""`custom`: an organizer's own benchmark, put together from options and without code."""

from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, lru_cache
from typing import Any

from scoring.benchmark import AnswerInput, Benchmark, Breakdown, GradingContext, ItemView, Option
from scoring.benchmarks import is_built_in
from scoring.benchmarks.custom_scorers import Grading, Settings
from scoring.benchmarks.fields import lettered, list_of, text_of
from scoring.benchmarks.judging import items_problem, units_by
from scoring.benchmarks.kinds import KINDS, metrics_for
from scoring.benchmarks.kinds.ranking import AT_DEPTH
from scoring.benchmarks.kinds.text import class_of
from scoring.benchmarks.options import split_list
from scoring.data import Gold, Item, Predictions, sorted_ids
from scoring.errors import Problem, Refusal
from scoring.item_scores import Floats, ItemScores
from scoring.metrics import bertscore
from scoring.metrics.answer_match import read_number
from scoring.shapes import Shape

_CHOICES = tuple(dict(choice for kind in KINDS for choice in metrics_for(kind)).items())


class Custom(Benchmark):
    name = "custom"
    title = "Your own benchmark"
    description = "Answer each item of the organizers' data."
    options = (
        Option("title", "Title", default=title),
        Option("description", "Description", "One sentence on what the task is.", description),
        Option(
            "kind",
            "Kind of answer",
            "It decides which metrics fit.",
            "text",
            choices=tuple((name, kind.label) for name, kind in KINDS.items()),
        ),
        Option(
            "metrics",
            "Further metrics",
            "Shown beside the one that ranks.",
            "exact_match",
            many=True,
            choices=_CHOICES,
            first_label="Rank by",
            pattern=AT_DEPTH.pattern,
            default_given=lambda options: metrics_for(options["kind"])[0][0],
        ),
        Option("id", "Id field", "Gold without a field called id is numbered from 0.", "id"),
        Option("answer", "Answer field", "For text, a list holds several accepted answers.", "answer"),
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
        Option("positive", "Positive labels", "Those whose F1 is averaged by positive_f1.", many=True),
        Option("text", "Text field", "For spans, the text that they mark. By default, the question."),
        Option(
            "tokenizer",
            "Words",
            "How ROUGE and token F1 split a text.",
            "default",
            choices=(("default", "As for English"), ("unicode", "In any script")),
        ),
        Option(
            "lines",
            "Files",
            "Lines are matched by position.",
            "false",
            choices=(("false", "Rows with ids"), ("true", "One answer on each line, and no header")),
        ),
        Option(
            "bertscore_model",
            "BERTScore model",
            "Used only if BERTScore is among the metrics.",
            bertscore.DEFAULT_MODEL.name,
            choices=tuple((name, f"{name} ({model.languages})") for name, model in bertscore.MODELS.items()),
        ),
    )

    def __init__(self, **options: str) -> None:
        self._options = options
        self._chosen = split_list(options["metrics"])
        self.bertscore_model = options["bertscore_model"]
        self._kind = KINDS[options["kind"]]
        settings = Settings(
            metrics=self._chosen,
            bertscore_model=self.bertscore_model,
            tolerance=_read_tolerance(options["tolerance"]),
            positive=split_list(options["positive"]),
            tokenizer=options["tokenizer"],
            benchmark=self,
        )
        self._offered = self._kind.scorers(settings)
        _refuse_unfit_metrics(options["kind"], settings, self._offered)
        self._scorers = [self._offered[name] for name in self._chosen]
        if shape := self._kind.shape:
            self.answer_shape = replace(shape, most_entries=min(one.most_entries for one in self._scorers))
        self.reads_lines = options["lines"] == "true"
        self.title, self.description = options["title"], options["description"]

        self.id_field, self.answer_field = options["id"], options["answer"]
        self.prediction_field, self.question_field = options["prediction"], options["question"]
        self.numbers_rows = self.id_field == "id"
        self.image_fields = split_list(options["image"])
        self._other_inputs = tuple(
            dict.fromkeys(filter(None, (options["text"], *split_list(options["inputs"]))))
        )
        shown = (options["question"], options["options"], *self.image_fields, *self._other_inputs)
        self.input_fields = tuple(dict.fromkeys(shown))
        # Groups may hint at answers, as the pairs of SciClaimEval do.
        self.optional_input_fields = tuple({options["group"]} - {"", *shown})
        _refuse_exposed_answer(self.answer_field, (self.id_field, options["group"], *shown))
        self.breakdowns = tuple(
            _breakdown(field, self.answer_field) for field in split_list(options["breakdowns"])
        )

        self.metrics = tuple(metric for scorer in self._scorers for metric in scorer.metrics)
        self.primary = self.metrics[0].name
        own_scores = (name for scorer in self._scorers for name in scorer.item_metrics)
        self.item_metrics = ("correct", *dict.fromkeys(own_scores))
        self.as_percent = self._scorers[0].as_percent
        self.correctness = next((one.item_metrics[0] for one in self._scorers if one.is_match), "correct")

    def grade(self, gold: Gold, predictions: Predictions, context: GradingContext) -> ItemScores:
        grading = Grading(gold, predictions, context, self.answer_shape)
        computed = cache(lambda statistics: statistics(grading))
        columns: dict[str, Floats] = {}
        for scorer in self._scorers:
            columns.update(computed(scorer.statistics))
        match = next((scorer for scorer in self._scorers if scorer.is_match), self._kind.match)
        return ItemScores({"correct": computed(match.statistics)[match.item_metrics[0]], **columns})

    def without_model(self) -> Benchmark | None:
        # A plugin's subclass may grade in another way.
        if not is_built_in(self):
            return None
        kept = (name for name in self._chosen if not self._offered[name].metrics[0].needs_model)
        # It takes at least one, and verdicts can give a metric where no other is left.
        return Custom(
            **{**self._options, "metrics": ",".join(kept) or metrics_for(self._options["kind"])[0][0]}
        )

    @property
    def is_itemwise(self) -> bool:
        """Whether some items can be graded again without the others."""
        return all(scorer.is_itemwise for scorer in self._scorers)

    def prepare(self, gold: Gold, context: GradingContext) -> None:
        if self.prepares_gold:
            bertscore.embed_gold(gold, context, bertscore.MODELS[self.bertscore_model])

    def units(self, gold: Gold) -> Sequence[str]:
        return units_by(gold, lambda item: text_of(item.fields.get(self._options["group"])))

    def check_gold(self, items: Sequence[Item]) -> Iterable[Problem]:
        if self.answer_shape:
            yield from self._absent_fields(items)
            yield from _check_shape(self.answer_shape, items)
            return
        answered = [item for item in items if class_of(item)]
        if not answered:
            return
        yield from self._absent_fields(items)
        for scorer in self._scorers:
            yield from scorer.check_gold(answered)
        read, form = self._scorers[0].reads
        unmatchable = (item for item in answered if all(read(text) is None for text in item.answers))
        yield from items_problem(unmatchable, f"the answer is not {form}", "Rank by another metric.")

    def gold_warnings(self, items: Sequence[Item]) -> Iterable[str]:
        yield from self._kind.gold_warnings(items)
        for scorer in self._scorers:
            yield from scorer.gold_warnings(items)
        if self.reads_lines and (ids := [item.id for item in items]) != sorted_ids(ids):
            yield "The lines of predictions follow the sorted ids, which is not the order of this file."

    def complaint_about(self, prediction: str) -> str:
        if shape := self.answer_shape:
            return f"not {shape.form}" if shape.load(prediction) is None else ""
        forms = [scorer.reads for scorer in self._scorers]
        if any(read(prediction) is not None for read, _ in forms):
            return ""
        return f"not {' or '.join(form for _, form in forms)}"

    def settings(self) -> Mapping[str, Any]:
        chosen = (scorer.settings for name, scorer in self._offered.items() if name in self._chosen)
        kind = {"kind": self._options["kind"]} if self.answer_shape else {}
        own = dict(pair for one in chosen for pair in one.items())
        return {**kind, "metrics": ",".join(self._chosen), **own}

    def view(self, fields: Mapping[str, Any]) -> ItemView:
        others = [name for name in self._other_inputs if text_of(fields.get(name))]
        return ItemView(
            question=text_of(fields.get(self._options["question"])),
            context="\n".join(f"{name}: {text_of(fields[name])}" for name in others),
            options=lettered(fields.get(self._options["options"])),
        )

    def answer_input(self, fields: Mapping[str, Any]) -> AnswerInput:
        """Unless letters are graded, the gold may hold an option's letter or its text."""
        options = self.view(fields).options
        if shape := self.answer_shape:
            choices = options if self._kind.takes_options else ()
            return AnswerInput(choices=choices, many=bool(choices), takes_text=True, hint=shape.hint)
        by_letter = bool(options) and "option_letters" in self._chosen
        return AnswerInput(choices=options, many=by_letter, takes_text=not by_letter)

    def marked_text(self, fields: Mapping[str, Any]) -> str:
        return str(fields.get(self._options["text"] or self.question_field) or "")

    def _absent_fields(self, items: Sequence[Item]) -> Iterator[Problem]:
        """A field that the organizer named and no item has is a typing mistake."""
        present = {self.id_field, self.answer_field}.union(*(item.fields for item in items))
        defaults = {option.name: option.default for option in self.options}
        for key in ("question", "options", "image", "inputs", "text", "group", "breakdowns"):
            for field in split_list(self._options[key]):
                if field not in present and field != defaults[key]:
                    fix = f"Its fields are {', '.join(sorted(present))}."
                    yield Problem(f"The option {key} names {field!r}, which the gold does not have.", fix)


@lru_cache(maxsize=256)
def _breakdown(field: str, answer_field: str) -> Breakdown:
    """The same object for every instance of the benchmark, so that they share its cached categories."""
    label = field.replace("_", " ").capitalize()
    if field == answer_field:
        return Breakdown(field, label, lambda item: filter(None, item.answers), reveals_gold=True)
    return Breakdown(field, label, lambda item: list_of(item.fields.get(field)))


def _check_shape(shape: Shape, items: Sequence[Item]) -> Iterator[Problem]:
    several = (item for item in items if len(item.answers) > 1)
    yield from items_problem(several, "there are several answers", "Give one. Only text has alternatives.")
    fits = cache(lambda text: shape.load(text, is_gold=True) is not None)
    unfit = (item for item in items if not all(map(fits, item.answers)))
    yield from items_problem(unfit, f"the answer is blank or not {shape.form}", shape.hint)


def _refuse_unfit_metrics(kind: str, settings: Settings, offered: Container[str]) -> None:
    for name in settings.metrics:
        if name not in offered:
            fitting = " or ".join(other for other in KINDS if name in KINDS[other].scorers(settings))
            fix = f"Set the option kind to {fitting}, or choose from {', '.join(dict(metrics_for(kind)))}."
            raise Refusal(Problem(f"The metric {name} does not fit the kind {kind}.", fix))
    if "positive_f1" in settings.metrics and not settings.positive:
        fix = "Name the labels whose F1 counts, as in positive=1 or positive=favor,against."
        raise Refusal(Problem("The metric positive_f1 needs the option positive.", fix))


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

"""`custom`: an organizer's own benchmark, put together from options and without code."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any

from scoring.benchmark import AnswerInput, Benchmark, Breakdown, GradingContext, ItemView, Option
from scoring.benchmarks.custom_scorers import class_of, scorers
from scoring.benchmarks.fields import lettered, list_of, text_of
from scoring.benchmarks.judging import items_problem, units_by
from scoring.benchmarks.options import split_list
from scoring.data import Gold, Item, Predictions
from scoring.errors import Problem, Refusal
from scoring.item_scores import Floats, ItemScores
from scoring.metrics import bertscore
from scoring.metrics.answer_match import read_number

_CHOICES = tuple((name, scorer.label) for name, scorer in scorers().items())


class Custom(Benchmark):
    name = "custom"
    title = "Your own benchmark"
    description = "Answer each item of the organizers' data."
    options = (
        Option("title", "Title", default=title),
        Option("description", "Description", "One sentence on what the task is.", description),
        Option(
            "metrics",
            "Further metrics",
            "Shown beside the one that ranks.",
            "exact_match",
            many=True,
            choices=_CHOICES,
            first_label="Rank by",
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
        self.bertscore_model = options.get("bertscore_model", self.bertscore_model)
        self._offered = scorers(_read_tolerance(options["tolerance"]), self.bertscore_model)
        self._scorers = [self._offered[name] for name in self._chosen]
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
        self.breakdowns = tuple(
            _breakdown(field, self.answer_field) for field in split_list(options["breakdowns"])
        )

        self.metrics = tuple(metric for scorer in self._scorers for metric in scorer.metrics)
        self.primary = self.metrics[0].name
        self.item_metrics = ("correct", *(name for scorer in self._scorers for name in scorer.item_metrics))
        self.as_percent = self._scorers[0].as_percent

    def grade(self, gold: Gold, predictions: Predictions, context: GradingContext) -> ItemScores:
        columns: dict[str, Floats] = {}
        for scorer in self._scorers:
            columns.update(scorer.statistics(gold, predictions, context))
        if match := next((scorer.item_metrics[0] for scorer in self._scorers if scorer.is_match), None):
            return ItemScores({"correct": columns[match], **columns})
        exact = self._offered["exact_match"].statistics(gold, predictions, context)
        return ItemScores({"correct": exact["exact_match"], **columns})

    def prepare(self, gold: Gold, context: GradingContext) -> None:
        if self.prepares_gold:
            bertscore.embed_gold(gold, context, bertscore.MODELS[self.bertscore_model])

    def units(self, gold: Gold) -> Sequence[str]:
        return units_by(gold, lambda item: text_of(item.fields.get(self._options["group"])))

    def check_gold(self, items: Sequence[Item]) -> Iterable[Problem]:
        answered = [item for item in items if class_of(item)]
        if not answered:
            return
        yield from self._absent_fields(items)
        for scorer in self._scorers:
            yield from scorer.check_gold(answered)
        read, form = self._scorers[0].reads
        unmatchable = (item for item in answered if all(read(text) is None for text in item.answers))
        yield from items_problem(unmatchable, f"the answer is not {form}", "Rank by another metric.")

    def complaint_about(self, prediction: str) -> str:
        forms = [scorer.reads for scorer in self._scorers]
        if any(read(prediction) is not None for read, _ in forms):
            return ""
        return f"not {' or '.join(form for _, form in forms)}"

    def settings(self) -> Mapping[str, Any]:
        chosen = (scorer.settings for name, scorer in self._offered.items() if name in self._chosen)
        return {"metrics": ",".join(self._chosen)} | dict(pair for one in chosen for pair in one.items())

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

    def _absent_fields(self, items: Sequence[Item]) -> Iterator[Problem]:
        """A field that the organizer named and no item has is a typing mistake."""
        present = {self.id_field, self.answer_field}.union(*(item.fields for item in items))
        defaults = {option.name: option.default for option in self.options}
        for key in ("question", "options", "image", "inputs", "group", "breakdowns"):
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

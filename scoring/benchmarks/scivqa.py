"""SciVQA: short answers about scientific figures, graded by ROUGE and BERTScore."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from scoring.benchmark import AnswerInput, Benchmark, Breakdown, Column, GradingContext, ItemView
from scoring.benchmarks import is_built_in
from scoring.benchmarks.fields import web_address
from scoring.data import Gold, Item, Predictions
from scoring.item_scores import ItemScores
from scoring.metric import FromSums, Metric
from scoring.metrics import answer_accuracy, bertscore, rouge
from scoring.metrics.references import score_items

_GROUPS = {"rouge1": "ROUGE-1", "rougeL": "ROUGE-L", "bertS": "BERTScore"}
_PARTS = {"f1": "F1", "precision": "Precision", "recall": "Recall"}
_OFFICIAL = tuple(
    Column(f"{group}.{part}", label, f"{group}.{part}", heading)
    for group, heading in _GROUPS.items()
    for part, label in _PARTS.items()
)
_YES_OR_NO = re.compile(r"(^|[,.] )(is|are|was|were|do|does|did|has|have|can|will|would)\b", re.IGNORECASE)


def _mean(name: str, label: str) -> Metric:
    return Metric(name, label, compute=FromSums.mean(name), needs_model=name in (*bertscore.NAMES, "avg_f1"))


def _figure_types(item: Item) -> Iterable[str]:
    value = item.fields.get("figure_type") or []
    listed = ",".join(map(str, value)) if isinstance(value, list) else str(value)
    return filter(None, (name.strip() for name in listed.lower().split(",")))


class SciVQA(Benchmark):
    name = "scivqa"
    title = "SciVQA"
    description = "Answer questions about figures from scientific papers."

    id_field = "instance_id"
    prediction_field = "answer_pred"

    input_fields = (
        "image_file",
        "figure_id",
        "caption",
        "figure_type",
        "compound",
        "figs_numb",
        "question",
        "answer_options",
        "paper_id",
        "pdf_url",
    )
    optional_input_fields = ("qa_pair_type",)
    other_fields = ("categories", "venue")
    field_labels = {"figs_numb": "Number of sub-figures"}
    image_fields = ("image_file",)
    unanswerable = "It is not possible to answer this question based only on the provided data."
    unknown = "I don't know"

    metrics = (
        *(_mean(column.metric, f"{column.group} {column.label}") for column in _OFFICIAL),
        _mean("avg_f1", "Average F1"),
        _mean("answer_accuracy", "Answer accuracy"),
    )
    primary = "avg_f1"
    breakdowns = (
        Breakdown("qa_pair_type", "Question type"),
        Breakdown("figure_type", "Figure type", _figure_types),
        Breakdown("compound", "Compound figure"),
        Breakdown("source_dataset", "Source"),
    )
    item_metrics = tuple(metric.name for metric in metrics)
    correctness = "answer_accuracy"
    as_percent = False

    def grade(self, gold: Gold, predictions: Predictions, context: GradingContext) -> ItemScores:
        # First, as it breaks off the grading of a run that workers are to share.
        bert = score_items(bertscore.bert_scores, gold, predictions, context)
        columns = score_items(rouge.rouge_scores, gold, predictions, context) | bert
        columns["avg_f1"] = (columns["rouge1.f1"] + columns["rougeL.f1"] + columns["bertS.f1"]) / 3
        columns["answer_accuracy"] = answer_accuracy.answer_accuracy(self, gold, predictions)
        return ItemScores(columns)

    def without_model(self) -> Benchmark | None:
        # A plugin's subclass may grade in another way.
        return _WithoutBertScore() if is_built_in(self) else None

    def prepare(self, gold: Gold, context: GradingContext) -> None:
        bertscore.embed_gold(gold, context)

    def units(self, gold: Gold) -> Sequence[str]:
        """Questions about one figure are not independent."""
        figures = (item.fields.get("figure_id") for item in gold.items)
        return [
            f"item {item_id}" if figure in (None, "") else str(figure)
            for item_id, figure in zip(gold.ids, figures, strict=True)
        ]

    def settings(self) -> Mapping[str, Any]:
        return {**rouge.SETTINGS, **bertscore.SETTINGS, **answer_accuracy.SETTINGS}

    def view(self, fields: Mapping[str, Any]) -> ItemView:
        paper = str(fields.get("paper_id") or "")
        return ItemView(
            question=str(fields.get("question") or ""),
            caption=str(fields.get("caption") or ""),
            options=_options(fields.get("answer_options")),
            credit=f"Paper {paper}" if paper else "",
            credit_url=web_address(fields.get("pdf_url")),
        )

    def answer_input(self, fields: Mapping[str, Any]) -> AnswerInput:
        """By the wording, since `qa_pair_type` would single out the unanswerable questions."""
        view = self.view(fields)
        if view.options:
            return AnswerInput(choices=view.options, many=True)
        is_binary = _YES_OR_NO.search(view.question.strip())
        return AnswerInput(choices=(("Yes", "Yes"), ("No", "No")) if is_binary else (), takes_text=True)

    @property
    def columns(self) -> tuple[Column, ...]:
        return (
            *_OFFICIAL,
            Column("avg_f1", "Avg. F1", "avg_f1"),
            Column("answer_accuracy", "Answer acc.", "answer_accuracy"),
        )


class _WithoutBertScore(SciVQA):
    metrics = tuple(metric for metric in SciVQA.metrics if not metric.needs_model)

    def grade(self, gold: Gold, predictions: Predictions, context: GradingContext) -> ItemScores:
        columns = score_items(rouge.rouge_scores, gold, predictions, context)
        columns["answer_accuracy"] = answer_accuracy.answer_accuracy(self, gold, predictions)
        return ItemScores(columns)


def _options(value: object) -> tuple[tuple[str, str], ...]:
    """The release has `[{"A": "2"}, {"B": "1"}]`. In Parquet, each object has every letter, mostly null."""
    objects = value if isinstance(value, list) else [value]
    return tuple(
        (str(letter), str(text))
        for option in objects
        if isinstance(option, dict)
        for letter, text in option.items()
        if text is not None
    )

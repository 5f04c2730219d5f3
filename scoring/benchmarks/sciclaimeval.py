"""SciClaimEval: does a table or figure support a claim, and which of two does?"""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from scoring.benchmark import Benchmark, Breakdown, GradingContext, ItemView
from scoring.benchmarks import classification
from scoring.benchmarks.fields import text_of, web_address
from scoring.benchmarks.judging import Readings, check_labels, grade_labels, units_by
from scoring.data import Gold, Item, Predictions
from scoring.errors import Problem
from scoring.item_scores import Columns, Floats, ItemScores
from scoring.metric import FromSums, Metric

LABELS = ("Supported", "Refuted")
EVIDENCE = ("evidence_id_1", "evidence_id_2")

_LABEL = re.compile(r"\s*(?:(supported)|refuted|not[ _]supported|unsupported)(?![a-z])", re.IGNORECASE)
_CLAIM_FIELDS = ("paper_id", "claim", "caption", "context", "domain", "evi_type", "use_context")
_LICENCE_FIELDS = ("license_name", "license_url")


def read_label(text: str) -> str:
    match = _LABEL.match(text)
    if not match:
        return ""
    return "Supported" if match[1] else "Refuted"


def read_evidence(text: str) -> str:
    label = text.strip().lower()
    return label if label in EVIDENCE else ""


def _mean_over_labels(class_score: Callable[[Columns], Floats]) -> FromSums:
    return FromSums(lambda sums, _: class_score(sums).mean(axis=0), classification.confusion_cells)


def _pair_accuracy(sums: Columns, count: Floats) -> Floats:
    return sums["pair_correct"] / sums["paired"]


class _SciClaimEval(Benchmark):
    answer_field = "label"
    prediction_field = "pred_label"
    question_field = "claim"
    figure_type_field = "evi_type"
    other_fields = ("claim_id_pair", "claim_id_old", "detail_others", "evi_path_original", "paper_path")
    field_labels = {"license_name": "Licence", "license_url": "Licence text"}
    breakdowns = (
        Breakdown("domain", "Domain"),
        Breakdown("evi_type", "Evidence type"),
        Breakdown("use_context", "Needs context"),
        Breakdown("operation", "Change to the evidence", reveals_gold=True),
    )
    _choices: tuple[tuple[str, str], ...]

    def view(self, fields: Mapping[str, Any]) -> ItemView:
        paper = text_of(fields.get("paper_id"))
        return ItemView(
            question=text_of(fields.get("claim")),
            caption=text_of(fields.get("caption")),
            context=text_of(fields.get("context")),
            options=self._choices,
            licence=text_of(fields.get("license_name")),
            licence_url=web_address(fields.get("license_url")),
            credit=("Paper " + paper + ", in " if paper else "") + "SciClaimEval, Ho et al. (2026)",
            credit_url="https://arxiv.org/abs/2602.07621",
        )


class ClaimVerification(_SciClaimEval):
    name = "sciclaimeval-task1"
    title = "SciClaimEval task 1"
    description = "Decide whether a table or figure from a scientific paper supports or refutes a claim."
    id_field = "claim_id"
    image_fields = ("evi_path",)
    input_fields = (*_CLAIM_FIELDS, *image_fields, *_LICENCE_FIELDS)
    metrics = (
        Metric("precision", "Precision", compute=_mean_over_labels(classification.class_precision)),
        Metric("recall", "Recall", compute=_mean_over_labels(classification.class_recall)),
        Metric("macro_f1", "Macro-F1", compute=_mean_over_labels(classification.class_f1)),
        Metric("accuracy", "Accuracy", compute=FromSums.mean("correct")),
        Metric("pair_accuracy", "Pair accuracy", compute=FromSums(_pair_accuracy)),
    )
    primary = "pair_accuracy"
    _choices = (("Supported", "The evidence supports the claim"), ("Refuted", "The evidence refutes it"))

    def grade(self, gold: Gold, predictions: Predictions, context: GradingContext) -> ItemScores:
        scores = grade_labels(gold, predictions, read_label)
        predicted = Readings.of(gold, predictions, lambda text, _: read_label(text)).answers
        truths = [read_label(item.answers[0]) if item.answers else "" for item in gold.items]
        pairs = _pair_columns(self.units(gold), scores.columns["correct"])
        return replace(
            scores,
            columns={**scores.columns, **pairs, **classification.class_columns(LABELS, truths, predicted)},
        )

    def complaint_about(self, prediction: str) -> str:
        return "" if read_label(prediction) else f"not {' or '.join(LABELS)}"

    def confusion(self, sums: Mapping[str, float]) -> dict[str, dict[str, float]]:
        return classification.confusion_matrix(sums)

    def units(self, gold: Gold) -> Sequence[str]:
        return units_by(gold, _pair_name)

    def check_gold(self, items: Sequence[Item]) -> Iterable[Problem]:
        return check_labels(items, read_label, " or ".join(LABELS))


class EvidenceSelection(_SciClaimEval):
    name = "sciclaimeval-task2"
    title = "SciClaimEval task 2"
    description = "Pick which of two nearly identical tables or figures supports a scientific claim."
    id_field = "sample_id"
    image_fields = EVIDENCE
    input_fields = (*_CLAIM_FIELDS, *image_fields, *_LICENCE_FIELDS)
    _choices = tuple(zip(EVIDENCE, ("The first image", "The second image"), strict=True))

    def grade(self, gold: Gold, predictions: Predictions, context: GradingContext) -> ItemScores:
        return grade_labels(gold, predictions, read_evidence)

    def complaint_about(self, prediction: str) -> str:
        return "" if read_evidence(prediction) else f"not {' or '.join(EVIDENCE)}"

    def check_gold(self, items: Sequence[Item]) -> Iterable[Problem]:
        return check_labels(items, read_evidence, " or ".join(EVIDENCE))


def _pair_name(item: Item) -> str:
    if stated := text_of(item.fields.get("claim_id_pair")):
        return "" if stated.lower() == "no pair" else stated
    claim = text_of(item.fields.get("claim"))
    return claim and f"{text_of(item.fields.get('paper_id'))}\n{claim}"


def _pair_columns(units: Sequence[str], correct: Floats) -> dict[str, Floats]:
    """Both claims of a pair carry its outcome, so that it can be summed over items."""
    _, unit_of_item, sizes = np.unique(np.array(units, dtype=object), return_inverse=True, return_counts=True)
    outcomes = np.ones(len(sizes))
    np.multiply.at(outcomes, unit_of_item, correct)
    paired = (sizes == 2).astype(np.float64)[unit_of_item]
    return {"paired": paired, "pair_correct": paired * outcomes[unit_of_item]}

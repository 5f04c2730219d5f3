"""Samples in SciClaimEval's layouts: a claim, evidence that supports it, and a copy altered to refute it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from random import Random

from sciboard.demo.samples.charts import BAR, ROWS, TABLE, Chart, DataPoint, sample_charts
from sciboard.demo.samples.layout import Draft, Record, as_json, opaque_id
from sciboard.demo.samples.questions import Question

_PAIR_COUNT = 20
_LABELS = ("Supported", "Refuted")
_EVIDENCE_FIELDS = ("evidence_id_1", "evidence_id_2")
_WHICH = "Which piece of evidence supports the claim? Only return the evidence ID."


@dataclass(frozen=True)
class _Claim:
    #: The fields that both tasks have.
    fields: Record
    supporting: Chart
    refuting: Chart


def task1_draft(random: Random) -> Draft:
    records, images = [], {}
    for claim, _ in _claims():
        pair = opaque_id(random)
        for label, chart in zip(_LABELS, (claim.supporting, claim.refuting), strict=True):
            claim_id = f"sample_{opaque_id(random)}"
            path = f"evidence/{claim_id}.png"
            images[path] = chart
            own = {"claim_id": claim_id, "label": label, "evi_path": path, "claim_id_pair": pair}
            records.append(own | claim.fields)
    return _draft(random, records, images, "claim_id", _LABELS)


def task2_draft(random: Random) -> Draft:
    records = []
    images: dict[str, Chart] = {}
    for claim in (claim for both in _claims() for claim in both):
        label, other = random.sample(_EVIDENCE_FIELDS, 2)
        paths = {field: f"evidence/sample_{opaque_id(random)}.png" for field in _EVIDENCE_FIELDS}
        images |= {paths[label]: claim.supporting, paths[other]: claim.refuting}
        own = {"sample_id": f"sample_{opaque_id(random)}", "question": _WHICH, **paths, "label": label}
        records.append(own | claim.fields)
    return _draft(random, records, images, "sample_id", _EVIDENCE_FIELDS)


def _draft(
    random: Random, records: list[Record], images: Mapping[str, Chart], id_field: str, labels: Sequence[str]
) -> Draft:
    random.shuffle(records)
    questions = {
        record[id_field]: Question(record["claim"], record["label"], tuple({*labels} - {record["label"]}))
        for record in records
    }
    return Draft("gold.json", as_json(records), images, questions, ".json", partial(_predictions, id_field))


def _predictions(id_field: str, answers: Mapping[str, str]) -> str:
    return as_json([{id_field: item_id, "pred_label": label} for item_id, label in answers.items()])


def _claims() -> Iterator[tuple[_Claim, _Claim]]:
    """For each chart and its altered copy, a claim that only the one supports, and one for the other."""
    # Seeded apart from the task, so that both tasks share their pictures.
    random = Random("claims")
    for original in sample_charts()[:_PAIR_COUNT]:
        is_table = original.kind in (BAR, ROWS) and original.number % 3 != 0
        chart = replace(original, kind=TABLE) if is_table else original
        high, low = sorted(random.sample(chart.points, 2), key=lambda point: -point.value)
        swapped = {high: replace(high, value=low.value), low: replace(low, value=high.value)}
        altered = replace(chart, points=tuple(swapped.get(point, point) for point in chart.points))
        yield (
            _Claim(_fields(chart, high, low, random), chart, altered),
            _Claim(_fields(chart, low, high, random), altered, chart),
        )


def _fields(chart: Chart, winner: DataPoint, loser: DataPoint, random: Random) -> Record:
    needs_context = random.random() < 0.4
    control = f"the control {chart.topic.subject}"
    rival = control if needs_context else loser.label
    return {
        "paper_id": f"sample-paper-{chart.number}",
        "claim": f"{winner.label} has a higher {chart.measure} than {rival}.",
        "caption": chart.caption,
        "context": f"We take {loser.label} as {control}." if needs_context else "",
        "evi_type": "table" if chart.kind == TABLE else "figure",
        "domain": chart.topic.domain,
        "use_context": "yes" if needs_context else "no",
        "operation": "Change the cell values" if chart.kind == TABLE else "Category Swap",
        "license_name": "MIT",
        "license_url": "https://opensource.org/license/mit",
    }

"""How much a validation's people changed, and how they did in its trial round."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from sciboard.studies.figure_versions import FigureVersion
from sciboard.studies.models import Person, Study
from sciboard.studies.screens import figures_of
from sciboard.studies.validation import (
    Judgment,
    figure_labels,
    question_labels,
    verdict_on,
)
from scoring.drafting.questions import TYPES, has_question_types
from scoring.drafting.records import TYPE_FIELD, is_placeholder


class Tally(NamedTuple):
    label: str
    #: Questions by what became of them: `confirmed`, `edited`, `rejected` or `written`.
    counts: Counter[str]

    @property
    def checked(self) -> int:
        return self.counts["confirmed"] + self.changed

    @property
    def changed(self) -> int:
        return self.counts["edited"] + self.counts["rejected"]


class Changes(NamedTuple):
    #: For each thing that can be edited: the items in which somebody changed it, and the items checked.
    parts: list[tuple[str, int, int]]
    #: By the type that a question had before. Empty where the benchmark has no types.
    types: list[Tally]
    total: Tally


@dataclass
class TrialResult:
    person: Person
    assigned: int
    done: int
    tally: Tally
    #: Pairs of their verdict on a question and another person's, and those in which both kept it or neither.
    compared: int
    agreeing: int


def changes_in(study: Study) -> Changes | None:
    """An item that several people judged counts once, as changed if any of them changed it."""
    benchmark = study.benchmark
    by_item: dict[str, list[Judgment]] = defaultdict(list)
    added: dict[str, str] = {}
    for item_id, judgment in study.judged.values_list("item_id", "judgment"):
        by_item[item_id].append(judgment)
        added |= {one["id"]: one["fields"][TYPE_FIELD] for one in judgment.get("added", ())}
    names = question_labels(benchmark) | figure_labels(benchmark)
    checked: Counter[str] = Counter()
    changed: Counter[str] = Counter()
    by_type: dict[str, Counter[str]] = defaultdict(Counter)
    for item_id, judgments in by_item.items():
        item = study.items[item_id]
        by_type[str(item.fields.get(TYPE_FIELD))][verdict_on(benchmark, item, judgments)] += 1
        if not is_placeholder(item):
            parts = _changed_parts(names, judgments)
            present = [label for name, label in names.items() if item.fields.get(name) is not None]
            checked.update(parts.union(present, ("Answer", "Rejected", "Anything")))
            changed.update(parts)
    for name in added.values():
        by_type[name]["written"] += 1
    if not by_item:
        return None
    labels = [*names.values(), "Answer"]
    labels += ["Rejected", "Anything"] if changed["Rejected"] else ["Anything"]
    types = [Tally(one.label, by_type[name]) for name, one in TYPES.items() if name in by_type]
    if others := [counts for name, counts in by_type.items() if name not in TYPES]:
        types.append(Tally("Other", sum(others, Counter())))
    return Changes(
        [(label, changed[label], checked[label]) for label in labels if checked[label]],
        types if has_question_types(benchmark) else [],
        Tally("All", sum(by_type.values(), Counter())),
    )


def trial_versions(study: Study) -> dict[str, list[FigureVersion]]:
    """By the id of each figure's first item."""
    figure_of = figures_of(study)
    judged = study.assignments.filter(is_trial=True).exclude(judged_at=None).order_by("person", "pk")
    figures: dict[str, dict[int, dict[str, Judgment]]] = defaultdict(lambda: defaultdict(dict))
    for item_id, person, judgment in judged.values_list("item_id", "person__number", "judgment"):
        figures[figure_of[item_id][0].id][person or 0][item_id] = judgment
    return {
        key: [FigureVersion(study, person, judgments) for person, judgments in by_person.items()]
        for key, by_person in figures.items()
    }


def trial_results(study: Study, figures: dict[str, list[FigureVersion]]) -> list[TrialResult]:
    figure_of = figures_of(study)
    trial = study.assignments.filter(is_trial=True).values_list("person", "item_id")
    assigned = Counter(person for person, _ in {(one, figure_of[item][0].id) for one, item in trial})
    results = {
        person.number: TrialResult(person, assigned[person.pk], 0, Tally(person.alias, Counter()), 0, 0)
        for person in study.people.select_related("user")
    }
    is_kept: dict[str, list[tuple[int, bool]]] = defaultdict(list)
    for version in (one for versions in figures.values() for one in versions):
        result = results[version.person]
        result.done += 1
        result.tally.counts.update(version.verdicts)
        for item_id, judgment in version.judgments.items():
            if not is_placeholder(item := study.items[item_id]):
                is_kept[item_id].append(
                    (version.person, verdict_on(study.benchmark, item, [judgment]) == "confirmed")
                )
    for verdicts in is_kept.values():
        counts = Counter(kept for _, kept in verdicts)
        for person, kept in verdicts:
            results[person].compared += len(verdicts) - 1
            results[person].agreeing += counts[kept] - 1
    return [one for one in results.values() if one.assigned]


def _changed_parts(labels: dict[str, str], judgments: list[Judgment]) -> set[str]:
    parts = {labels[name] for one in judgments for name in one["fields"] if name in labels}
    if any(one["answers"] for one in judgments):
        parts.add("Answer")
    if any("rejected" in one for one in judgments):
        parts.add("Rejected")
    return parts | {"Anything"} if parts else parts

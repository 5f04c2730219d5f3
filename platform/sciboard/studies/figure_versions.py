"""A figure's questions as one person's judgments leave them, and how that reads beside the gold."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from sciboard.review.item_change import field_text
from sciboard.studies.models import Study
from sciboard.studies.screens import figure_items
from sciboard.studies.validation import (
    FIGURE,
    Judgment,
    PartChange,
    as_edited,
    changes_question,
    figure_labels,
    part_changes,
    question_labels,
    verdict_on,
    written_items,
)
from scoring import Benchmark, Item
from scoring.drafting.records import STATUS_FIELD, Status, is_placeholder


class QuestionChange(NamedTuple):
    question: str
    #: As `verdict_on` gives it.
    verdict: str
    parts: list[PartChange]
    comment: str


@dataclass
class FigureVersion:
    study: Study
    #: The person's number.
    person: int
    #: By item id.
    judgments: dict[str, Judgment]

    @cached_property
    def items(self) -> dict[str, Item]:
        """Those that are kept and those that were added, by id."""
        originals = self.study.items
        kept = [
            self._with_status(as_edited(originals[item_id], judgment), self._status(item_id))
            for item_id, judgment in self.judgments.items()
            if "rejected" not in judgment
        ]
        added = written_items(originals[next(iter(self.judgments))], self.judgments.values())
        return {item.id: item for item in (*kept, *(self._with_status(one, Status.WRITTEN) for one in added))}

    @cached_property
    def digest(self) -> str:
        return digest_of(self.study.benchmark, self.items.values())

    @property
    def verdicts(self) -> list[str]:
        """One for each question, also for those that were added."""
        benchmark, originals = self.study.benchmark, self.study.items
        judged = [verdict_on(benchmark, originals[one], [said]) for one, said in self.judgments.items()]
        return judged + ["written" for said in self.judgments.values() for _ in said.get("added", ())]

    @property
    def rejects_figure(self) -> bool:
        return any(judgment.get("rejected") == FIGURE for judgment in self.judgments.values())

    @property
    def figure_changes(self) -> list[PartChange]:
        first = self.study.items[next(iter(self.judgments))]
        after = next(iter(self.items.values()), first)
        return part_changes(figure_labels(self.study.benchmark), self.study.items.get(after.id, first), after)

    @cached_property
    def question_changes(self) -> list[QuestionChange]:
        """In the gold's order, with the added ones last."""
        order = [item.id for item in figure_items(self.study, next(iter(self.judgments)))]
        return [self._change(one) for one in dict.fromkeys([*order, *self.items]) if self._has(one)]

    def _has(self, item_id: str) -> bool:
        return item_id in self.judgments or item_id in self.items

    def _change(self, item_id: str) -> QuestionChange:
        benchmark, after = self.study.benchmark, self.items.get(item_id)
        before = self.study.items.get(item_id)
        comment = self.judgments.get(item_id, {}).get("comment", "")
        question = benchmark.view(before.fields).question if before else ""
        verdict = verdict_on(benchmark, before, [self.judgments[item_id]]) if before else "written"
        if after is None:
            return QuestionChange(question, verdict, [], comment)
        before = None if before is None or is_placeholder(before) else before
        parts = part_changes(question_labels(benchmark), before, after)
        old, new = (field_text(list(one.answers) if one else None) for one in (before, after))
        if old != new:
            parts.append(PartChange("Answer", old, new))
        return QuestionChange(question, verdict, parts, comment)

    def _status(self, item_id: str) -> Status:
        """A second validation forgets no person's earlier work."""
        earlier = self.study.items[item_id].fields.get(STATUS_FIELD)
        if earlier in (Status.UNWRITTEN, Status.WRITTEN):
            return Status.WRITTEN
        is_edited = earlier == Status.EDITED or changes_question(
            self.study.benchmark, self.judgments[item_id]
        )
        return Status.EDITED if is_edited else Status.CONFIRMED

    def _with_status(self, item: Item, status: Status) -> Item:
        return Item(item.id, item.answers, {**item.fields, STATUS_FIELD: status.value})


def judged_fields(benchmark: Benchmark, item: Item) -> dict[str, Any]:
    """Those that a validation decides."""
    names = (*question_labels(benchmark), *figure_labels(benchmark), STATUS_FIELD)
    return {name: item.fields[name] for name in names if name in item.fields}


def digest_of(benchmark: Benchmark, items: Iterable[Item]) -> str:
    """Of what a validation decides, so that a corrected caption overtakes nobody's work."""
    return digest({item.id: [item.answers, judged_fields(benchmark, item)] for item in items})


def digest(value: Mapping[str, Any]) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:32]

"""Putting a validation's judgments on a drafted set into its gold, a whole figure at a time."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property

from django.db import transaction
from django.db.models import TextChoices

from sciboard.accounts.models import User
from sciboard.competitions.changes import record_change
from sciboard.competitions.gold import draft_version, gold_state, items_by_id
from sciboard.competitions.gold_edits import Edit
from sciboard.errors import Declined
from sciboard.studies.figure_versions import FigureVersion, digest, digest_of, judged_fields
from sciboard.studies.models import FigureRecord, Study
from sciboard.studies.screens import figure_items, figures_of
from sciboard.studies.validation import Judgment, figure_labels, missing_ids
from sciboard.submissions.corrections import propose_edits, publish
from sciboard.submissions.scheduling import locked
from scoring import Item
from scoring.drafting.records import FIGURE_FIELDS, MODEL_FIELD, PROMPT_FIELD, STATUS_FIELD, Status

_CHANGED_MEANWHILE = (
    "The judgments or the gold have changed since you saw them. Nothing was saved. Look again."
)


class Standing(TextChoices):
    READY = "ready", "Ready to apply"
    DISPUTED = "disputed", "People disagree"
    OVERTAKEN = "overtaken", "Changed elsewhere"
    APPLIED = "applied", "Applied"


@dataclass
class JudgedFigure:
    study: Study
    #: The id of its first item.
    key: str
    versions: list[FigureVersion]
    judged_at: datetime
    record: FigureRecord
    #: All of the split's items, as the next edit would find them.
    gold: Mapping[str, Item]

    @cached_property
    def version(self) -> FigureVersion | None:
        """The one that counts: everybody's, or else the organizer's choice."""
        if len({one.digest for one in self.versions}) == 1:
            return self.versions[0]
        return next((one for one in self.versions if one.digest == self.record.chosen), None)

    @cached_property
    def standing(self) -> Standing:
        if self.version is None:
            return Standing.DISPUTED
        if self.gold_digest == self.version.digest:
            return Standing.APPLIED
        is_chosen = (self.record.chosen, self.record.chosen_over) == (self.version.digest, self.gold_digest)
        if is_chosen or not self.is_changed_elsewhere:
            return Standing.READY
        unchecked = (Status.DRAFTED, Status.UNWRITTEN)
        is_checked = all(item.fields.get(STATUS_FIELD) not in unchecked for item in self.in_gold)
        # An organizer's edit on top of what was applied stands.
        return (
            Standing.APPLIED
            if is_checked and self.version.digest in self.record.applied
            else Standing.OVERTAKEN
        )

    @property
    def is_changed_elsewhere(self) -> bool:
        if self.in_gold == (items := self._own(self.study.items)):
            return False
        original = digest_of(self.study.benchmark, items)
        return self.gold_digest not in (original, *self.record.applied)

    @property
    def in_gold(self) -> list[Item]:
        return self._own(self.gold)

    @cached_property
    def gold_digest(self) -> str:
        return digest_of(self.study.benchmark, self.in_gold)

    def edits(self, version: FigureVersion) -> dict[str, Edit]:
        """The figure's questions that the study did not take follow what was said of the figure."""
        figure, own = figure_items(self.study, self.key), self.in_gold
        after = {item.id: self._merged(item, own) for item in version.items.values()}
        described = next(iter(after.values())).fields if after else {}
        shared = {name: described[name] for name in figure_labels(self.study.benchmark) if name in described}
        was_rejected = not any(item.id in self.gold for item in figure)
        for item in figure:
            other = item if was_rejected else self.gold.get(item.id)
            if other and item.id not in self._own_ids and not version.rejects_figure:
                after[item.id] = replace(other, fields={**other.fields, **shared})
        ids = dict.fromkeys([*(item.id for item in figure), *self._own_ids])
        return {one: Edit.to(after.get(one)) for one in ids if after.get(one) != self.gold.get(one)}

    @cached_property
    def _own_ids(self) -> list[str]:
        """Of the questions that the study took, and of those that its people could add."""
        added = missing_ids(self.study, figure_items(self.study, self.key)).values()
        return [*self.versions[0].judgments, *added]

    def _own(self, items: Mapping[str, Item]) -> list[Item]:
        return [items[item_id] for item_id in self._own_ids if item_id in items]

    def _merged(self, item: Item, siblings: Sequence[Item]) -> Item:
        """With what no validation decides, such as the caption, as the gold has it now."""
        now = siblings[0].fields if siblings else {}
        shared = {name: now[name] for name in FIGURE_FIELDS if name in now}
        rest = self.gold[item.id].fields if item.id in self.gold else {**item.fields, **shared}
        fields = {**rest, **judged_fields(self.study.benchmark, item)}
        no_model = (MODEL_FIELD, PROMPT_FIELD) if fields[STATUS_FIELD] == Status.WRITTEN else ()
        return replace(item, fields={name: value for name, value in fields.items() if name not in no_model})


def judged_figures(study: Study, only: str | None = None) -> tuple[list[JudgedFigure], int]:
    """The finished figures, or that with the key `only`, and how many are not finished.

    One that several people have waits for all of them, until the study is closed.
    """
    rows = study.main_round.values_list("item_id", "reading", "person__number", "judged_at", "judgment")
    if only is not None:
        rows = rows.filter(item_id__in=[item.id for item in figure_items(study, only)])
    readings: dict[str, dict[int, dict[str, Judgment]]] = defaultdict(lambda: defaultdict(dict))
    figure_of = figures_of(study)
    people: dict[tuple[str, int], int] = {}
    times: dict[str, list[datetime]] = defaultdict(list)
    for item_id, reading, person, judged_at, judgment in rows:
        key = figure_of[item_id][0].id
        readings[key][reading][item_id], people[key, reading] = judgment, person or 0
        if judged_at:
            times[key].append(judged_at)
    records = {record.figure: record for record in study.figure_records.all()}
    gold, figures = items_by_id(draft_version(study.split)), []
    for key, by_reading in readings.items():
        versions = [
            FigureVersion(study, people[key, reading], judgments)
            for reading, judgments in by_reading.items()
            if all(judgments.values())
        ]
        versions.sort(key=lambda version: version.person)
        if versions and (study.is_closed or len(versions) == len(by_reading)):
            record = records.get(key) or FigureRecord(study=study, figure=key)
            figures.append(JudgedFigure(study, key, versions, max(times[key]), record, gold))
    return figures, len(readings) - len(figures)


def ready_versions(
    figures: Iterable[JudgedFigure], as_of: datetime
) -> list[tuple[JudgedFigure, FigureVersion]]:
    """Those that were finished by then. People go on working while an organizer reads the preview."""
    return [
        (one, one.version)
        for one in figures
        if one.version and one.standing == Standing.READY and one.judged_at <= as_of
    ]


def fingerprint(study: Study, ready: Iterable[tuple[JudgedFigure, FigureVersion]]) -> str:
    return digest({"gold": gold_state(study.split), "figures": {one.key: new.digest for one, new in ready}})


def question_counts(versions: Iterable[FigureVersion]) -> Counter[str]:
    """By what became of them."""
    return Counter(verdict for version in versions for verdict in version.verdicts)


def publishes_at_once(study: Study) -> bool:
    """Where there is no board to rescore, and no other correction that would go out with it."""
    return not (study.split.pending_gold_id or study.split.phases.exists())


def apply_judgments(*, study: Study, seen: str, as_of: datetime, actor: User | None) -> tuple[str, bool]:
    """`seen` is the preview's fingerprint. Returns what was done, and whether it awaits publishing."""
    ready = ready_versions(judged_figures(study)[0], as_of)
    if fingerprint(study, ready) != seen:
        raise Declined(_CHANGED_MEANWHILE)
    if not ready:
        raise Declined("No figure is ready to apply.")
    at_once = publishes_at_once(study)

    def record() -> None:
        for figure, version in ready:
            figure.record.applied = list(dict.fromkeys([*figure.record.applied, version.digest]))
        FigureRecord.objects.bulk_create(
            [FigureRecord(study=study, figure=one.key, applied=one.record.applied) for one, _ in ready],
            batch_size=500,
            update_conflicts=True,
            update_fields=["applied"],
            unique_fields=["study", "figure"],
        )

    pending = propose_edits(
        split=study.split,
        edits={item_id: edit for figure, new in ready for item_id, edit in figure.edits(new).items()},
        note=f"From the study {study}",
        actor=actor,
        seen=gold_state(study.split),
        before_commit=record,
    )
    count = "1 figure is" if len(ready) == 1 else f"{len(ready):,} figures are"
    if pending is None:
        return "The edits took back all that the pending version had changed.", False
    if not at_once:
        return f"{count} in the pending version {pending.number}. Look at its preview, then publish it.", True
    publish(version=pending, actor=actor)
    return f"{count} in gold version {pending.number}.", False


@transaction.atomic
def choose_version(*, study: Study, key: str, chosen: str, seen: str, actor: User | None) -> None:
    """Settle whose version of a figure counts. `seen` is the digest of the gold's, which it may replace."""
    study.split = locked(study.split)
    figures = judged_figures(study, only=key)[0] if key in study.items else []
    versions = (one for figure in figures if figure.gold_digest == seen for one in figure.versions)
    if (version := next((one for one in versions if one.digest == chosen), None)) is None:
        raise Declined(_CHANGED_MEANWHILE)
    study.figure_records.update_or_create(
        figure=figures[0].key, defaults={"chosen": chosen, "chosen_over": seen}
    )
    action = f"Chose the version of Person {version.person} for the figure of item {key} in the study {study}"
    record_change(study.competition, actor=actor, action=action)

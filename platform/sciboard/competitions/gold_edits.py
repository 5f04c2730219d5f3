"""Editing a split's items, and what differs between two sets of them. Nothing here queries."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from sciboard.competitions.gold_checks import check_answers
from sciboard.errors import Declined
from scoring import Benchmark, Gold, Item, Refusal
from scoring.benchmarks.judging import name_ids

_PROBLEMS_SHOWN = 10


@dataclass(frozen=True, kw_only=True)
class Edit:
    """What changes in one item. Whatever it does not name stays."""

    #: They replace the accepted answers.
    answers: Sequence[str] | None = None
    also_accept: Sequence[str] = ()
    fields: Mapping[str, Any] = field(default_factory=dict)
    drop: bool = False
    #: Start from the published item, forgetting the correction's earlier edits of it.
    restore: bool = False
    #: The whole item, in place of the draft's.
    replacement: Item | None = None
    #: The item as its editor saw it. The edit is refused if the draft's is another by now.
    made_on: Item | None = None
    #: Whether the draft may lack the item. A replacement is then added, and a drop does nothing.
    may_be_absent: bool = False

    @classmethod
    def to(cls, item: Item | None) -> "Edit":
        """Whatever the draft has under that id, it becomes this item, or nothing."""
        return cls(replacement=item, drop=item is None, may_be_absent=True)


class ItemChanged(Declined):
    """Somebody else has changed the item since the editor saw it."""


@dataclass(frozen=True)
class Difference:
    item_id: str
    #: None for an added item.
    before: Item | None
    #: None for a dropped item.
    after: Item | None

    @property
    def kind(self) -> str:
        return "added" if self.before is None else "dropped" if self.after is None else "changed"

    @property
    def changed_fields(self) -> list[tuple[str, Any, Any]]:
        """Each one's name, old value and new value."""
        if self.before is None or self.after is None:
            return []
        old, new = self.before.fields, self.after.fields
        return [
            (name, old.get(name), new.get(name)) for name in {**old, **new} if old.get(name) != new.get(name)
        ]

    @property
    def changes_answers(self) -> bool:
        return self.before is None or self.after is None or self.before.answers != self.after.answers


def by_id(gold: Gold) -> dict[str, Item]:
    return {item.id: item for item in gold.items}


def differences(before: Gold, after: Gold) -> list[Difference]:
    old, new = by_id(before), by_id(after)
    pairs = (Difference(item_id, old.get(item_id), new.get(item_id)) for item_id in old | new)
    return [pair for pair in pairs if pair.changes_answers or pair.changed_fields]


def apply_edits(benchmark: Benchmark, *, published: Gold, draft: Gold, edits: Mapping[str, Edit]) -> Gold:
    """The draft with the edits made, or `Declined` or `Refusal` if that could not be graded."""
    originals, drafted = by_id(published), by_id(draft)
    items = dict(drafted)
    order = list(dict.fromkeys([*originals, *drafted, *edits]))
    for item_id, edit in edits.items():
        if item_id not in originals and item_id not in drafted and not edit.may_be_absent:
            raise Declined(f"The gold has no item {item_id!r}.")
        if edit.made_on and edit.made_on != drafted.get(item_id):
            raise ItemChanged(f"Somebody has changed item {item_id} since you opened it. Nothing was saved.")
        if item_id not in drafted and not (edit.restore or edit.may_be_absent):
            raise Declined(f"The pending correction drops the item {item_id!r}. Take that back first.")
        item = (originals if edit.restore else drafted).get(item_id, edit.replacement)
        if item is None or edit.drop:
            items.pop(item_id, None)
        else:
            items[item_id] = edited_item(benchmark, item, edit)
    kept = tuple(items[item_id] for item_id in order if item_id in items)
    if not kept:
        raise Declined("That would drop every item. Keep at least one.")
    if problems := list(benchmark.check_gold(kept)):
        raise Refusal(*problems[:_PROBLEMS_SHOWN])
    check_answers(benchmark, [items[item_id] for item_id in edits if item_id in items], originals, drafted)
    return Gold(kept)


def edited_item(benchmark: Benchmark, item: Item, edit: Edit) -> Item:
    if edit.fields.keys() & {benchmark.id_field, benchmark.answer_field}:
        raise Declined(f"The id and the answer of {item.id!r} cannot be edited as fields.")
    item = edit.replacement or replace(item, fields={**item.fields, **edit.fields})
    if edit.answers is None and not edit.also_accept:
        return item
    texts = (*(item.answers if edit.answers is None else edit.answers), *edit.also_accept)
    answers = tuple(dict.fromkeys(text for text in texts if text.strip()))
    if not answers:
        raise Declined(f"The item {item.id!r} needs an answer. To leave it unscored, drop it.")
    return replace(item, answers=answers)


def with_regrouping_warning(benchmark: Benchmark, gold: Gold, published: Gold) -> Gold:
    """Rewording one claim of a pair, say, can part the two, and so change the pair accuracy."""
    before, after = _groups(benchmark, published), _groups(benchmark, gold)
    kept = before.keys() & after.keys()
    parted = {group for group in set(before.values()) if len({after[one] for one in group & kept}) > 1}
    if not parted:
        return gold
    warning = (
        "Items that belonged together, as a pair or a figure, no longer do "
        f"({name_ids(sorted(frozenset().union(*parted)))}). If that is not meant, edit them alike."
    )
    return replace(gold, warnings=(warning, *gold.warnings))


def with_absent_fields(gold: Gold, source: Gold) -> Gold:
    """Fields that no item has come from `source`, so that a file of ids and answers loses no questions."""
    present = {name for item in gold.items for name in item.fields}
    absent = {
        item.id: {name: value for name, value in item.fields.items() if name not in present}
        for item in source.items
    }
    items = (replace(item, fields={**absent.get(item.id, {}), **item.fields}) for item in gold.items)
    return replace(gold, items=tuple(items))


def _groups(benchmark: Benchmark, gold: Gold) -> dict[str, frozenset[str]]:
    """For each id, the ids of its unit."""
    members = defaultdict(list)
    for item_id, unit in zip(gold.ids, benchmark.units(gold), strict=True):
        members[unit].append(item_id)
    return {item_id: group for group in map(frozenset, members.values()) for item_id in group}

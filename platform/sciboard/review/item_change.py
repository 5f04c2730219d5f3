"""What an accepted proposal does to its item. Nothing here queries."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from scoring import Item


@dataclass(frozen=True, kw_only=True)
class ItemChange:
    """It names only what it adds and removes, so that several can be made and undone in any order."""

    answers: Sequence[str]
    keeps_gold: bool
    fields: Mapping[str, Any]
    old_answers: Sequence[str]
    old_fields: Mapping[str, Any]
    #: It drops the item, or adds it. Either needs its id, as there is then no item to take that from.
    drops: bool = False
    adds: bool = False
    item_id: str = ""

    @property
    def replaces_answers(self) -> bool:
        return bool(self.answers) and not self.keeps_gold

    @property
    def removed_answers(self) -> set[str]:
        return set(self.old_answers).difference(self.answers) if self.replaces_answers else set()

    def is_in(self, item: Item | None) -> bool:
        if self.drops:
            return item is None
        return self._has_answers(item) and all(self._has_field(item, name) for name in self.fields)

    def was_made_on(self, item: Item) -> bool:
        """Whether all that it would overwrite is as the organizer saw it, or already as they want it."""
        if self.drops:
            return item == self._old_item
        are_answers_same = not self.replaces_answers or list(item.answers) == list(self.old_answers)
        return (are_answers_same or self._has_answers(item)) and all(
            item.fields.get(name) in (self.old_fields.get(name), new) for name, new in self.fields.items()
        )

    def contradicts(self, other: "ItemChange") -> bool:
        both_replace = self.replaces_answers and other.replaces_answers
        return (
            self.drops != other.drops
            or (both_replace and list(self.answers) != list(other.answers))
            or not self.removed_answers.isdisjoint(other.answers)
            or not other.removed_answers.isdisjoint(self.answers)
            or any(other.fields.get(name, new) != new for name, new in self.fields.items())
        )

    def applied_to(self, item: Item | None) -> Item | None:
        if self.drops or not (item or self.adds):
            return None
        item = item or Item(self.item_id, (), {})
        item = replace(item, fields={**item.fields, **self.fields})
        if not self.answers:
            return item
        kept = [text for text in item.answers if text.strip() and text not in self.removed_answers]
        answers = (*kept, *self.answers) if self.keeps_gold else (*self.answers, *kept)
        return replace(item, answers=tuple(dict.fromkeys(answers)))

    def undone_in(self, draft: Item | None, published: Item | None) -> Item | None:
        """The draft without those parts of the change that it has and the published item lacks."""
        if self.drops:
            return draft or (published and self._old_item)
        if draft is None or (self.adds and published is None and self.is_in(draft)):
            return None
        fields = {
            name: self.old_fields.get(name)
            for name in self.fields
            if self._has_field(draft, name) and not self._has_field(published, name)
        }
        draft = replace(draft, fields={**draft.fields, **fields})
        if not self.answers or not self._has_answers(draft) or self._has_answers(published):
            return draft
        old = [text for text in self.old_answers if text in {*draft.answers, *self.removed_answers}]
        others = [text for text in draft.answers if text not in {*self.answers, *self.old_answers}]
        return replace(draft, answers=(*old, *others) or tuple(self.old_answers) or draft.answers)

    @property
    def _old_item(self) -> Item:
        return Item(self.item_id, tuple(self.old_answers), self.old_fields)

    def _has_answers(self, item: Item | None) -> bool:
        if item is None or not self.removed_answers.isdisjoint(item.answers):
            return False
        if self.keeps_gold:
            return set(self.answers) <= set(item.answers)
        # The order counts, as some graders take an item's class or type from its first answer.
        return [text for text in item.answers if text in self.answers] == list(self.answers)

    def _has_field(self, item: Item | None, name: str) -> bool:
        return item is not None and item.fields.get(name) == self.fields[name]


def with_changes(item: Item | None, changes: Sequence[ItemChange]) -> Item | None:
    for change in changes:
        if not change.is_in(item):
            item = change.applied_to(item)
    return item


def field_text(value: object) -> str:
    """A field's value for a reader, with options as `A: red | B: green`."""
    if isinstance(value, list):
        return " | ".join(map(field_text, value))
    if isinstance(value, dict):
        return " | ".join(f"{key}: {field_text(one)}" for key, one in value.items() if one is not None)
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "" if value is None else str(value)

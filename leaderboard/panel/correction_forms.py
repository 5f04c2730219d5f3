"""The forms by which an organizer corrects gold."""

import json
from collections.abc import Mapping
from typing import Any

from django import forms
from django.core import signing
from django.core.exceptions import BadRequest

from sciboard.competitions.gold import gold_state
from sciboard.competitions.gold_edits import Edit
from sciboard.competitions.models import Split
from scoring import Item
from scoring.shapes import Shape, stored


def _note_field() -> forms.CharField:
    return forms.CharField(
        required=False, max_length=500, help_text="Why it changes. Only organizers see it."
    )


class GoldFileForm(forms.Form):
    file = forms.FileField(
        label="Corrected gold",
        allow_empty_file=True,
        help_text="Items that the file lacks are dropped. Fields that it lacks, like questions, are kept.",
    )
    rename = forms.CharField(
        label="Field names",
        required=False,
        help_text="Only if the file names fields otherwise. Its name comes first: label=answer, qid=id",
    )
    note = _note_field()
    seen = forms.CharField(widget=forms.HiddenInput, required=False, empty_value=None, max_length=50)

    def __init__(self, *arguments: Any, split: Split, **keywords: Any) -> None:
        super().__init__(*arguments, **keywords)
        self.initial["seen"] = gold_state(split)

    def clean_rename(self) -> dict[str, str]:
        pairs = [pair.partition("=") for pair in self.cleaned_data["rename"].split(",") if pair.strip()]
        if not all(theirs.strip() and ours.strip() for theirs, _, ours in pairs):
            raise forms.ValidationError("Write each pair as in label=answer, with commas between the pairs.")
        return {theirs.strip(): ours.strip() for theirs, _, ours in pairs}


class _Text(forms.CharField):
    """Browsers send line breaks as CRLF, which is no edit."""

    def to_python(self, value: Any) -> str:
        return "\n".join((super().to_python(value) or "").splitlines())

    def has_changed(self, initial: Any, data: Any) -> bool:
        return self.to_python(initial) != self.to_python(data)


class ItemForm(forms.Form):
    answers = _Text(
        label="Accepted answers",
        help_text="One on each line.",
        widget=forms.Textarea({"rows": 3}),
        required=False,
    )
    note = _note_field()
    #: The item as the form showed it, to tell what was typed from what others have changed since.
    seen = forms.CharField(widget=forms.HiddenInput, required=False)

    def __init__(self, item: Item, data: Mapping[str, Any] | None, shape: Shape | None) -> None:
        if data and data.get("seen"):
            item = _unpacked(item.id, data["seen"])
        super().__init__(data, initial={"answers": "\n".join(item.answers), "seen": _packed(item)})
        self.item, self._shape = item, shape
        if shape:
            self.fields["answers"].label, self.fields["answers"].help_text = "Answer", shape.hint
        # Numbered, because a gold file may name a field anything, even "answers".
        self._names = {f"field{place}": name for place, name in enumerate(item.fields)}
        for key, name in self._names.items():
            self.fields[key] = _field_for(name, item.fields[name])
        self.order_fields(["answers", *self._names])

    def edit(self) -> Edit:
        """Only what was typed over, so that all else stays exactly as it was read."""
        changed = {key: self.cleaned_data[key] for key in self.changed_data}
        typed = self.cleaned_data["answers"]
        lines = [line.strip() for line in typed.splitlines()]
        if self._shape and (parsed := self._shape.load(typed, is_gold=True)) is not None:
            lines = [stored(parsed)]
        return Edit(
            answers=lines if "answers" in changed else None,
            fields={name: changed[key] for key, name in self._names.items() if key in changed},
            made_on=self.item,
        )

    def moved_to(self, item: Item) -> "ItemForm":
        """The form of the item as it is now, with what was typed over here."""
        blank = ItemForm(item, None, self._shape)
        keys = {name: key for key, name in blank._names.items()}
        new_keys = {key: keys[name] for key, name in self._names.items() if name in keys}
        new_keys |= {"answers": "answers", "note": "note"}
        typed = {new_keys[key]: self[key].data for key in self.changed_data if key in new_keys}
        return ItemForm(item, {field.name: field.initial for field in blank} | typed, self._shape)


def _packed(item: Item) -> str:
    return signing.dumps([item.answers, item.fields], salt=f"item:{item.id}", compress=True)


def _unpacked(item_id: str, packed: str) -> Item:
    try:
        answers, fields = signing.loads(packed, salt=f"item:{item_id}")
    except signing.BadSignature:
        raise BadRequest from None
    return Item(item_id, tuple(answers), fields)


class _Structure(_Text):
    """A number, list or object, written as JSON."""

    def clean(self, value: Any) -> Any:
        try:
            return json.loads(super().clean(value) or "null")
        except (ValueError, RecursionError) as error:
            raise forms.ValidationError(f"This is not valid JSON: {error}.") from error


def _field_for(name: str, value: Any) -> forms.Field:
    is_text = value is None or isinstance(value, str)
    text = (value or "") if is_text else json.dumps(value, ensure_ascii=False)
    return (_Text if is_text else _Structure)(
        label=name if is_text else f"{name} (as JSON)",
        initial=text,
        required=False,
        widget=forms.Textarea({"rows": min(8, 1 + len(text) // 60 + text.count("\n"))}),
    )

"""The forms by which an organizer corrects gold."""

import json
from typing import Any

from django import forms
from django.http import QueryDict

from sciboard.competitions.gold_edits import Edit
from scoring import Item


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

    def __init__(self, item: Item, data: QueryDict | None) -> None:
        super().__init__(data, initial={"answers": "\n".join(item.answers)})
        # Numbered, because a gold file may name a field anything, even "answers".
        self._names = {f"field{place}": name for place, name in enumerate(item.fields)}
        for key, name in self._names.items():
            self.fields[key] = _field_for(name, item.fields[name])
        self.order_fields(["answers", *self._names])

    def edit(self) -> Edit:
        """Only what was typed over, so that all else stays exactly as it was read."""
        changed = {key: self.cleaned_data[key] for key in self.changed_data}
        lines = [line.strip() for line in self.cleaned_data["answers"].splitlines()]
        return Edit(
            answers=lines if "answers" in changed else None,
            fields={name: changed[key] for key, name in self._names.items() if key in changed},
        )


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

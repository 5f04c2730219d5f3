"""The form with which a person judges one item, for each kind of study."""

from collections.abc import Mapping
from typing import Any, cast

from django import forms
from django.http import QueryDict
from django.utils.html import format_html

from sciboard.studies.error_analysis import NO_ERROR
from sciboard.studies.human_performance import ABSTENTIONS
from sciboard.studies.models import Assignment, Kind
from sciboard.studies.validation import editable_fields, field_labels
from sciboard.web.templatetags.site import maths
from scoring.verdicts import gold_key

_LONGEST_TEXT = 10_000
_LONGEST_ANSWER = 1000


def line_field(label: str, **options: Any) -> forms.CharField:
    widget = forms.TextInput({"autocomplete": "off"})
    return forms.CharField(label=label, required=False, max_length=_LONGEST_ANSWER, widget=widget, **options)


def lines_field(label: str, **options: Any) -> forms.CharField:
    return forms.CharField(
        label=label, max_length=_LONGEST_TEXT, widget=forms.Textarea({"rows": 2}), **options
    )


class JudgmentForm(forms.Form):
    use_required_attribute = False
    version = forms.IntegerField(widget=forms.HiddenInput, min_value=0, max_value=2**31 - 1)

    def __init__(self, data: QueryDict | None, assignment: Assignment, prefix: str | None = None) -> None:
        super().__init__(data, initial={"version": assignment.version}, prefix=prefix)
        self.study, self.item = assignment.study, assignment.item
        self.benchmark = self.study.benchmark
        self.prepare(assignment.judgment)

    def prepare(self, saved: Mapping[str, Any]) -> None:
        """Add the fields, filled in with the judgment that was saved before."""
        raise NotImplementedError

    def judgment(self) -> dict[str, Any]:
        raise NotImplementedError

    def catch_up(self) -> None:
        """Having been told what changed since the page was opened, the person may send it again."""
        data = cast(QueryDict, self.data).copy()
        for field in self.hidden_fields():
            data[field.html_name] = field.initial
        self.data = data


class AnswerForm(JudgmentForm):
    def prepare(self, saved: Mapping[str, Any]) -> None:
        # Never the optional inputs, even where teams get them: they tell the unanswerable items.
        inputs = {
            name: value for name, value in self.item.fields.items() if name in self.benchmark.input_fields
        }
        asked, answer = self.benchmark.answer_input(inputs), saved.get("answer", "")
        choices = [
            (key, maths(text) if key == text else format_html("{}: {}", key, maths(text)))
            for key, text in asked.choices
        ]
        picked = answer.split(",") if asked.many else [answer]
        is_pick = set(picked) <= dict(choices).keys()
        if choices:
            self.fields["picked"] = forms.MultipleChoiceField(
                label="One or more options" if asked.many else "Your answer",
                choices=choices,
                required=False,
                initial=picked,
                widget=forms.CheckboxSelectMultiple if asked.many else _OneOfMany,
            )
        if asked.takes_text:
            label = "Or another answer instead" if choices else "Your answer"
            self.fields["text"] = line_field(label, initial="" if is_pick else answer, help_text=asked.hint)
        # Its values are sent by buttons.
        self.fields["abstention"] = forms.ChoiceField(choices=ABSTENTIONS, required=False)

    def clean(self) -> None:
        if not self.errors and not any(self.judgment().values()):
            raise forms.ValidationError(
                "Give an answer, or say that there is none or that you don’t know it."
            )

    def judgment(self) -> dict[str, Any]:
        given = self.cleaned_data
        answer = given.get("text") or ",".join(sorted(set(given.get("picked", ()))))
        return {"answer": "" if given["abstention"] else answer, "abstention": given["abstention"]}


class _OneOfMany(forms.RadioSelect):
    """Radio buttons for a field that holds a list."""

    def value_from_datadict(self, data: Any, files: Any, name: str) -> list[str]:
        return [data[name]] if name in data else []


class ErrorForm(JudgmentForm):
    def prepare(self, saved: Mapping[str, Any]) -> None:
        types = [*self.study.error_types, (NO_ERROR, "The run’s answer is acceptable.")]
        self.fields |= {
            "types": forms.MultipleChoiceField(
                label="What went wrong?",
                choices=[(name, f"{name}: {meaning}" if meaning else name) for name, meaning in types],
                widget=forms.CheckboxSelectMultiple,
                error_messages={"required": "Choose at least one type."},
            ),
            "gold_is_wrong": forms.BooleanField(label="The gold is wrong", required=False),
            "correction": line_field("The gold should be", initial="".join(saved.get("answers", ()))),
            "added_answer": line_field("Also accept"),
            "comment": line_field("Comment"),
        }
        self.initial = {**saved, **self.initial}

    def clean_types(self) -> list[str]:
        types = sorted(set(self.cleaned_data["types"]))
        if NO_ERROR in types and len(types) > 1:
            raise forms.ValidationError(f"“{NO_ERROR}” cannot go with another type.")
        return types

    def judgment(self) -> dict[str, Any]:
        given = self.cleaned_data
        return {name: given[name] for name in ("types", "added_answer", "comment")} | {
            "gold_is_wrong": given["gold_is_wrong"] or bool(given["correction"]),
            "answers": [given["correction"]] if given["correction"] else [],
        }


class ValidationForm(JudgmentForm):
    """One item alone, as release 0.1.0 posts it. `figure_form.py` has the whole figure."""

    def prepare(self, saved: Mapping[str, Any]) -> None:
        self.originals = editable_fields(self.benchmark, self.item)
        for name, value in (self.originals | saved.get("fields", {})).items():
            label = field_labels(self.benchmark)[name]
            self.fields[f"field-{name}"] = lines_field(label, initial=value, required=bool(value.strip()))
        answers = "\n".join(saved.get("answers") or self.item.answers)
        self.fields["answers"] = lines_field(
            "Answer", initial=answers, help_text="One accepted answer on each line."
        )
        self.fields["comment"] = line_field("Comment", initial=saved.get("comment"))

    def judgment(self) -> dict[str, Any]:
        """Only what differs from the gold."""
        given = self.cleaned_data
        answers = lines_of(given["answers"])
        edited = {name: lines_of(given[f"field-{name}"]) for name in self.originals}
        return {
            "answers": [] if answers == lines_of("\n".join(self.item.answers)) else answers,
            "fields": {
                name: "\n".join(lines)
                for name, lines in edited.items()
                if lines != lines_of(self.originals[name])
            },
            "comment": given["comment"],
        }


class VerdictForm(JudgmentForm):
    def prepare(self, saved: Mapping[str, Any]) -> None:
        key = gold_key(self.benchmark, self.item)
        self.is_void = saved.get("gold_key", key) != key
        self.fields["gold_key"] = forms.CharField(widget=forms.HiddenInput, initial=key)
        # Its values are sent by buttons.
        self.fields["verdict"] = forms.CharField(required=False)

    def clean(self) -> None:
        if self.errors or self.cleaned_data["verdict"] not in {"right", "wrong", "none"}:
            raise forms.ValidationError("Nothing was saved. Open the page again, and choose Right or Wrong.")

    def judgment(self) -> dict[str, Any]:
        verdict, key = self.cleaned_data["verdict"], self.cleaned_data["gold_key"]
        return {} if verdict == "none" else {"correct": verdict == "right", "gold_key": key}


def lines_of(text: str) -> list[str]:
    """A browser changes line ends, which is no edit."""
    return [line.strip() for line in text.splitlines() if line.strip()]


FORMS: dict[str, type[JudgmentForm]] = {
    Kind.HUMAN: AnswerForm,
    Kind.ERRORS: ErrorForm,
    Kind.VALIDATION: ValidationForm,
    Kind.ANSWERS: VerdictForm,
}

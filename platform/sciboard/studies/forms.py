"""The organizer's forms."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from django import forms
from django.db.models import Max

from sciboard.competitions.models import Phase, Split
from sciboard.competitions.rules import shown_part
from sciboard.studies.choosing import filter_choices
from sciboard.studies.error_analysis import DEFAULT_TYPES, NO_ERROR
from sciboard.studies.models import Kind, Order, Person, Study
from sciboard.studies.people import MOST_PEOPLE
from sciboard.submissions.models import Submission
from sciboard.submissions.selection import board_scores
from sciboard.text import NAME_LENGTH, single_line

_MOST_TYPES = 30
_MOST_TRIAL_FIGURES = 50


class ErrorTypesField(forms.CharField):
    def prepare_value(self, value: str | Iterable[Sequence[str]] | None) -> str | None:
        if value is None or isinstance(value, str):
            return value
        return "\n".join(": ".join(filter(None, one)) for one in value)

    def clean(self, value: Any) -> list[list[str]]:
        lines = (line.partition(":") for line in super().clean(value).splitlines())
        types = {single_line(name): single_line(meaning) for name, _, meaning in lines}
        kept = [
            [name, meaning]
            for name, meaning in types.items()
            if name.casefold() not in {"", NO_ERROR.casefold()}
        ]
        if not 0 < len(kept) <= _MOST_TYPES:
            raise forms.ValidationError(f"List from 1 to {_MOST_TYPES} types.")
        return kept


class TextsForm(forms.Form):
    title = forms.CharField(max_length=NAME_LENGTH)
    guidelines = forms.CharField(
        required=False,
        max_length=50_000,
        widget=forms.Textarea({"rows": 6}),
        help_text="In Markdown. People see them at the start, and under every item.",
    )
    error_types = ErrorTypesField(
        initial=DEFAULT_TYPES,
        max_length=10_000,
        widget=forms.Textarea({"rows": 8}),
        help_text=f"One on each line, as Name: description. “{NO_ERROR}” is always offered too.",
    )

    def __init__(self, *sent: Any, kind: str, **options: Any) -> None:
        super().__init__(*sent, **options)
        if kind != Kind.ERRORS:
            del self.fields["error_types"]


class PeopleForm(forms.Form):
    addresses = forms.CharField(
        required=False,
        widget=forms.Textarea({"rows": 4}),
        help_text="One on each line. They need no account yet.",
    )
    links = forms.IntegerField(
        label="People without an address",
        initial=0,
        min_value=0,
        max_value=MOST_PEOPLE,
        help_text="Each gets an invitation link that you can copy and pass on.",
    )

    def clean_addresses(self) -> list[str]:
        return re.findall(r"[^\s,;]+", self.cleaned_data["addresses"])


class RunField(forms.ModelChoiceField):  # type: ignore[type-arg]
    def label_from_instance(self, run: Submission) -> str:
        return f"{run.team}: {run}" if run.team else str(run.reference_row)


class _StartForm(TextsForm, PeopleForm):
    seed = forms.IntegerField(
        initial=1, min_value=0, max_value=10**9, help_text="The same seed draws the same sample."
    )
    overlap_percent = forms.IntegerField(
        label="Overlap, in percent",
        initial=0,
        min_value=0,
        max_value=100,
        help_text="This share of the figures goes to several people, to measure their agreement.",
    )
    overlap_people = forms.IntegerField(
        label="People per overlapping figure", initial=2, min_value=2, max_value=20
    )


class StudyForm(_StartForm):
    run = RunField(
        None, empty_label="Choose a scored run", help_text="People label the answers that it got wrong."
    )
    categories = forms.MultipleChoiceField(
        label="Only these items",
        required=False,
        widget=forms.SelectMultiple({"size": 8}),
        help_text="Choose none for all items. An item must be in one chosen category under each heading.",
    )
    sample_figures = forms.IntegerField(
        label="Figures in the sample",
        required=False,
        min_value=1,
        max_value=10**6,
        help_text="Each comes with its questions. Leave it empty to take them all.",
    )
    trial_figures = forms.IntegerField(
        label="Figures in the trial round",
        required=False,
        initial=0,
        min_value=0,
        max_value=_MOST_TRIAL_FIGURES,
        help_text="Everybody gets the same ones first. You see how they did, and no gold changes.",
    )
    field_order = [
        "title",
        "run",
        "addresses",
        "links",
        "guidelines",
        "trial_figures",
        "error_types",
        "categories",
        "sample_figures",
    ]

    def __init__(self, *sent: Any, split: Split, phase: Phase | None, kind: str) -> None:
        super().__init__(*sent, kind=kind, initial={"title": Kind(kind).label})
        categories: Any = self.fields["categories"]
        categories.choices = filter_choices(split, kind)
        if not categories.choices:
            del self.fields["categories"]
        if kind != Kind.VALIDATION:
            del self.fields["trial_figures"]
        if phase and kind == Kind.ERRORS:
            scored = board_scores(phase, shown_part(phase)).values("evaluation__submission")
            run: Any = self.fields["run"]
            run.queryset = phase.submissions.filter(pk__in=scored).select_related("team", "reference_row")
        else:
            del self.fields["run"]

    def clean_trial_figures(self) -> int:
        return self.cleaned_data["trial_figures"] or 0


class AnswerStudyForm(_StartForm):
    order = forms.ChoiceField(
        label="Which answers",
        choices=Order.choices,
        initial=Order.RANDOM,
        widget=forms.RadioSelect,
        help_text="A random sample takes all answers to its items, and gives each run’s accuracy with an "
        "interval. If a model is to judge too, run it first. The other order takes only undecided answers.",
    )
    sample_items = forms.IntegerField(
        label="Items",
        initial=200,
        min_value=1,
        max_value=5000,
        help_text="Each comes with the distinct answers of all counted runs. People can stop at any point.",
    )
    field_order = ["title", "order", "sample_items", "seed", "addresses", "links", "guidelines"]

    def __init__(self, *sent: Any, split: Split, phase: Phase | None, kind: str) -> None:
        super().__init__(*sent, kind=kind, initial={"title": Kind(kind).label})
        samples = Study.objects.filter(split=split, order=Order.RANDOM)
        self.fields["seed"].initial = samples.aggregate(last=Max("seed", default=0))["last"] + 1


class ReassignForm(forms.Form):
    def __init__(self, *sent: Any, person: Person) -> None:
        super().__init__(*sent)
        others = person.study.active_people.exclude(pk=person.pk)
        self.fields["to"] = forms.ModelMultipleChoiceField(
            others, label="Share them among", initial=others, widget=forms.CheckboxSelectMultiple
        )


class RowForm(forms.Form):
    name = forms.CharField(label="Name of the row", max_length=NAME_LENGTH)


class ApplyingForm(forms.Form):
    """What the preview showed."""

    seen = forms.CharField(max_length=64)
    as_of = forms.DateTimeField()

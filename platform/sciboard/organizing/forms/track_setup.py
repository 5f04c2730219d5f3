"""The steps from a gold file to a track. Their fields are named after the benchmark's options."""

from typing import Any

from django import forms

from sciboard.organizing.forms.competition import NewCompetitionForm, option_field, slug_field
from sciboard.web.forms import errors_shown_on
from scoring import benchmark_options, get_benchmark
from scoring.benchmarks.kinds import metrics_for
from scoring.benchmarks.options import split_list
from scoring.reading.row_search import fold
from scoring.setup import BENCHMARK
from scoring.setup.preview import Table
from scoring.setup.suggestions import METRIC_OPTIONS, Field, suggest_fields

_OPTIONS = {option.name: option for option in benchmark_options(BENCHMARK)}
_MAIN_FIELDS = ("answer", "kind", "id", "question", "inputs")


class GoldForm(forms.Form):
    gold = forms.FileField(
        label="Gold: the items with their answers",
        help_text="JSON, JSONL, CSV, TSV, Excel, Parquet, or one answer on each line. Bare or zipped.",
    )


class OptionsForm(forms.Form):
    @property
    def options(self) -> dict[str, str]:
        given = self.cleaned_data.items()
        return {name: one if isinstance(one, str) else ",".join(one) for name, one in given if one}


class FieldsForm(OptionsForm):
    def __init__(self, *arguments: Any, table: Table, **keywords: Any) -> None:
        super().__init__(*arguments, **keywords)
        self.table = table
        self.initial = self.initial or suggest_fields(table["fields"])
        names = [field["name"] for field in table["fields"]]
        if not table["is_lines"]:
            self.fields["answer"] = forms.ChoiceField(
                label="Answer field", choices=[(one, one) for one in names]
            )
        self.fields["kind"] = forms.ChoiceField(
            label=_OPTIONS["kind"].label,
            choices=_OPTIONS["kind"].choices,
            widget=forms.RadioSelect,
            help_text="It decides which metrics fit. For text, a list holds several accepted answers.",
        )
        if not table["is_lines"]:
            self._add_lists([name for name in names if "," not in name])

    def _add_lists(self, names: list[str]) -> None:
        choices = [(name, name) for name in names]
        for name in ("id", "question", "inputs", "text", "options", "image", "group", "breakdowns"):
            option = _OPTIONS[name]
            common: dict[str, Any] = {"label": option.label, "help_text": option.help, "required": False}
            if option.many:
                widget = forms.CheckboxSelectMultiple
                self.fields[name] = forms.MultipleChoiceField(choices=choices, widget=widget, **common)
            elif option.default in map(fold, names):
                # Without a choice, the field of this name would be used all the same.
                self.fields[name] = forms.ChoiceField(choices=choices, **common)
            else:
                self.fields[name] = forms.ChoiceField(choices=[("", "None"), *choices], **common)
        without = "its key in the file" if self.table["is_keyed"] else "a number, from 0"
        self.fields["id"].help_text = f"Without one, an item's id is {without}."
        self.fields["question"].help_text = "Teams see it."
        self.fields["prediction"] = option_field(_OPTIONS["prediction"])
        self.fields["lines"] = forms.BooleanField(
            label="Teams may send one answer on each line",
            required=False,
            help_text="Their lines follow the sorted ids.",
        )

    @property
    def main_fields(self) -> list[forms.BoundField]:
        return [field for field in self if field.name in _MAIN_FIELDS]

    @property
    def further_fields(self) -> list[forms.BoundField]:
        return [field for field in self if field.name not in _MAIN_FIELDS]

    @property
    def has_further_choice(self) -> bool:
        return any(map(self.initial.get, ("text", "options", "image", "group", "breakdowns")))

    @property
    def answers(self) -> Field:
        name = self.cleaned_data.get("answer", "answer")
        return next(field for field in self.table["fields"] if field["name"] == name)

    def clean(self) -> None:
        given = self.cleaned_data
        if given.get("lines") and not given.get("id"):
            self.add_error("lines", "This needs an id field. Choose one, or untick this.")
        given["lines"] = "true" if self.table["is_lines"] or given.get("lines") else ""
        if not self.errors:
            with errors_shown_on(self):
                get_benchmark(BENCHMARK, self.options)


class MetricsForm(OptionsForm):
    def __init__(self, *arguments: Any, kind: str, answers: Field, **keywords: Any) -> None:
        super().__init__(*arguments, **keywords)
        offered, option = metrics_for(kind), _OPTIONS["metrics"]
        first, *further = answers["metrics"] if answers["kind"] == kind else [offered[0][0]]
        tokenizer = "unicode" if answers["needs_unicode"] else "default"
        self.initial = self.initial or {"rank_by": first, "metrics": further, "tokenizer": tokenizer}
        self.fields["rank_by"] = forms.ChoiceField(label=option.first_label, choices=offered)
        self.fields["metrics"] = forms.MultipleChoiceField(
            label=option.label,
            help_text=option.help,
            choices=offered,
            widget=forms.CheckboxSelectMultiple,
            required=False,
        )
        if any("@" in name for name, _ in offered):
            self.fields["depths"] = forms.CharField(
                label="Other depths",
                required=False,
                max_length=200,
                help_text="Such as ndcg@20, recall@50. A phase can rank by any of the track's metrics.",
            )
        for name in METRIC_OPTIONS.get(kind, ()):
            self.fields[name] = option_field(_OPTIONS[name])
        labels = [(label, label) for label in answers["labels"] if "," not in label]
        if "positive" in self.fields and labels:
            self.fields["positive"] = forms.MultipleChoiceField(
                label=_OPTIONS["positive"].label,
                help_text="Only for “F1 of positive labels”, which averages their F1.",
                choices=labels,
                widget=forms.CheckboxSelectMultiple,
                required=False,
            )

    def clean(self) -> None:
        given = self.cleaned_data
        if not self.errors:
            chosen = [given.pop("rank_by"), *given["metrics"], *split_list(given.pop("depths", "").lower())]
            given["metrics"] = list(dict.fromkeys(chosen))
            if "positive_f1" in chosen and not given.get("positive"):
                self.add_error("positive", "Say which labels count for “F1 of positive labels”.")


class SaveTrackForm(forms.Form):
    title = forms.CharField(label="Title of the track", max_length=200)
    slug = slug_field("Name of the track", "Letters, digits and hyphens.")
    description = option_field(_OPTIONS["description"])
    split = slug_field("Name of the split", "Such as validation or test.", initial="test")
    gold_is_public = forms.BooleanField(
        label="The gold is public", required=False, help_text="Anybody may download the answers."
    )


class SaveCompetitionForm(SaveTrackForm):
    title = NewCompetitionForm.base_fields["title"]  # type: ignore[assignment]
    slug = NewCompetitionForm.base_fields["slug"]  # type: ignore[assignment]

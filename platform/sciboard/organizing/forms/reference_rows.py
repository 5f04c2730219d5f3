import math
from typing import Any

from django import forms

from sciboard.submissions.forms import PredictionsForm
from sciboard.submissions.models import ReferenceRow
from sciboard.submissions.references import figure_range
from sciboard.text import NAME_LENGTH
from scoring import Benchmark

_FIGURE = "figure_"


class RowForm(forms.Form):
    name = forms.CharField(max_length=NAME_LENGTH)
    kind = forms.ChoiceField(choices=ReferenceRow.Kind, initial="baseline", widget=forms.RadioSelect)


class ScoredRowForm(PredictionsForm, RowForm):
    source = forms.CharField(label="How it was made", max_length=500, required=False)


class ReportedRowForm(RowForm):
    """Figures are typed as the board shows them."""

    source = forms.CharField(max_length=500, help_text="The paper and table, or a link.")

    def __init__(self, *arguments: Any, benchmark: Benchmark, **keywords: Any) -> None:
        super().__init__(*arguments, **keywords)
        self._scales: dict[str, int] = {}
        for column in benchmark.columns:
            scale = self._scales[column.key] = (
                100 if benchmark.display_of(column.metric).style == "percent" else 1
            )
            field = forms.DecimalField(label=f"{column.group} {column.label}".strip(), required=False)
            low, high = (scale * end for end in figure_range(benchmark, column.metric))
            if math.isfinite(high):
                label = f"{field.label} ({low} to {high})"
                field = forms.DecimalField(
                    label=label, required=False, min_value=int(low), max_value=int(high)
                )
            self.fields[_FIGURE + column.key] = field

    def clean(self) -> None:
        percentages = (value for key, value in self.fractions.items() if self._scales[key] == 100)
        if 0 < max(percentages, default=0) < 0.01:
            raise forms.ValidationError("These look like fractions. Type percentages, such as 68 for 0.68.")

    @property
    def fractions(self) -> dict[str, float]:
        return {
            key: float(value / scale)
            for key, scale in self._scales.items()
            if (value := self.cleaned_data.get(_FIGURE + key)) is not None
        }

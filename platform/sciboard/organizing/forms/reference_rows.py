from typing import Any

from django import forms

from sciboard.submissions.forms import PredictionsForm
from sciboard.submissions.models import ReferenceRow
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
        self.scale = 100 if benchmark.as_percent else 1
        for column in benchmark.columns:
            self.fields[_FIGURE + column.key] = forms.DecimalField(
                label=f"{column.group} {column.label} (0 to {self.scale})".strip(),
                required=False,
                min_value=0,
                max_value=self.scale,
            )

    def clean(self) -> None:
        if self.scale == 100 and 0 < max(self.fractions.values(), default=0) < 0.01:
            raise forms.ValidationError("These look like fractions. Type percentages, such as 68 for 0.68.")

    @property
    def fractions(self) -> dict[str, float]:
        return {
            name.removeprefix(_FIGURE): float(value / self.scale)
            for name, value in self.cleaned_data.items()
            if name.startswith(_FIGURE) and value is not None
        }

"""Uploading figures, and having a model draft questions on them."""

from django import forms

from sciboard.drafting.model_run import DEFAULT_ATTEMPTS, MOST_ATTEMPTS
from sciboard.organizing.forms.asking import EndpointForm
from sciboard.organizing.forms.competition import slug_field
from scoring import Refusal
from scoring.drafting.prompt import figure_types_in

_MOST_IN_A_TRIAL = 20


class FiguresForm(forms.Form):
    name = slug_field("Name of the figure set", "Such as figures. Only organizers see it.")
    table = forms.FileField(
        label="Table of figures", allow_empty_file=True, help_text="CSV, TSV, Excel, JSON, JSONL or Parquet."
    )
    images = forms.FileField(label="Images, as a zip", help_text="PNG, JPEG, WebP or GIF, in any folders.")


class DraftingForm(EndpointForm):
    name = slug_field("Name of the new split", "It gets hidden gold, and no phase.")
    figure_types = forms.CharField(
        widget=forms.Textarea({"rows": 4}), help_text="What the model chooses from, with commas between them."
    )
    attempts = forms.IntegerField(
        label="Attempts for each figure",
        min_value=1,
        max_value=MOST_ATTEMPTS,
        initial=DEFAULT_ATTEMPTS,
        help_text="A further attempt asks only for what broke a rule.",
    )
    limit = forms.IntegerField(label="Figures in a trial", min_value=1, max_value=_MOST_IN_A_TRIAL, initial=3)
    allow_failed = forms.BooleanField(label="Leave figures that get no reply to people", required=False)

    def clean_figure_types(self) -> tuple[str, ...]:
        try:
            return figure_types_in(self.cleaned_data["figure_types"])
        except Refusal as refusal:
            raise forms.ValidationError(str(refusal)) from None

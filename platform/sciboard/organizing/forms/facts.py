from django import forms

from sciboard.submissions.fact_questions import KEY_LENGTH
from sciboard.text import NAME_LENGTH


class QuestionForm(forms.Form):
    label = forms.CharField(
        max_length=NAME_LENGTH, help_text="It also heads a column, so keep it short: Training data"
    )
    key = forms.CharField(
        max_length=KEY_LENGTH,
        help_text="Its lasting name for programs: with training_data, they send fact.training_data.",
    )
    choices = forms.CharField(
        required=False,
        widget=forms.Textarea({"rows": 4}),
        help_text="One on each line. Without any, teams answer in their own words.",
    )
    is_required = forms.BooleanField(
        label="Required",
        required=False,
        help_text="An upload without it is refused, at no cost in quota. Earlier runs stay on the board.",
    )
    is_on_board = forms.BooleanField(label="Show it on the leaderboard, with a filter", required=False)

    def clean_choices(self) -> list[str]:
        return str(self.cleaned_data["choices"]).splitlines()

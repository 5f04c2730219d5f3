from django import forms

from sciboard.submissions.field_choice import FIELD_NAME_LENGTH, FieldChoice
from sciboard.submissions.runs import DESCRIPTION_LENGTH, LINK_LENGTH, clean_details
from sciboard.text import NAME_LENGTH


class DetailsForm(forms.Form):
    name = forms.CharField(
        label="Name of the run", max_length=NAME_LENGTH, required=False, help_text="Shown on the leaderboard."
    )
    description = forms.CharField(
        required=False, widget=forms.Textarea({"rows": 3, "maxlength": DESCRIPTION_LENGTH})
    )
    link = forms.CharField(
        label="Link to a paper or code",
        max_length=LINK_LENGTH,
        required=False,
        widget=forms.URLInput({"placeholder": "https://"}),
    )

    def details(self) -> dict[str, str]:
        return clean_details(
            self.cleaned_data["name"], self.cleaned_data["description"], self.cleaned_data["link"]
        )


class PredictionsForm(forms.Form):
    # An empty file goes to the reader, whose refusal says what to do.
    file = forms.FileField(label="Prediction file", allow_empty_file=True)
    id_field = forms.CharField(
        label="Field with the ids",
        max_length=FIELD_NAME_LENGTH,
        required=False,
        help_text="Leave it empty to have it found. Name a field inside another with a dot: meta_data.id",
    )
    prediction_field = forms.CharField(
        label="Field with the answers",
        max_length=FIELD_NAME_LENGTH,
        required=False,
        help_text="Leave it empty to have it found. A short answer is then preferred to a long response.",
    )


class UploadForm(PredictionsForm, DetailsForm):
    def field_choice(self) -> FieldChoice:
        return FieldChoice(self.cleaned_data["id_field"], self.cleaned_data["prediction_field"])

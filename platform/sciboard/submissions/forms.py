from django import forms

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


class UploadForm(DetailsForm):
    # An empty file goes to the reader, whose refusal says what to do.
    file = forms.FileField(label="Prediction file", allow_empty_file=True)

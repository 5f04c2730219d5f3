from collections.abc import Sequence
from typing import Any

from django import forms

from sciboard.submissions.fact_questions import Question
from sciboard.submissions.facts import FACT_LENGTH, facts_in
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
        label="Link to the system paper or code",
        max_length=LINK_LENGTH,
        required=False,
        widget=forms.URLInput({"placeholder": "https://"}),
    )

    def __init__(self, *args: Any, questions: Sequence[Question], **keywords: Any) -> None:
        super().__init__(*args, **keywords)
        self.questions = questions
        for question in questions:
            self.fields[question.field] = _fact_field(question, self.initial.get(question.field, ""))

    @property
    def detail_fields(self) -> list[forms.BoundField]:
        names = ("name", *(question.field for question in self.questions), "description", "link")
        return [self[name] for name in names]

    @property
    def requires_facts(self) -> bool:
        return any(question.is_required for question in self.questions)

    @property
    def has_details(self) -> bool:
        return any(field.value() for field in self.detail_fields)

    def facts(self) -> dict[str, str]:
        """Those that were sent. A post without a question's field leaves its answer alone."""
        return facts_in({name: text for name, text in self.cleaned_data.items() if name in self.data})

    def details(self) -> dict[str, str]:
        return clean_details(
            self.cleaned_data["name"], self.cleaned_data["description"], self.cleaned_data["link"]
        )


def _fact_field(question: Question, stored: str) -> forms.CharField:
    """Answers are checked where they are stored, since a mere check of a file needs none."""
    widget: forms.Widget = forms.TextInput({"maxlength": FACT_LENGTH})
    if question.choices:
        answers = dict.fromkeys(["", *question.choices, stored])
        widget = forms.Select(choices=[(answer, answer or "Not answered") for answer in answers])
    widget.attrs["required"] = question.is_required
    label = f"{question.label} (required)" if question.is_required else question.label
    return forms.CharField(label=label, required=False, widget=widget)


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

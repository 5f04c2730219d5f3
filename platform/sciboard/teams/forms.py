from collections.abc import Mapping
from typing import Any

from django import forms

from sciboard.teams.models import Question
from sciboard.text import NAME_LENGTH

_ANSWER_LENGTH = 2000


class TeamForm(forms.Form):
    name = forms.CharField(label="Team name", max_length=NAME_LENGTH, help_text="Shown on the leaderboard.")


class DetailsForm(forms.Form):
    """A member's name and affiliation, and the team's answers to the questions that it is given."""

    full_name = forms.CharField(
        label="Your name (optional)",
        max_length=200,
        required=False,
        widget=forms.TextInput({"autocomplete": "name"}),
    )
    affiliation = forms.CharField(
        label="Your affiliation (optional)",
        max_length=200,
        required=False,
        widget=forms.TextInput({"autocomplete": "organization"}),
        help_text="Your teammates and the organizers see both, and the organizers may credit you with them.",
    )

    def __init__(self, *arguments: Any, answers: Mapping[Question, str], **keywords: Any) -> None:
        super().__init__(*arguments, **keywords)
        self._questions = {f"question_{question.pk}": question for question in answers}
        for name, question in self._questions.items():
            self.fields[name] = _answer_field(question, answers[question])
            self.initial[name] = answers[question]

    @property
    def member(self) -> dict[str, str]:
        return {name: self.cleaned_data[name] for name in ("full_name", "affiliation")}

    @property
    def answers(self) -> dict[int, str]:
        return {
            question.pk: self.cleaned_data[name].replace("\r\n", "\n")
            for name, question in self._questions.items()
        }


class FoundingForm(DetailsForm, TeamForm):
    field_order = ["name"]


def _answer_field(question: Question, given: str) -> forms.Field:
    label = question.text if question.is_required else f"{question.text} (optional)"
    if question.kind == Question.Kind.TEXT:
        widget = forms.Textarea({"rows": 2})
        return forms.CharField(
            label=label, required=question.is_required, max_length=_ANSWER_LENGTH, widget=widget
        )
    # An answer stays possible for the team that gave it, after the question has changed.
    options = dict.fromkeys(["", *question.options, given.replace("\n", "\r\n")])
    choices = [(option, option or "Choose") for option in options]
    return forms.ChoiceField(label=label, required=question.is_required, choices=choices)

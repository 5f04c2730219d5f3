"""The forms that start a job at a chat endpoint."""

from typing import Any

from django import forms

from sciboard.baselines.jobs import MISSING_IMAGES_LABEL, example_splits
from sciboard.competitions.endpoints import endpoint_choices
from sciboard.competitions.models import Split
from sciboard.text import NAME_LENGTH


class EndpointForm(forms.Form):
    endpoint = forms.ChoiceField(choices=endpoint_choices, widget=forms.RadioSelect)


class JudgeForm(EndpointForm):
    count_key = forms.CharField(widget=forms.HiddenInput)


class BaselineForm(EndpointForm):
    name = forms.CharField(label="Name of the row", max_length=NAME_LENGTH)
    allow_missing_images = forms.BooleanField(label=MISSING_IMAGES_LABEL, required=False)
    allow_failed = forms.BooleanField(label="Count items that get no reply as wrong", required=False)

    def __init__(self, *arguments: Any, split: Split, **keywords: Any) -> None:
        super().__init__(*arguments, **keywords)
        if sources := example_splits(split):
            self.fields["examples"] = forms.ModelChoiceField(
                sources, label="Examples from", required=False, empty_label="None: zero-shot"
            )

from typing import Any

from django import forms

from sciboard.data_releases.editing import size_limit
from sciboard.organizing.forms.times import ZonedForm, time_field


class ReleaseForm(ZonedForm):
    is_listed = forms.BooleanField(
        label="List it on the Data page",
        required=False,
        help_text="People get its inputs and images, and its answers only if its gold is public.",
    )
    released_at = time_field(
        "Release time, in UTC",
        "Empty: at once, but a split with hidden gold waits for its phase. An open phase always releases it.",
    )


class AttachmentForm(ZonedForm):
    content = forms.FileField(label="File")
    description = forms.CharField(max_length=400, required=False, help_text="What it is, in a sentence.")
    released_at = time_field(
        "Release time, in UTC", "Empty: at once. Until then, people see only its name and description."
    )
    needs_terms = forms.BooleanField(label="Only for those who have accepted the terms", required=False)

    def __init__(self, *arguments: Any, is_new: bool, **keywords: Any) -> None:
        super().__init__(*arguments, zone="UTC", **keywords)
        content = self.fields["content"]
        content.required = is_new
        content.help_text = f"Of any type, up to {size_limit()}."
        if not is_new:
            content.help_text += " Choose one only to replace the present file."

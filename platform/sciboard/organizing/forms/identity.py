from typing import Any

from django import forms

from sciboard.competitions.pictures import MOST_MEGABYTES, ROLES
from sciboard.web.accent import DEFAULT_ACCENT

_FORMATS = f"PNG, JPEG, WebP or GIF, up to {MOST_MEGABYTES} MB."


def _image_field(help_text: str, *, required: bool = False) -> forms.FileField:
    widget = forms.FileInput({"accept": "image/png,image/jpeg,image/webp,image/gif"})
    return forms.FileField(required=required, widget=widget, help_text=f"{help_text} {_FORMATS}")


class IdentityForm(forms.Form):
    venue = forms.CharField(
        max_length=200, required=False, help_text="The workshop or conference, and where."
    )
    committee = forms.CharField(
        label="Organizers",
        max_length=4000,
        required=False,
        widget=forms.Textarea({"rows": 5}),
        help_text="One on each line: the name, a comma, and the affiliation. This gives nobody access.",
    )
    contact = forms.EmailField(required=False, help_text="An address that everybody sees.")
    forum_url = forms.URLField(
        label="Discussion forum", max_length=400, required=False, assume_scheme="https"
    )
    bibtex = forms.CharField(
        label="BibTeX entry",
        max_length=4000,
        required=False,
        widget=forms.Textarea({"rows": 7}),
        help_text="What people should cite.",
    )
    accent = forms.CharField(
        label="Accent colour",
        required=False,
        widget=forms.ColorInput,
        help_text="Of links and buttons. It is darkened or lightened as far as reading needs.",
    )
    logo = _image_field("Beside the title, on white.")
    remove_logo = forms.BooleanField(label="Remove the logo", required=False)
    banner = _image_field(
        "Above the overview and in link previews. Best at 1600 × 240; phones show the middle."
    )
    remove_banner = forms.BooleanField(label="Remove the banner", required=False)

    def __init__(self, *arguments: Any, **keywords: Any) -> None:
        super().__init__(*arguments, **keywords)
        # A colour input cannot be empty.
        self.initial["accent"] = self.initial["accent"] or DEFAULT_ACCENT
        for role in ROLES:
            if not self.initial[role]:
                del self.fields[f"remove_{role}"]

    def clean_accent(self) -> str:
        accent: str = self.cleaned_data["accent"]
        return "" if accent == DEFAULT_ACCENT else accent


class PictureForm(forms.Form):
    image = _image_field("Whoever sees the competition can see it.", required=True)

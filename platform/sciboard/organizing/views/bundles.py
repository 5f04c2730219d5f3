from typing import Any

from django import forms
from django.contrib import messages
from django.http import Http404, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render

from sciboard.accounts.requests import SignedInRequest
from sciboard.accounts.rules import can_create_competitions
from sciboard.bundles.codabench import Scoring
from sciboard.bundles.exporting import bundle_members
from sciboard.bundles.importing import import_bundle
from sciboard.competitions.models import Competition
from sciboard.web.downloads import zip_attachment
from sciboard.web.forms import bind, errors_shown_on
from sciboard.web.uploads import accepts_datasets
from scoring import benchmark_names


class PairsField(forms.CharField):
    widget = forms.Textarea(attrs={"rows": 2})

    def clean(self, value: Any) -> dict[str, str]:
        pairs = [line.partition("=") for line in super().clean(value).splitlines() if line.strip()]
        if not all(left.strip() and equals for left, equals, _ in pairs):
            raise forms.ValidationError("Each line needs a name, an equals sign and a value.")
        return {left.strip(): right.strip() for left, _, right in pairs}


class ImportForm(forms.Form):
    bundle = forms.FileField(help_text="A zip with a sciboard.yaml, or with Codabench's competition.yaml.")
    slug = forms.CharField(
        label="Short name", required=False, help_text="Part of its address. By default, the bundle's own."
    )
    benchmark = forms.ChoiceField(
        required=False,
        choices=lambda: [("", "Choose one"), *((name, name) for name in benchmark_names())],
        help_text="It scores the uploads, in place of the bundle's scoring program.",
    )
    options = PairsField(
        label="Options of the benchmark", required=False, help_text="For custom: KEY=VALUE on each line."
    )
    rename = PairsField(
        label="Field names",
        required=False,
        help_text="Where the reference data has its own names for fields: THEIRS=OURS on each line.",
    )

    def scoring(self) -> Scoring | None:
        data = self.cleaned_data
        return Scoring(data["benchmark"], data["options"], data["rename"]) if data["benchmark"] else None


@accepts_datasets
def import_page(request: SignedInRequest) -> HttpResponse:
    if not can_create_competitions(request.user):
        raise Http404
    form = bind(ImportForm, request)
    if form.is_valid():
        with errors_shown_on(form):
            imported = import_bundle(
                source=form.cleaned_data["bundle"].file,
                actor=request.user,
                slug=form.cleaned_data["slug"],
                as_draft=True,
                scoring=form.scoring(),
            )
            messages.success(request, "Imported as a draft. Look it over, then publish it.")
            for note in imported.notes:
                messages.warning(request, note)
            return redirect("organize", imported.competition.slug)
    return render(request, "bundles/import.html", {"form": form})


def export_file(request: SignedInRequest, competition: Competition) -> HttpResponseBase:
    return zip_attachment(f"{competition.slug}-bundle.zip", bundle_members(competition))

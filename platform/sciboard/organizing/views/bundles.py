from typing import Any

from django import forms
from django.http import Http404, HttpResponse, HttpResponseBase

from sciboard.accounts.requests import SignedInRequest
from sciboard.accounts.rules import can_create_competitions
from sciboard.bundles.codabench import Scoring
from sciboard.bundles.jobs import bundle_download, queue_import
from sciboard.competitions.models import Competition
from sciboard.jobs.downloads import download_response
from sciboard.jobs.models import Job
from sciboard.organizing.views.following import order_download, upload_page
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

    def start(form: ImportForm) -> Job:
        bundle, slug = form.cleaned_data["bundle"], form.cleaned_data["slug"]
        return queue_import(bundle=bundle, slug=slug, scoring=form.scoring(), actor=request.user)

    return upload_page(request, "bundles/import.html", ImportForm, start)


def export(request: SignedInRequest, competition: Competition) -> HttpResponse:
    return order_download(request, bundle_download(competition))


def export_file(request: SignedInRequest, competition: Competition) -> HttpResponseBase:
    download = bundle_download(competition)
    return download_response(download, download.title, "application/zip")

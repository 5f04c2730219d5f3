from typing import Any

from django import forms

from sciboard.organizing.forms.competition import slug_field
from scoring import Benchmark

_MAPPED = "mapped_"


def images_field(*, required: bool) -> forms.FileField:
    return forms.FileField(
        label="Images, as a zip",
        required=required,
        help_text="They are matched to the items by file name. A large set can come in several zips.",
    )


class SplitForm(forms.Form):
    name = slug_field("Name of the split", "Such as validation or test.")
    gold = forms.FileField(
        label="Gold: the items with their answers",
        required=False,
        allow_empty_file=True,
        help_text="JSON, JSONL, CSV, TSV, Excel or Parquet, bare or zipped.",
    )
    images = images_field(required=False)
    gold_is_public = forms.BooleanField(
        label="The gold is public", required=False, help_text="Anybody may download the answers."
    )
    has_no_gold = forms.BooleanField(
        label="There is no gold", required=False, help_text="The split only carries published results."
    )

    def __init__(self, *arguments: Any, benchmark: Benchmark, **keywords: Any) -> None:
        super().__init__(*arguments, **keywords)
        self.own_fields = list(self.fields)
        self.reads_lines = benchmark.reads_lines
        breakdowns = [breakdown.name for breakdown in benchmark.breakdowns if not breakdown.read]
        inputs = (*benchmark.input_fields, *benchmark.optional_input_fields, *breakdowns)
        self.names = list(dict.fromkeys((benchmark.id_field, benchmark.answer_field, *inputs)))
        for name in self.names:
            self.fields[_MAPPED + name] = forms.CharField(label=name, required=False, max_length=200)

    @property
    def main_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in self.own_fields]

    @property
    def mapping_fields(self) -> list[forms.BoundField]:
        return [self[_MAPPED + name] for name in self.names]

    @property
    def rename(self) -> dict[str, str]:
        """The file's field names, each with ours."""
        return {theirs: ours for ours in self.names if (theirs := self.cleaned_data.get(_MAPPED + ours))}

    def clean(self) -> None:
        given = self.cleaned_data
        if given["has_no_gold"] and (given.get("gold") or given.get("images")):
            self.add_error("has_no_gold", "Untick this to use the files that you chose.")
        elif not given["has_no_gold"] and not given.get("gold"):
            self.add_error("gold", "Choose the gold file.")
        if len(self.rename) < sum(bool(given.get(_MAPPED + name)) for name in self.names):
            self.add_error(None, "A field of your file can be mapped to only one name.")


class ImagesForm(forms.Form):
    images = images_field(required=True)

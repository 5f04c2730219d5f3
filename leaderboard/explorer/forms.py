from collections.abc import Sequence
from typing import Any

from django import forms
from django.http import QueryDict

from leaderboard.explorer.catalogue import Facet
from leaderboard.runs.forms import RunField
from leaderboard.runs.misjudged import KINDS
from sciboard.text import isolated

WRONG, RIGHT, UNSOLVED = "wrong", "right", "unsolved"
_OUTCOMES = {
    "": "All items",
    WRONG: "The run’s mistakes",
    RIGHT: "What the run gets right",
    UNSOLVED: "What nobody gets right",
}
# Keeps a facet's name apart from the other parameters.
_FACET = "by-"


class FilterForm(forms.Form):
    q = forms.CharField(label="Search", required=False, max_length=200, widget=forms.SearchInput)

    def __init__(
        self, query: QueryDict, facets: Sequence[Facet], *, with_runs: bool, with_misjudged: bool
    ) -> None:
        super().__init__(query, label_suffix="")
        for facet in facets:
            counted = [(name, f"{isolated(name)} ({len(one):,})") for name, one in facet.groups.items()]
            self.fields[_FACET + facet.name] = forms.ChoiceField(
                label=facet.label, required=False, choices=[("", "All"), *counted]
            )
        if with_runs:
            self.fields["run"] = RunField("Run")
            outcomes = _OUTCOMES | KINDS if with_misjudged else _OUTCOMES
            self.fields["show"] = forms.ChoiceField(required=False, choices=outcomes)

    def clean(self) -> dict[str, Any]:
        if self.cleaned_data.get("show") in (WRONG, RIGHT, *KINDS) and self.cleaned_data.get("run") is None:
            self.add_error("run", "Choose whose answers to look at.")
        return self.cleaned_data

    def categories(self) -> dict[str, str]:
        chosen = self.cleaned_data.items()
        return {name.removeprefix(_FACET): value for name, value in chosen if name.startswith(_FACET)}

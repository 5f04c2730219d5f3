from typing import Any

from django import forms

from sciboard.competitions.splitting import PartPlan, Plan

_ROWS = range(1, 6)
_USUAL = (("train", "70", True), ("validation", "10", True), ("test", "20", False))
_COLUMNS = ("name", "percent", "public", "phase")


class SplittingForm(forms.Form):
    seed = forms.IntegerField(
        min_value=0, max_value=2**32, help_text="The same seed gives the same parts, as in sciboard split."
    )
    whole_papers = forms.BooleanField(label="Keep each paper in one part", required=False)
    confirmed_only = forms.BooleanField(label="Leave out items that no person has confirmed", required=False)

    def __init__(
        self, *arguments: Any, has_papers: bool, has_unconfirmed: bool, is_public: bool, **keywords: Any
    ) -> None:
        super().__init__(*arguments, **keywords)
        for name, is_offered in (("whole_papers", has_papers), ("confirmed_only", has_unconfirmed)):
            if not is_offered:
                del self.fields[name]
        self.settings = list(self.fields)
        for row in _ROWS:
            fields = (
                forms.CharField(label=f"Name of part {row}", required=False, max_length=50),
                forms.CharField(label=f"Percent of part {row}", required=False, max_length=8),
                forms.BooleanField(label=f"Public gold for part {row}", required=False),
                forms.BooleanField(label=f"A phase for part {row}", required=False),
            )
            for column, field in zip(_COLUMNS, fields, strict=True):
                field.widget.attrs["aria-label"] = field.label
                self.fields[f"{column}{row}"] = field
            fields[0].widget.attrs["size"] = 10
            fields[1].widget.attrs |= {"size": 3, "inputmode": "decimal"}
        if "seed" not in self.initial:
            self.initial = {"seed": 0}
            for row, (name, percent, is_usually_public) in enumerate(_USUAL, start=1):
                values = (name, percent, is_usually_public or is_public, True)
                self.initial.update(zip((f"{column}{row}" for column in _COLUMNS), values, strict=True))

    @property
    def rows(self) -> list[list[forms.BoundField]]:
        return [[self[f"{column}{row}"] for column in _COLUMNS] for row in _ROWS]

    @property
    def setting_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in self.settings]

    @property
    def plan(self) -> Plan:
        given = self.cleaned_data
        rows = ([given[f"{column}{row}"] for column in _COLUMNS] for row in _ROWS)
        return Plan(
            parts=[
                PartPlan(name=name, percent=percent.removesuffix("%"), is_public=public, has_phase=phase)
                for name, percent, public, phase in rows
                if name or percent
            ],
            seed=given["seed"],
            whole_papers=given.get("whole_papers", False),
            confirmed_only=given.get("confirmed_only", False),
        )

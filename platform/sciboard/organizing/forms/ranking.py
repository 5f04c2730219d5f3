"""What ranks: a phase's metric or mean, and the overall board across tracks."""

from collections.abc import Sequence
from typing import Any

from django import forms

from sciboard.competitions.models import Competition, OverallBoard, Phase
from scoring import Mean
from scoring.means import mean_name, parse_mean

_SEVERAL = mean_name(Mean(()))
_TRACK = "track_"


def ranking_fields(phase: Phase) -> dict[str, forms.Field]:
    benchmark = phase.benchmark
    metrics = [(one.name, one.label_with_direction) for one in benchmark.metrics if not parse_mean(one.name)]
    may_reveal = phase.split.gold_is_public or phase.is_archived
    breakdowns = [(one.name, one.label) for one in benchmark.breakdowns if may_reveal or not one.reveals_gold]
    several = [(_SEVERAL, "The mean of the metrics ticked below")] if len(metrics) > 1 else []
    fields: dict[str, forms.Field] = {
        "ranking_metric": forms.ChoiceField(label="Rank by", choices=metrics + several)
    }
    if several:
        fields["mean_of"] = forms.MultipleChoiceField(
            label="Metrics of the mean",
            choices=metrics,
            required=False,
            widget=forms.CheckboxSelectMultiple,
            help_text="Only for a mean of metrics. Each weighs the same, and all must point the same way.",
        )
    if breakdowns:
        fields["mean_over"] = forms.ChoiceField(
            label="Computed on",
            choices=[("", "All items together")]
            + [(name, f"Each {label.lower()} apart, then averaged") for name, label in breakdowns],
            required=False,
            help_text="In an average, every category weighs the same. So the score says much about the "
            "answers in a category of a few items.",
        )
    return fields


def ranking_initial(phase: Phase) -> dict[str, object]:
    if not (mean := parse_mean(phase.ranking_metric)):
        return {}
    if len(mean.metrics) == 1:
        return {"ranking_metric": mean.metrics[0], "mean_over": mean.over}
    return {"ranking_metric": _SEVERAL, "mean_of": list(mean.metrics), "mean_over": mean.over}


def clean_ranking(form: forms.Form) -> None:
    """Leaves the whole choice in `ranking_metric`."""
    values = form.cleaned_data
    ticked, over = values.pop("mean_of", []), values.pop("mean_over", "")
    chosen = values.get("ranking_metric", "")
    if chosen == _SEVERAL and len(ticked) < 2:
        form.add_error("mean_of", "Tick two metrics or more.")
    elif chosen == _SEVERAL:
        values["ranking_metric"] = mean_name(Mean(tuple(ticked), over))
    elif ticked and "mean_of" in form.changed_data:
        form.add_error("mean_of", "Choose their mean under “Rank by”, or untick them.")
    elif over:
        values["ranking_metric"] = mean_name(Mean((chosen,), over))


class OverallForm(forms.Form):
    mean = forms.ChoiceField(
        label="Rank by",
        choices=OverallBoard.Mean,
        widget=forms.RadioSelect,
        help_text="Every track weighs the same. A mean score suits metrics of one scale and one direction.",
    )
    skipped = forms.ChoiceField(
        label="If a team skips a track",
        choices=OverallBoard.Skipped,
        widget=forms.RadioSelect,
        help_text="The board states this rule. A 0 is only for a mean score where higher is better.",
    )

    def __init__(self, *arguments: Any, competition: Competition, **keywords: Any) -> None:
        stored = OverallBoard.objects.filter(competition=competition).first()
        initial = forms.model_to_dict(stored or OverallBoard(), fields=["mean", "skipped"])
        for phase in stored.phases.select_related("split") if stored else ():
            initial[f"{_TRACK}{phase.split.track_id}"] = phase.slug
        super().__init__(*arguments, **keywords)
        self.initial = initial
        self._phases = list(competition.phases.select_related("split__track").order_by("split__track", "pk"))
        tracks = {
            f"{_TRACK}{track.pk}": _phase_field([one for one in self._phases if one.split.track == track])
            for track in dict.fromkeys(phase.split.track for phase in self._phases)
        }
        self.fields = tracks | self.fields

    def clean(self) -> dict[str, Any]:
        values = self.cleaned_data
        slugs = {values.pop(name) for name in list(values) if name.startswith(_TRACK)}
        return values | {"phases": [phase for phase in self._phases if phase.slug in slugs]}


def _phase_field(phases: Sequence[Phase]) -> forms.Field:
    choices = [(one.slug, f"{one}, by {one.ranking.label_with_direction}") for one in phases]
    return forms.ChoiceField(
        label=f"Track {phases[0].split.track}", choices=[("", "Does not count"), *choices], required=False
    )

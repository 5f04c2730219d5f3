from typing import Any

from django import forms

from sciboard.competitions.endpoints import endpoint_choices
from sciboard.competitions.exposure import hidden_alongside
from sciboard.competitions.models import Phase
from sciboard.competitions.rules import SMALLEST_SHOWN_SLICE
from sciboard.organizing.forms.competition import slug_field
from sciboard.organizing.forms.ranking import clean_ranking, ranking_fields, ranking_initial
from sciboard.organizing.forms.times import ZonedForm, time_field, zone_choices
from scoring.prompts.extraction import takes_extractions

_SECTIONS = {
    "Name": ("title", "slug"),
    "Window": ("time_zone", "opens_at", "closes_at"),
    "Uploads": ("daily_quota", "total_quota", "allows_partial", "extraction_endpoint"),
    "Feedback": ("feedback", "public_percent", "reveal_at", "together", "shown_breakdowns"),
    "Ranking": ("selection", "ranking_metric", "mean_of", "mean_over"),
}


def _quota_field(label: str) -> forms.IntegerField:
    help_text = "For each team. Empty for no limit."
    return forms.IntegerField(label=label, required=False, min_value=0, max_value=10**6, help_text=help_text)


def _extraction_fields(phase: Phase) -> dict[str, forms.Field]:
    choices = dict(endpoint_choices())
    if chosen := phase.extraction_endpoint:
        choices.setdefault(chosen, f"{chosen}, which this site no longer has")
    field = forms.ChoiceField(
        label="Answers in whole responses are extracted by",
        choices=[("", "Fixed rules"), *choices.items()],
        required=False,
        help_text="A model gets one request for each response, with its question and never the gold. "
        "Runs that are scored already keep their method.",
    )
    return {"extraction_endpoint": field} if choices and takes_extractions(phase.benchmark) else {}


def _together_fields(phase: Phase) -> dict[str, forms.Field]:
    others = ", ".join(f"“{other}”" for other in hidden_alongside(phase)) if phase.pk else ""
    field = forms.BooleanField(
        label=f"Reveal {others} at the same time",
        required=False,
        help_text="Phases that hide the same items are revealed together.",
    )
    return {"together": field} if others else {}


class PhaseForm(ZonedForm):
    title = forms.CharField(max_length=200)
    slug = slug_field("Short name", "Part of the leaderboard's address. It cannot change later.")
    time_zone = forms.ChoiceField(
        help_text="Type every time in this zone. A quota day starts at its midnight."
    )
    opens_at = time_field("Opens", "Teams get the inputs from then on. Empty to open at once.")
    closes_at = time_field("Closes", "An upload's last byte must arrive by then. Empty to stay open.")
    daily_quota = _quota_field("Submissions a day")
    total_quota = _quota_field("Submissions in total")
    allows_partial = forms.BooleanField(
        label="Accept partial files", required=False, help_text="Missing items count as wrong."
    )
    feedback = forms.ChoiceField(label="Who sees scores", choices=Phase.Feedback, widget=forms.RadioSelect)
    public_percent = forms.IntegerField(
        label="Public part, in percent",
        required=False,
        min_value=1,
        max_value=99,
        help_text="It ranks until the reveal, and then the private rest decides. Empty to use all items. "
        "It cannot change once there are submissions.",
    )
    reveal_at = time_field("Reveal", "Hidden scores become public then. Empty to reveal them by hand.")
    selection = forms.ChoiceField(label="Which run counts", choices=Phase.Selection, widget=forms.RadioSelect)

    def __init__(self, *arguments: Any, phase: Phase, **keywords: Any) -> None:
        initial = forms.model_to_dict(phase) | ranking_initial(phase)
        super().__init__(*arguments, zone=phase.time_zone, initial=initial, **keywords)
        benchmark = phase.benchmark
        self._offer("time_zone", zone_choices(phase.time_zone))
        if harmless := [(one.name, one.label) for one in benchmark.breakdowns if not one.reveals_gold]:
            self.fields["shown_breakdowns"] = forms.MultipleChoiceField(
                label="Breakdowns shown while the gold is hidden",
                choices=harmless,
                required=False,
                widget=forms.CheckboxSelectMultiple,
                help_text=f"Categories of fewer than {SMALLEST_SHOWN_SLICE} items are never shown then.",
            )
        self.fields |= _together_fields(phase) | _extraction_fields(phase) | ranking_fields(phase)
        if phase.pk:
            del self.fields["slug"]
        if phase.is_archived:
            kept = (*_SECTIONS["Name"], "ranking_metric", "mean_of", "mean_over")
            self.fields = {name: field for name, field in self.fields.items() if name in kept}

    def clean(self) -> None:
        clean_ranking(self)

    @property
    def sections(self) -> list[tuple[str, list[forms.BoundField]]]:
        return [
            (heading, fields)
            for heading, names in _SECTIONS.items()
            if (fields := [self[name] for name in names if name in self.fields])
        ]

    def _offer(self, name: str, choices: list[tuple[str, str]]) -> None:
        self.fields[name].choices = choices  # type: ignore[attr-defined]


class RevealForm(forms.Form):
    def __init__(self, *arguments: Any, phase: Phase, **keywords: Any) -> None:
        super().__init__(*arguments, **keywords)
        self.fields |= _together_fields(phase)

from django import forms

from leaderboard.runs.lookup import ShownRun, find_run, run_choices
from sciboard.accounts.models import Viewer
from sciboard.competitions.models import Phase


class RunField(forms.IntegerField):
    """It takes runs that it does not list, as an organizer may open any."""

    widget = forms.Select

    def __init__(self, label: str) -> None:
        super().__init__(label=label, required=False, error_messages={"invalid": "Choose a run."})


def chosen_runs(form: forms.Form, viewer: Viewer, phase: Phase) -> dict[str, ShownRun]:
    """The runs that a bound form's run fields name, by field. It also fills those fields' lists."""
    form.is_valid()
    fields = {name: field for name, field in form.fields.items() if isinstance(field, RunField)}
    keys = {name: pk for name in fields if (pk := form.cleaned_data.get(name)) is not None}
    runs = {name: find_run(viewer, pk, phase=phase) for name, pk in keys.items()}
    for field in fields.values():
        field.widget.choices = run_choices(viewer, phase, *runs.values())
    return runs


class PairForm(forms.Form):
    a = RunField("Run A")
    b = RunField("Run B")

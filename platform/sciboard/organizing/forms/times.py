"""Times that are typed in a phase's own zone."""

from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

from django import forms
from django.utils import timezone

from sciboard.competitions.phases import ANYWHERE_ON_EARTH, time_zones
from sciboard.web.templatetags.site import zone_name

_FIRST_ZONES = (ANYWHERE_ON_EARTH, "UTC")


def zone_choices(current: str) -> list[tuple[str, str]]:
    # The other Etc/GMT names are left out: their signs are the reverse of what people expect.
    places = {name for name in time_zones() if "/" in name and not name.startswith("Etc/")}
    names = [*_FIRST_ZONES, *sorted((places | {current}) - set(_FIRST_ZONES))]
    return [(name, zone_name(name)) for name in names]


def time_field(label: str, help_text: str) -> forms.DateTimeField:
    widget = forms.DateTimeInput({"type": "datetime-local", "step": 1}, format="%Y-%m-%dT%H:%M:%S")
    return forms.DateTimeField(label=label, required=False, widget=widget, help_text=help_text)


class ZonedForm(forms.Form):
    """Shows its times in `zone`, and reads them in the zone that was sent along, if any."""

    def __init__(self, *arguments: Any, zone: str, **keywords: Any) -> None:
        super().__init__(*arguments, **keywords)
        self.zone = zone
        self.initial = {
            name: timezone.make_naive(value, ZoneInfo(zone)) if isinstance(value, datetime) else value
            for name, value in self.initial.items()
        }

    def full_clean(self) -> None:
        sent = self.data.get("time_zone", "")
        with timezone.override(sent if sent in time_zones() else self.zone):
            super().full_clean()

"""A competition's dates as an iCalendar file."""

import uuid
from collections.abc import Iterator
from datetime import UTC

from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.views.decorators.cache import never_cache
from icalendar import Calendar, Event

from sciboard.competitions.lookup import find_competition
from sciboard.competitions.models import Competition, Phase
from sciboard.text import single_line
from sciboard.web.addresses import absolute_url
from sciboard.web.downloads import attachment


@never_cache
def calendar_file(request: HttpRequest, slug: str) -> HttpResponse:
    competition = find_competition(request.user, slug)
    calendar = Calendar()
    calendar.add("prodid", "-//SciBoard//Dates//EN")
    calendar.add("version", "2.0")
    calendar.add("x-wr-calname", single_line(competition.title))
    for phase in competition.phases.filter(is_archived=False):
        for event in _events(phase, absolute_url(request, phase.get_absolute_url())):
            calendar.add_component(event)
    return attachment(f"{competition.slug}.ics", "text/calendar; charset=utf-8", calendar.to_ical())


def _events(phase: Phase, url: str) -> Iterator[Event]:
    """Each is a moment in UTC, which a calendar shows in its owner's zone."""
    dates = {
        "opens": phase.opens_at,
        "closes": phase.closes_at,
        "is revealed": phase.reveal_at if phase.withholds_scores else None,
    }
    for verb, when in dates.items():
        if when:
            event = Event()
            event.add("uid", _uid(phase.competition, f"{phase.pk} {verb}"))
            event.add("dtstamp", timezone.now())
            event.add("dtstart", when.astimezone(UTC))
            event.add("summary", single_line(f"{phase.competition}: {phase} {verb}"))
            event.add("url", url)
            yield event


def _uid(competition: Competition, name: str) -> str:
    """It outlasts a new date, title or host, and differs between sites."""
    return str(uuid.uuid5(uuid.NAMESPACE_URL, f"{competition.created_at.astimezone(UTC).isoformat()} {name}"))

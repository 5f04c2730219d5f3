from datetime import UTC, datetime

import pytest
from django.test import Client
from icalendar import Calendar

from sciboard.competitions.models import Competition, Phase
from tests.support.builders import client_of, make_organizer, make_phase

pytestmark = pytest.mark.django_db
URL = "/competitions/task/dates.ics"
OPENS, CLOSES, REVEAL = (datetime(2100, 5, day, 11, 59, 59, tzinfo=UTC) for day in (1, 17, 20))


def events():
    return Calendar.from_ical(Client().get(URL).content).events


def test_the_dates_and_names_are_read_back():
    title = "Финал; a, b \\ c " * 8 + "\r\nEND:VEVENT"
    make_phase(title=title, opens_at=OPENS, closes_at=CLOSES, reveal_at=REVEAL, feedback="blind")
    name = "A task: " + "Финал; a, b \\ c " * 8 + "END:VEVENT"
    assert [(event["summary"], event.start) for event in events()] == [
        (f"{name} opens", OPENS),
        (f"{name} closes", CLOSES),
        (f"{name} is revealed", REVEAL),
    ]
    response = Client().get(URL)
    assert response["Content-Type"] == "text/calendar; charset=utf-8"
    assert b"DTSTART:21000517T115959Z\r\n" in response.content
    assert max(map(len, response.content.split(b"\r\n"))) <= 75
    assert URL in Client().get("/competitions/task/").text


def test_an_event_keeps_its_uid_when_its_date_and_titles_change():
    make_phase(opens_at=OPENS, closes_at=CLOSES)
    before = [event.uid for event in events()]
    Phase.objects.update(closes_at=REVEAL, title="Extended")
    Competition.objects.update(title="Renamed")
    assert [event.uid for event in events()] == before
    assert len(set(before)) == 2


def test_a_drafts_dates_are_for_its_organizers():
    organizer = make_organizer(make_phase(closes_at=CLOSES))
    Competition.objects.update(visibility="draft")
    assert [client.get(URL).status_code for client in (Client(), client_of(organizer))] == [404, 200]

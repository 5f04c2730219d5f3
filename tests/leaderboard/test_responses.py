from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from sciboard.competitions.changes import refresh_boards
from sciboard.competitions.models import Competition
from tests.support.builders import (
    api_url,
    client_of,
    make_organizer,
    make_phase,
    make_team,
    member_of,
    send,
    work,
)

pytestmark = pytest.mark.django_db


def addresses(phase):
    board = phase.get_absolute_url()
    others = ["/", phase.competition.get_absolute_url(), api_url(phase, "leaderboard")]
    return [board, f"{board}embed/", f"{board}charts/", *others]


def scored(phase, *names):
    for name in names:
        send(phase, make_team(phase, name), 5)
    work()
    return phase


def pass_time(monkeypatch, **span):
    """The clock then stands still."""
    later = timezone.now() + timedelta(**span)
    monkeypatch.setattr(timezone, "now", lambda: later)


def test_the_number_of_queries_does_not_grow_with_the_teams(client, monkeypatch):
    pass_time(monkeypatch)
    phase = make_phase(public_gold=True)
    organizer = client_of(make_organizer(phase))

    def queries_after_adding(names):
        scored(phase, *names)
        counts = []
        for url in [*addresses(phase), api_url(phase, "leaderboard?slice=domain:odd")]:
            for viewer in (client, client, organizer):
                with CaptureQueriesContext(connection) as queries:
                    assert viewer.get(url).status_code == 200
                counts.append(len(queries))
        refresh_boards(phase.competition_id)
        with CaptureQueriesContext(connection) as from_nothing:
            client.get(phase.get_absolute_url())
        return [*counts, len(from_nothing)]

    client.get(scored(phase, "Y", "Z").get_absolute_url())
    assert queries_after_adding("AB") == queries_after_adding("CDEFGHIJ")


def test_an_etag_holds_until_the_next_result(client):
    phase = scored(make_phase(), "Alpha")
    held = {url: {"If-None-Match": client.get(url)["ETag"]} for url in addresses(phase)}
    assert {client.get(url, headers=headers).status_code for url, headers in held.items()} == {304}
    scored(phase, "Beta")
    assert all("Beta" in client.get(url, headers=headers).text for url, headers in held.items())


def test_an_organizers_view_never_reaches_a_visitor_and_the_timed_reveal_does(client, monkeypatch):
    phase = scored(make_phase(feedback="blind", reveal_at=timezone.now() + timedelta(hours=1)), "Alpha")
    organizer = client_of(make_organizer(phase))
    for url in addresses(phase):
        organizer.get(url)
        assert "Alpha" not in client.get(url).text
    pass_time(monkeypatch, hours=1)
    assert all("Alpha" in client.get(url).text for url in addresses(phase))


def test_the_countdown_and_the_deadline_need_no_change_to_show(client, monkeypatch):
    url = make_phase(closes_at=timezone.now() + timedelta(minutes=30)).get_absolute_url()
    before = client.get(url)["ETag"]
    monkeypatch.setattr("django.template.defaultfilters.timeuntil", lambda *_: "a little")
    pass_time(monkeypatch, minutes=1)
    assert "a little to go" in client.get(url, headers={"If-None-Match": before}).text
    pass_time(monkeypatch, minutes=30)
    assert "badge closed" in client.get(url).text


def test_an_upload_shows_as_waiting_at_once_and_a_draft_is_gone_at_once(client):
    phase = make_phase()
    assert "being scored" not in client.get(phase.get_absolute_url()).text
    send(phase, make_team(phase, "Alpha"), 5)
    assert "1 submission is being scored" in client.get(phase.get_absolute_url()).text
    Competition.objects.update(visibility="draft")
    assert client.get(phase.get_absolute_url()).status_code == 404


def test_only_its_members_see_a_team_marked(client):
    phase = scored(make_phase(), "Alpha")
    member = client_of(member_of(phase.competition.teams.get()))
    pages = [viewer.get(phase.get_absolute_url()).text for viewer in (member, client, member)]
    assert ['<tr class="own">' in page for page in pages] == [True, False, True]

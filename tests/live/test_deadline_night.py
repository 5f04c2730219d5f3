"""Reading pages in a browser while uploads are being scored. The test itself is the worker."""

from datetime import timedelta

import pytest
from django.utils import timezone
from playwright.sync_api import expect

from sciboard.competitions.models import Competition
from sciboard.jobs.models import Job, Lane
from sciboard.jobs.queueing import Wait
from sciboard.jobs.runner import Runner
from sciboard.mail.rules import VISITOR_SCOPE
from sciboard.mail.sending import Letter, send_mail
from sciboard.submissions.references import add_published_rows
from tests.support.builders import client_of, make_team, mathvista_phase, member_of, send_mathvista, work

pytestmark = [pytest.mark.live, pytest.mark.django_db(transaction=True)]

NEXT_POLL = "new Promise(done => addEventListener('htmx:afterSettle', () => done(), {once: true}))"
# Leaves out the classes by which htmx marks the part itself during a request.
WATCH = """part => {
  window.changes = [];
  const counts = change => change.target !== part || change.attributeName !== "class";
  new MutationObserver(all => changes.push(...all.filter(counts)))
    .observe(part, {subtree: true, childList: true, attributes: true, characterData: true});
}"""
PLACE = "table => [scrollY, table.scrollTop, table.scrollLeft, table.getBoundingClientRect().top]"


@pytest.fixture(scope="module", autouse=True)
def queries_beside_the_browser():
    """Django takes Playwright's event loop for asynchronous code."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
        yield


@pytest.fixture
def phase(live_server, monkeypatch):
    # As with a running worker.
    monkeypatch.setattr("leaderboard.views.lane_wait", lambda lane, place: Wait(place))
    closes_at = timezone.now() + timedelta(hours=2)
    return mathvista_phase(public_gold=True, closes_at=closes_at, time_zone="Etc/GMT+12")


def fill_the_board(phase):
    Competition.objects.update(title="Sample Shared Task on Mathematical Reasoning in Visual Contexts")
    add_published_rows(phase=phase, actor=None)
    teams = [make_team(phase, f"Sample University of Technology {n}") for n in range(30)]
    for place, team in enumerate(teams):
        send_mathvista(phase, team, 8 - place // 4)
    work()
    return teams


def sign_in_as(page, live_server, user):
    session = client_of(user).cookies["sessionid"].value
    page.context.add_cookies([{"name": "sessionid", "value": session, "url": live_server.url}])


def test_a_reader_keeps_their_place_on_a_board_that_changes(phase, live_server, open_page):
    teams = fill_the_board(phase)
    send_mathvista(phase, teams[20], 10)
    send_mathvista(phase, make_team(phase, "Latecomer"), 9)
    page = open_page(live_server, viewport={"width": 375, "height": 667})
    page.goto(phase.get_absolute_url())
    table, search = page.get_by_role("region", name="Leaderboard"), page.get_by_label("Team name")
    first, followed = (table.get_by_role("link", name=teams[n].name, exact=True) for n in (0, 20))
    expect(first).to_be_in_viewport(ratio=1)

    search.fill("half a wo")
    followed.focus()
    table.evaluate("table => { table.scrollTo(40, 600); scrollTo(0, 250); }")
    expect(table.get_by_role("columnheader", name="System")).to_be_in_viewport(ratio=1)
    place = table.evaluate(PLACE)
    assert place[:3] == [250, 600, 40]
    page.locator("#standings").evaluate(WATCH)
    page.evaluate(NEXT_POLL)
    assert page.evaluate("changes.length") == 0

    Runner(Lane.QUICK).run_next()
    expect(table.get_by_role("row").filter(has=page.locator(":focus"))).to_contain_text("100.0")
    expect(followed).to_be_focused()
    assert table.evaluate(PLACE) == place

    search.evaluate("box => box.focus({preventScroll: true})")
    Runner(Lane.QUICK).run_next()
    expect(page.get_by_role("status")).to_have_text("31 teams.")
    expect(table.locator("tbody:not(.references) .name")).to_have_text(
        [teams[20].name, "Latecomer", *(team.name for team in teams if team != teams[20])]
    )
    assert table.evaluate(PLACE) == place
    expect(search).to_be_focused()
    expect(search).to_have_value("half a wo")
    expect(page.locator("[hx-get]")).to_have_count(0)


def test_a_submission_and_a_job_are_updated_in_place(phase, live_server, open_page, settings):
    team = make_team(phase, "Alpha")
    submission = send_mathvista(phase, team, 7)
    page = open_page(live_server, timezone_id="Europe/Warsaw")
    sign_in_as(page, live_server, member_of(team))
    page.goto(submission.get_absolute_url())
    page.locator("[hx-get]").evaluate(WATCH)
    page.evaluate(NEXT_POLL)
    assert page.evaluate("changes.length") == 0
    work()
    expect(page.locator(".headline-figure")).to_contain_text("70.0")

    settings.SENDS_MAIL = True
    job = send_mail([Letter("a@example.org", "News", "Text")], title="News", scope=VISITOR_SCOPE, owner=None)
    Job.objects.filter(pk=job.pk).update(error="Later", not_before=timezone.now() + timedelta(hours=1))
    page.goto(job.get_absolute_url())
    cancel = page.get_by_role("button", name="Cancel")
    cancel.focus()
    page.locator("p:has(time)").evaluate(WATCH)
    Job.objects.filter(pk=job.pk).update(error="Still later")
    expect(page.get_by_role("main")).to_contain_text("Still later")
    expect(cancel).to_be_focused()
    assert page.evaluate("changes.length") == 0
    assert page.locator("time").inner_text().count("(") == 1

import re
from datetime import UTC, datetime, timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone
from django.utils.html import strip_tags
from playwright.sync_api import sync_playwright

from sciboard.competitions.models import Competition
from sciboard.submissions.models import Submission
from tests.needs import ROOT
from tests.support.browser import find_chromium
from tests.support.builders import (
    client_of,
    make_phase,
    make_team,
    make_user,
    member_of,
    prediction_bytes,
    send,
    work,
)

pytestmark = pytest.mark.django_db
TEAM_PAGE = "/competitions/task/team/"
UPLOAD = "/competitions/task/phases/test/submit/"
DAY = timedelta(days=1)


def enter(**rules):
    phase = make_phase(**rules)
    team = make_team(phase, "Alpha")
    return phase, team, client_of(member_of(team))


def post_file(client, items=10, **fields):
    file = SimpleUploadedFile("run.csv", prediction_bytes(5, items))
    return client.post(UPLOAD, {"file": file, **fields}, follow=True)


def words(markup):
    return " ".join(strip_tags(markup).split())


def runs_listed(client):
    """Each row, newest first, without its time."""
    body = re.search(r"<tbody>.*</tbody>", client.get(TEAM_PAGE).text, re.DOTALL)[0]
    return [words(row.split("<time")[0]) for row in body.split("<tr>")[1:]]


@pytest.mark.parametrize(
    ("feedback", "selection", "rows"),
    [
        ("own", "best", ["2 Submission 2 30.0 scored", "1 Submission 1 80.0 scored counts"]),
        ("blind", "best", ["2 Submission 2 scored", "1 Submission 1 scored"]),
        ("blind", "latest", ["2 Submission 2 scored counts", "1 Submission 1 scored"]),
    ],
)
def test_the_history_shows_what_the_phase_allows(feedback, selection, rows):
    phase, team, client = enter(feedback=feedback, selection=selection)
    send(phase, team, 8)
    send(phase, team, 3)
    work()
    assert runs_listed(client) == rows


def test_a_check_costs_nothing_even_with_the_quota_used():
    phase, team, client = enter(total_quota=1)
    send(phase, team, 1)
    assert "run.csv is valid" in post_file(client, check="").text
    assert "q9" in post_file(client, items=9, check="").text
    assert Submission.objects.count() == 1


def test_a_check_names_no_id_before_the_phase_opens():
    _, _, client = enter(opens_at=timezone.now() + DAY)
    assert "q9" not in words(post_file(client, items=9, check="").text)


def test_a_run_is_described_at_upload_and_later():
    _, _, client = enter()
    assert "must be a web address" in post_file(client, link="javascript:alert(1)").text
    page = post_file(client, name="<b>Big</b>", link="https://example.org/code")
    assert "&lt;b&gt;Big" in page.text
    assert "cost no quota" in post_file(client).text
    run = Submission.objects.get()
    client.post(run.get_absolute_url(), {"name": "Small", "description": "Fewer layers"})
    assert Submission.objects.values_list("name", "description", "link").get() == (
        "Small",
        "Fewer layers",
        "",
    )


def test_changed_terms_are_accepted_with_the_next_upload():
    _, _, client = enter()
    Competition.objects.update(terms="Be fair.")
    version = re.search(r'name="terms" value="(\w+)"', post_file(client).text)[1]
    assert not Submission.objects.exists()
    post_file(client, terms=version)
    assert Submission.objects.exists()


def test_buttons_pick_and_withdraw_for_the_own_team_alone():
    phase, team, client = enter(selection="primary")
    first, second = send(phase, team, 8), send(phase, team, 3)
    work()
    rival = client_of(member_of(make_team(phase, "Beta")))
    for action in ("", "primary/", "withdraw/"):
        assert rival.post(f"{first.get_absolute_url()}{action}", {"name": "Ours"}).status_code == 404
    client.post(f"{first.get_absolute_url()}primary/")
    client.post(f"{second.get_absolute_url()}withdraw/")
    assert runs_listed(client) == ["2 Submission 2 – withdrawn", "1 Submission 1 80.0 scored counts primary"]


def test_a_hidden_run_shows_its_reason():
    phase, team, client = enter()
    run = send(phase, team, 8)
    Submission.objects.update(hidden_reason="Trained on the test set")
    for url in (TEAM_PAGE, run.get_absolute_url()):
        assert "Trained on the test set" in client.get(url).text


def test_the_upload_page_gives_the_quota_the_deadline_and_the_curl_line():
    closes_at = datetime(2099, 5, 17, 11, 59, tzinfo=UTC)
    phase, team, client = enter(daily_quota=3, total_quota=10, closes_at=closes_at, time_zone="Etc/GMT+12")
    send(phase, team, 8)
    page = words(client.get(UPLOAD).text)
    assert "Closes 16 May 2099, 23:59 Anywhere on Earth, which is 17 May 2099, 11:59 UTC" in page
    assert re.search(r"2 submissions left today. 9 of .* 10 remain. The next day starts [^.]*12:00 UTC", page)
    assert "http://testserver/api/v1/competitions/task/phases/test/submissions" in page


def test_a_team_with_a_later_deadline_can_still_upload():
    phase, team, client = enter(closes_at=timezone.now() - DAY)
    assert "Check and submit" not in client.get(UPLOAD).text
    team.grants.create(phase=phase, closes_at=timezone.now() + DAY)
    page = client.get(UPLOAD).text
    assert "own deadline" in page
    assert "Check and submit" in page


def test_a_later_deadline_with_no_quota_left_gives_the_reason():
    phase, team, client = enter(closes_at=timezone.now() - DAY, total_quota=1)
    team.grants.create(phase=phase, closes_at=timezone.now() + DAY)
    send(phase, team, 5)
    for url in (UPLOAD, TEAM_PAGE):
        assert "used all its submissions" in client.get(url).text


def test_a_repeat_on_the_page_saves_its_name():
    _, _, client = enter()
    post_file(client)
    assert "Its new details are saved" in post_file(client, name="Final").text
    assert Submission.objects.get().name == "Final"


@pytest.mark.parametrize(
    ("feedback", "is_revealed", "is_shown"),
    [("public", False, True), ("own", False, False), ("blind", False, False), ("blind", True, True)],
)
def test_the_rank_shows_where_the_board_does(feedback, is_revealed, is_shown):
    phase, team, client = enter(feedback=feedback, reveal_at=timezone.now() if is_revealed else None)
    best, worse = send(phase, team, 7), send(phase, team, 3)
    for name, right in [("Beta", 9), ("Gamma", 7)]:
        send(phase, make_team(phase, name), right)
    work()
    for url, sentence in [
        (TEAM_PAGE, "Rank 2 of 3 (shared) with “Submission 1”."),
        (best.get_absolute_url(), "Rank 2 of 3 (shared) with this run."),
        (worse.get_absolute_url(), "Another run counts. Rank 2 of 3 (shared) with “Submission 1”."),
    ]:
        page = words(client.get(url).text)
        assert (sentence in page, "Rank 2" in page) == (is_shown, is_shown)


def test_an_unrelated_error_keeps_the_terms_ticked_and_new_terms_do_not():
    _, _, client = enter()
    Competition.objects.update(terms="Be fair.")
    version = re.search(r'name="terms" value="(\w+)"', client.get(UPLOAD).text)[1]

    def ticked():
        sent = [(client, UPLOAD), (client_of(make_user()), TEAM_PAGE)]
        pages = [one.post(url, {"name": "Alpha", "terms": version}).text for one, url in sent]
        return ["checked" in re.search(r'name="terms"[^>]*', page)[0] for page in pages]

    assert ticked() == [True, True]
    Competition.objects.update(terms="Be kind.")
    assert ticked() == [False, False]


def test_the_upload_page_and_a_run_are_under_my_team():
    phase, team, client = enter()
    for url in (UPLOAD, send(phase, team, 5).get_absolute_url()):
        assert re.findall(r'aria-current="\w+">([^<]+)', client.get(url).text) == ["My team"]


@pytest.mark.live
def test_make_primary_is_whole_on_a_phone():
    phase, team, client = enter(selection="primary")
    send(phase, team, 8)
    Submission.objects.update(name="Sample-model-72B-Instruct with self-consistency")
    work()
    markup = re.sub(r"<(script|link|img)[^>]*>(</script>)?", "", client.get(TEAM_PAGE).text)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium())
        page = browser.new_page(viewport={"width": 375, "height": 700})
        page.set_content(markup)
        for name in ("site", "teams"):
            page.add_style_tag(path=ROOT / f"static/css/{name}.css")
        button, frame = (page.locator(one).bounding_box() for one in (".runs button", ".scroll"))
    assert button["x"] + button["width"] <= frame["x"] + frame["width"] <= 375

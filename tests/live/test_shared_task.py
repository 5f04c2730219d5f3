"""A whole shared task in the browser, from the staff link to the second frozen result.

Each string of letters is the answers to ten questions, so every score can be counted by eye.
"""

import io
import json
import re
import zipfile
from datetime import datetime, timedelta, timezone

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.support.browser import PASSWORD, assert_accessible, expect_text, fill, follow, press, row, sign_up
from tests.support.site import eventually

pytestmark = pytest.mark.live

VALIDATION = "ABCDABCDAB"
A_FIRST_TRY = "ABCDABAABA"  # 6 right
A_SECOND_TRY = "ABCDABCDAA"  # 9
B_ONLY_TRY = "ABCDABCABA"  # 7

TEST = "DCBADCBADC"  # The correction makes its last answer A.
A_FINAL = "DCBADCBBBC"  # 8 right, then 7
B_FINAL = "DCBADCBCCA"  # 7, then 8
HUMAN = "DCBADCBADA"  # 9, then 10

TEAM_A, TEAM_B = "Sample team A", "Sample team B"
PUBLIC, PANEL = "/competitions/figures/", "/organize/figures/"
ANYWHERE_ON_EARTH = timezone(timedelta(hours=-12))


def test_a_shared_task_from_the_call_to_the_corrected_result(make_site, open_page):
    site = make_site().start()
    staff, organizer, team_a, team_b, teammate, visitor = (open_page(site) for _ in range(6))

    appoint(organizer, staff, link=site.printed(r"staff account.*: (\S+)"))
    set_up_the_task(organizer)
    publish(organizer, visitor)
    register(team_a, TEAM_A, "a@example.org", organizer)
    register(team_b, TEAM_B, "b@example.org", organizer)
    invite(teammate, team_a)
    play_the_live_phase(team_a, teammate, team_b, visitor)
    play_the_blind_phase(team_a, team_b, organizer, visitor)
    pass_the_deadline(organizer, team_b)

    reveal(organizer)
    first = freeze(organizer, number=1)
    expect_ranking(visitor, first, (TEAM_A, "80.0"), (TEAM_B, "70.0"), human="90.0")

    correct_the_gold(organizer, visitor)
    second = freeze(organizer, number=2, reason="One answer was wrong.")
    expect_ranking(visitor, second, (TEAM_B, "80.0"), (TEAM_A, "70.0"), human="100.0")
    expect_ranking(visitor, first, (TEAM_A, "80.0"), (TEAM_B, "70.0"), human="90.0")
    expect_text(visitor, "There is a newer result")

    follow(organizer, "Audit log", start=PANEL)
    expect_text(organizer, f"Approved the team {TEAM_B}", "Revealed the phase Test", "Published version 2")
    assert "Traceback" not in site.log


def appoint(organizer, staff, link):
    staff.goto(link)
    staff.get_by_label("Email").fill("staff@example.org")
    for name in ("password1", "password2"):
        staff.locator(f"[name={name}]").fill(PASSWORD)
    press(staff, "Create the account")
    sign_up(organizer, "organizer@example.org")
    follow(staff, "Users")
    row(staff, "organizer@example.org").locator("[name$=can_create_competitions]").check()
    press(staff, "Save")
    expect(staff.get_by_text("1 user was changed")).to_be_visible()


def set_up_the_task(page):
    follow(page, "Organize", "New competition", start="/")
    page.get_by_label("VeriSciQA").check()
    press(page, "Continue")
    fill(page, {"Title of the competition": "Sample figure task", "Short name": "figures"})
    press(page, "Create the draft")

    upload_split(page, "validation", VALIDATION)
    assert_accessible(page)
    follow(page, "Add a phase on this split")
    page.get_by_label("Submissions in total").fill("5")
    press(page, "Add the phase")

    follow(page, "Data", "Upload a split")
    upload_split(page, "test", TEST)
    follow(page, "Add a phase on this split")
    page.get_by_label("Time zone").select_option(label="Anywhere on Earth")
    fill(page, {"Closes": "2099-01-31T23:59:59", "Submissions in total": "1"})
    page.get_by_label("Blind").check()
    assert_accessible(page)
    press(page, "Add the phase")
    expect_text(page, "31 Jan 2099, 23:59 Anywhere on Earth, which is 1 Feb 2099, 11:59 UTC")


def upload_split(page, name, answers):
    page.get_by_label("Name of the split").fill(name)
    page.get_by_label("Gold: the items").set_input_files(gold_file(name, answers))
    page.get_by_label("Images, as a zip").set_input_files(images_file(name))
    press(page, "Upload and preview")
    expect(page.locator("dl")).to_contain_text(re.compile(r"Items\s*10\s*Images\s*10"))
    expect(row(page, f"{name}-0").get_by_role("img")).to_have_js_property("naturalWidth", 80)


def publish(page, visitor):
    assert visitor.request.get(PUBLIC).status == 404
    follow(page, "Dashboard", "Write the call for participation")
    fill(page, {"Front page": "## Call\n\nAnswer questions on figures.", "Terms": "No labelling by hand."})
    press(page, "Save")
    follow(page, "Dashboard", "Publish")
    page.locator("[name=visibility][value=listed]").check()
    page.locator("[name=registration][value=approved]").check()
    press(page, "Save")
    follow(visitor, "Sample figure task", start="/")
    expect_text(visitor, "Answer questions on figures.")


def register(page, name, email, organizer):
    sign_up(page, email)
    follow(page, "My team", start=PUBLIC)
    page.get_by_label("Team name").fill(name)
    page.get_by_label("I accept").check()
    press(page, "Create the team")
    expect_text(page, "waiting for an organizer's approval")
    follow(organizer, "Teams", start=PANEL)
    press(row(organizer, name), "Approve")
    expect_text(organizer, f"{name} is active.")


def invite(teammate, founder):
    press(founder, "Invite")
    teammate.goto(founder.locator("pre code").inner_text())
    follow(teammate, "Create an account to join")
    teammate.get_by_label("Email").fill("teammate@example.org")
    for name in ("password1", "password2"):
        teammate.locator(f"[name={name}]").fill(PASSWORD)
    press(teammate, "Sign up")
    teammate.get_by_label("I accept").check()
    press(teammate, "Join the team")
    expect_text(teammate, f"You have joined “{TEAM_A}”")


def play_the_live_phase(team_a, teammate, team_b, visitor):
    upload(team_a, "validation", A_FIRST_TRY[:8])
    expect_text(team_a, "This file was not accepted", "validation-8", "5 submissions left")
    assert_accessible(team_a)
    for page, answers, score in (
        (team_a, A_FIRST_TRY, "60.0"),
        (team_b, B_ONLY_TRY, "70.0"),
        (teammate, A_SECOND_TRY, "90.0"),
    ):
        upload(page, "validation", answers)
        expect_text(page, score)
    board = f"{PUBLIC}phases/validation/"
    expect_ranking(visitor, board, (TEAM_A, "90.0"), (TEAM_B, "70.0"))

    teammate.get_by_text("Withdraw this run").click()
    press(teammate, "Withdraw for good")
    follow(teammate, "My team")
    expect_text(teammate, "3 submissions left")
    assert_accessible(teammate)
    expect_ranking(visitor, board, (TEAM_B, "70.0"), (TEAM_A, "60.0"))


def play_the_blind_phase(team_a, team_b, organizer, visitor):
    for page, answers, score in ((team_a, A_FINAL, "80.0"), (team_b, B_FINAL, "70.0")):
        upload(page, "test", answers)
        expect_text(page, "Its score stays hidden until the reveal")
        expect(page.get_by_role("main")).not_to_contain_text(score)
    follow(team_a, "Upload another file")
    expect_text(team_a, "used all its submissions")

    follow(organizer, "Teams", TEAM_B, start=PANEL)
    follow(row(organizer, "Test"), "Grant submissions or time")
    organizer.get_by_label("Extra submissions").fill("1")
    press(organizer, "Save")

    follow(card_of_test_phase(organizer), "Human and baseline rows")
    follow(organizer, "Score a file")
    organizer.get_by_label("Name").fill("Sample human")
    organizer.get_by_label("Human").check()
    organizer.get_by_label("Prediction file").set_input_files(prediction_file("test", HUMAN))
    press(organizer, "Add the row")
    follow(organizer, "Dashboard")
    assert_accessible(organizer)

    visitor.goto(f"{PUBLIC}phases/test/")
    expect_text(visitor, "hidden")
    expect(visitor.get_by_role("main")).not_to_contain_text("Sample team")


def pass_the_deadline(organizer, team):
    """The team has an extra submission left, and opened the form in time."""
    follow(team, "Upload another file")
    follow(card_of_test_phase(organizer), "Edit")
    deadline = f"{datetime.now(ANYWHERE_ON_EARTH):%Y-%m-%dT%H:%M:%S}"
    # The browser's field leaves out zero seconds.
    organizer.get_by_label("Closes").fill(deadline.removesuffix(":00"))
    press(organizer, "Save")
    expect_text(organizer, "The phase is saved.")
    send_file(team, "test", TEST)
    expect_text(team, "Not submitted. This phase closed")


def reveal(page):
    follow(card_of_test_phase(page), "Reveal")
    press(page, "Reveal the scores")
    assert_accessible(page)


def freeze(page, number, reason=""):
    """Returns the result's address."""
    follow(card_of_test_phase(page), "Freeze the result")
    eventually(lambda: "cannot be frozen yet" not in page.reload().text())
    assert_accessible(page)
    page.get_by_label("Reason").fill(reason)
    press(page, f"Freeze result {number}")
    page.wait_for_url("/results/*/")
    return page.url


def correct_the_gold(page, visitor):
    follow(page, "Data", "test", "Correct it", "Edit items", "test-9", start=PANEL)
    page.get_by_label("Accepted answers").fill("A")
    press(page, "Add to the correction")
    # Ranks before and after, then scores before and after.
    expect(row(page, TEAM_A)).to_contain_text(re.compile(r"1\s*2\s*80\.0\s*70\.0"))
    expect(row(page, TEAM_B)).to_contain_text(re.compile(r"2\s*1\s*70\.0\s*80\.0"))
    assert_accessible(page)
    board = f"{PUBLIC}phases/test/"
    expect_ranking(visitor, board, (TEAM_A, "80.0"), (TEAM_B, "70.0"), human="90.0")
    press(page, "Publish version 2")
    expect_text(page, "The live boards now use version 2")
    expect_ranking(visitor, board, (TEAM_B, "80.0"), (TEAM_A, "70.0"), human="100.0")


def expect_ranking(page, address, *teams, human=None):
    page.goto(address)
    for rank, (name, score) in enumerate(teams, start=1):
        expect(row(page, name)).to_contain_text(re.compile(rf"^\s*{rank}\s.*{re.escape(score)}", re.DOTALL))
    if human:
        expect(row(page, "Sample human")).to_contain_text(human)


def upload(page, phase, answers):
    follow(page, f"Leaderboard: {phase.capitalize()}", "Upload predictions", start=PUBLIC)
    send_file(page, phase, answers)


def send_file(page, split, answers):
    page.get_by_label("Prediction file").set_input_files(prediction_file(split, answers))
    press(page, "Check and submit")


def card_of_test_phase(page):
    follow(page, "Phases", start=PANEL)
    return page.locator("section", has=page.get_by_role("heading", name="Test"))


def gold_file(split, answers):
    items = (
        {"id": f"{split}-{n}", "image": f"{split}-{n}.png", "answer": answer}
        | {"question": f"Which curve is highest in {split} figure {n}?", "options": ["w", "x", "y", "z"]}
        for n, answer in enumerate(answers)
    )
    return chosen("gold.jsonl", "\n".join(map(json.dumps, items)).encode())


def images_file(split):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for n in range(10):
            with archive.open(f"{split}-{n}.png", "w") as file:
                Image.new("L", (80, 60), color=20 * n).save(file, "PNG")
    return chosen("images.zip", content.getvalue())


def prediction_file(split, answers):
    rows = "".join(f"{split}-{n},{answer}\n" for n, answer in enumerate(answers))
    return chosen("run.csv", f"id,prediction\n{rows}".encode())


def chosen(name, content):
    return {"name": name, "mimeType": "application/octet-stream", "buffer": content}

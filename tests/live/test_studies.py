"""Two people take part in each kind of study, and the board follows from what they find."""

import zipfile

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.support.browser import PASSWORD, assert_accessible, sign_up
from tests.support.builders import prediction_bytes
from tests.support.site import eventually
from tests.support.studies import figures_gold

pytestmark = pytest.mark.live


@pytest.fixture
def site(make_site):
    """Two figures with two questions each, and a run that answers A, A, B, B. The gold is all A."""
    site = make_site()
    with zipfile.ZipFile(site.folder / "images.zip", "w") as images:
        for name in ("0.png", "1.png"):
            with images.open(name, "w") as file:
                Image.new("RGB", (640, 400), "steelblue").save(file, "PNG")
    site.create("task", "verisciqa", figures_gold(2), "--images", site.folder / "images.zip")
    token = site.add_team("task", "Sample team A")
    site.start()
    site.finished(token, site.upload("task", token, prediction_bytes(2, 4)).json()["id"])
    return site


def press(page, name):
    page.get_by_role("button", name=name).click()


def follow(page, name):
    page.get_by_role("link", name=name, exact=True).click()


def start(organizer, people, kind, run=None, overlap="0"):
    organizer.goto("/organize/task/")
    follow(organizer, "Studies")
    organizer.locator(".toolbar").get_by_role("link", name=kind).click()
    organizer.get_by_label("People without an address").fill("2")
    organizer.get_by_label("Guidelines").fill("Look **closely**.")
    organizer.get_by_label("Overlap, in percent").fill(overlap)
    if run:
        organizer.get_by_label("Run", exact=True).select_option(label=run)
    # A double click, of which only the first may count.
    organizer.get_by_role("button", name="Start the study").evaluate(
        "button => { button.click(); setTimeout(() => button.click(), 20); }"
    )
    expect(organizer.locator(".link-to-copy")).to_have_count(2)
    for page, link in zip(people, organizer.locator(".link-to-copy code").all_inner_texts(), strict=True):
        page.goto(link)
        press(page, "Join the study")
        expect(page.locator(".prose strong")).to_have_text("closely")
        follow(page, "Start")
        page.wait_for_load_state()


def keys(page, *pressed):
    """The last of them leads to another page."""
    with page.expect_navigation():
        for key in pressed:
            page.keyboard.press(key)


def accuracies(site):
    return {row["name"]: row["metrics"]["accuracy"] for row in site.rows("task")}


def measure_people(organizer, first, second):
    start(organizer, (first, second), "Human performance")
    assert_accessible(first)
    first.keyboard.press("z")
    expect(first.get_by_role("dialog")).to_be_visible()
    first.keyboard.press("Escape")
    expect(first.locator("dialog")).to_have_count(0)
    keys(first, "b", "Enter")
    keys(first, "p")
    first.reload()
    expect(first.get_by_label("B: x")).to_be_checked()
    keys(first, "1", "Enter")
    keys(first, "1", "Enter")
    keys(second, "1", "Enter")
    keys(second, "k")
    expect(second.get_by_text("All your items are done")).to_be_visible()

    organizer.reload()
    follow(organizer, "Score the answers")
    press(organizer, "Score the answers")
    table = organizer.get_by_role("region", name="Scores by person")
    expect(table.locator("td")).to_have_text(["2", "100.0", "2", "50.0"])
    assert_accessible(organizer)
    press(organizer, "Close the study")


def analyse_errors(organizer, first, second):
    start(organizer, (first, second), "Error analysis", run="Sample team A: Submission 1", overlap="100")
    for page in (first, second):
        for _ in range(2):
            is_disputed = "Question 2?" in page.locator(".question").inner_text()
            if is_disputed and page is first:
                page.get_by_label("The gold should be").fill("B")
                page.get_by_label("Other:").check()
                keys(page, "Enter")
            else:
                keys(page, "1", "Enter")

    organizer.reload()
    expect(organizer.get_by_text("Krippendorff")).to_be_visible()
    follow(organizer, "the run’s page")
    chart = organizer.locator(".error-types")
    expect(chart.get_by_role("row", name="Visual attribute reasoning")).to_contain_text("75.0%")
    expect(chart.get_by_role("row", name="Other")).to_contain_text("25.0%")
    assert_accessible(organizer)


def validate_gold(organizer, first, second):
    start(organizer, (first, second), "Gold validation")
    for page in (first, second):
        for question in page.locator("[data-question]").all():
            if question.get_by_label("Question", exact=True).input_value() == "Question 3?":
                question.get_by_label("Answer", exact=True).fill("B")
        with page.expect_navigation():
            press(page, "Confirm")
    organizer.reload()
    expect(organizer.get_by_role("row", name="Anything")).to_contain_text("25%")


def correct_gold(organizer):
    follow(organizer, "Gold review")
    for waiting in (2, 1):
        expect(organizer.get_by_role("button", name="Correct the gold")).to_have_count(waiting)
        organizer.get_by_role("button", name="Correct the gold").first.click()
    expect(organizer.get_by_role("button", name="Correct the gold")).to_have_count(0)
    press(organizer, "Preview the correction")
    press(organizer, "Publish version 2")


def test_studies_lead_to_a_human_row_an_error_chart_and_a_corrected_board(site, open_page):
    organizer, first, second = (open_page(site) for _ in range(3))
    organizer.goto(site.printed(r"staff account.*: (\S+)"))
    organizer.get_by_label("Email").fill("organizer@example.org")
    for box in organizer.locator("[type=password]").all():
        box.fill(PASSWORD)
    press(organizer, "Create the account")
    sign_up(first, "first@example.org")
    sign_up(second, "second@example.org")

    measure_people(organizer, first, second)
    assert accuracies(site) == {"Human": 0.75, "Sample team A": 0.5}
    analyse_errors(organizer, first, second)
    validate_gold(organizer, first, second)
    correct_gold(organizer)

    eventually(lambda: accuracies(site)["Sample team A"] == 1)
    assert accuracies(site)["Human"] < 0.75
    first.goto("/competitions/task/team/")
    expect(first.get_by_text("cannot be in a team")).to_be_visible()

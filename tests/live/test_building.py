"""From twelve sample figures to a scored upload on the new test split, in the browser."""

import csv
import io
import re
import zipfile

import pytest
from playwright.sync_api import expect

from tests.support.browser import PASSWORD, assert_accessible, expect_text, fill, follow, press, sign_up
from tests.support.chat_fixtures import server  # noqa: F401
from tests.support.drafting import drafts, resaved, sample_figures

pytestmark = [pytest.mark.live, pytest.mark.model]

PANEL = "/organize/figures/"
WRITTEN = "Is this a sample?"


def test_a_data_set_is_drafted_validated_split_and_scored(make_site, open_page, server, bert_cache):  # noqa: F811
    # No draft of one type ever meets its rule, so people must write it.
    server.usual = drafts(binary_visual={"question": "Is it red?", "answer": "Perhaps"})
    site = make_site(SCIBOARD_ENDPOINT_MOCK_URL=server.url, SCIBOARD_ENDPOINT_MOCK_MODEL="sample-model")
    site.share_cache(bert_cache)
    site.start()
    organizer, person, team = (open_page(site) for _ in range(3))

    create_the_competition(organizer, link=site.printed(r"staff account.*: (\S+)"))
    choose_figures(organizer, site.folder)
    drafted = draft(organizer)
    validate(organizer, person)
    split(organizer, drafted)
    upload(organizer, team)

    # Two of ten figures, with seven questions each. Only the written ones and the unanswerable are answered.
    (row,) = site.rows("figures")
    assert row["metrics"]["rouge1.f1"] == pytest.approx(4 / 14)
    card = export(organizer)
    assert "sample-model" in card and "CC0" in card
    assert "Traceback" not in site.log


def create_the_competition(page, link):
    page.goto(link)
    page.get_by_label("Email").fill("staff@example.org")
    for name in ("password1", "password2"):
        page.locator(f"[name={name}]").fill(PASSWORD)
    press(page, "Create the account")
    follow(page, "Organize", "New competition", start="/")
    page.get_by_label("SciVQA").check()
    press(page, "Continue")
    fill(page, {"Title of the competition": "Sample figure task", "Short name": "figures"})
    press(page, "Create the draft")


def choose_figures(page, folder):
    figures = sample_figures(11)
    figures.add("copy.jpg", resaved(figures.images["chart-1.png"], (480, 320), "JPEG"))
    table, archive = figures.write(folder)
    follow(page, "Data", "Build one from figures", start=PANEL)
    page.get_by_label("Name of the figure set").fill("figures")
    page.get_by_label("Table of figures").set_input_files(table)
    page.get_by_label("Images, as a zip").set_input_files(archive)
    press(page, "Upload and check")
    expect_text(page, "12 of 12 figures will get questions", "1 is flagged")
    assert_accessible(page)
    page.locator(".contact-sheet > li", has_text="copy.jpg").get_by_role("button", name="Exclude").click()
    expect_text(page, "11 of 12 figures will get questions")


def draft(page):
    follow(page, "Draft questions")
    page.get_by_label("Name of the new split").fill("drafted")
    press(page, "Draft all figures")
    expect_text(page, "66 model-drafted", "11 unwritten")
    return page.url


def validate(organizer, person):
    follow(organizer, "Have people validate it")
    fill(organizer, {"People without an address": "1", "Guidelines": "Look **closely**."})
    press(organizer, "Start the study")
    sign_up(person, "person@example.org")
    person.goto(organizer.locator(".link-to-copy code").inner_text())
    press(person, "Join the study")
    follow(person, "Start")
    assert_accessible(person)
    person.get_by_label("Reject the whole figure").check()
    press(person, "Confirm and go on")
    for number in range(2, 12):
        expect_text(person, f"Figure {number} of 11")
        unwritten = person.locator("[data-question]", has_text="no draft")
        unwritten.get_by_label("Question", exact=True).fill(WRITTEN)
        unwritten.get_by_label("Answer", exact=True).fill("yes")
        press(person, "Confirm and go on")
    expect_text(person, "are done")

    organizer.reload()
    follow(organizer, "Preview the edits")
    expect_text(organizer, "60 confirmed, 0 edited, 10 written")
    press(organizer, "Apply the edits")
    expect(organizer.locator(".job.success")).to_be_visible()


def split(page, drafted):
    follow(page, "Split it into parts", start=drafted)
    press(page, "Preview")
    expect(page.get_by_role("row", name="Items")).to_contain_text(re.compile(r"70\s*49\s*7\s*14"))
    press(page, "Make these splits")
    expect_text(page, "The splits are made")


def upload(organizer, page):
    follow(organizer, "Publish", start=PANEL)
    organizer.locator("[name=visibility][value=listed]").check()
    press(organizer, "Save")
    sign_up(page, "team@example.org")
    page.goto("/competitions/figures/phases/test/submit/")
    page.get_by_label("Team name").fill("Sample team")
    press(page, "Create the team")
    inputs = page.request.get("/competitions/figures/phases/test/inputs.json").json()
    assert not any({"answer", "qa_pair_type", "status"} & set(item) for item in inputs)
    run = io.StringIO()
    csv.writer(run).writerows([("instance_id", "answer_pred"), *map(answer, inputs)])
    file = {"name": "run.csv", "mimeType": "text/csv", "buffer": run.getvalue().encode()}
    page.get_by_label("Prediction file").set_input_files(file)
    press(page, "Check and submit")
    expect(page.get_by_role("main")).to_contain_text("Rank 1", timeout=180_000)


def answer(item):
    if "who took the measurements" in item["question"]:
        return item[
            "instance_id"
        ], "It is not possible to answer this question based only on the provided data."
    return item["instance_id"], "Yes" if item["question"] == WRITTEN else "pass"


def export(page):
    follow(page, "Data", "Statistics and export", start=PANEL)
    press(page, "Build the zip")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download").click()
    with zipfile.ZipFile(download.value.path()) as folder:
        (card,) = (name for name in folder.namelist() if name.endswith("README.md"))
        return folder.read(card).decode()

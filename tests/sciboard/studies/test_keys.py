"""The keys of an item's page, in Chromium and without a server."""

import json

import pytest
from playwright.sync_api import sync_playwright

from tests.needs import ROOT
from tests.support.browser import find_chromium
from tests.support.builders import client_of, make_phase
from tests.support.studies import answer_study, make_study, send_answers
from tests.support.validation import SENTENCE, FigurePage, sample_records, split_without_phase, validation_of

pytestmark = [pytest.mark.django_db, pytest.mark.live]
SCRIPT = ROOT / "static/js/judging.js"
NOTE_LINKS = """() => { for (const link of document.links)
    link.onclick = (event) => { event.preventDefault(); window.followed = link.textContent; }; }"""
NOTE_SENDING = """() => { document.forms.judgment.onsubmit = (event) => {
    event.preventDefault(); window.followed = `sent ${event.submitter?.value}`; }; }"""


def middle_item_page(slug, benchmark, record):
    gold = json.dumps([{"id": n, "pid": n, "instance_id": n, **record} for n in range(3)]).encode()
    _, [person] = make_study(make_phase(slug, benchmark=benchmark, gold=gold), "human", 1)
    return client_of(person.user).get(person.assignments.all()[1].get_absolute_url()).text


def effect_of(page, key):
    page.evaluate("window.followed = null; document.forms.judgment.reset()")
    page.keyboard.press(key)
    return page.evaluate("window.followed ?? document.querySelector(':checked')?.value")


def test_y_and_n_answer_a_yes_or_no_item_and_the_arrows_always_turn_the_page():
    question = {"question": "Is the line red?"}
    lettered = question | {"choices": ["no", "yes"], "question_type": "multi_choice", "answer_type": "text"}
    cases = [
        (middle_item_page("words", "scivqa", question | {"answer": "Yes"}), ["Yes", "No"], "Y yes, N no"),
        (middle_item_page("letters", "mathvista", lettered | {"answer": "yes"}), ["B", "A"], "Y yes, N no"),
        (
            middle_item_page("other", "verisciqa", question | {"options": list("wxyz"), "answer": "A"}),
            [None, "Next"],
            "N or → next",
        ),
    ]
    path = find_chromium()
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path)
        for html, effects, hint in cases:
            page = browser.new_page()
            page.set_content(html)
            page.add_script_tag(path=SCRIPT)
            page.evaluate(NOTE_LINKS)

            assert [effect_of(page, key) for key in ("y", "n", "ArrowLeft", "ArrowRight")] == [
                *effects,
                "Previous",
                "Next",
            ]
            hints = page.locator(".keys").inner_text()
            assert (hint in hints, hints.count("N ")) == (True, 1)


def test_one_key_judges_an_answer_and_enter_judges_nothing():
    phase = make_phase()
    send_answers(phase, "Alpha", "B" * 10)
    _, [person] = answer_study(phase)
    one = person.assignments.all()[1]
    client = client_of(person.user)
    client.post(one.get_absolute_url(), {"version": 0, "gold_key": one.answer.gold_key, "verdict": "right"})
    html = client.get(one.get_absolute_url()).text
    path = find_chromium()
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=path).new_page()
        page.set_content(html)
        page.add_script_tag(path=SCRIPT)
        page.evaluate(NOTE_LINKS)
        page.evaluate(NOTE_SENDING)

        effects = [effect_of(page, key) for key in ("r", "w", "u", "s", "p", "Enter")]

    assert effects == ["sent right", "sent wrong", "sent none", "Skip", "Previous", None]


def test_a_figure_is_edited_by_keyboard_alone():
    study, [person] = validation_of(split_without_phase(sample_records(1))[0])
    figure = FigurePage(person)
    path = find_chromium()
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=path).new_page()
        page.set_content(figure.page.text)
        page.add_script_tag(path=ROOT / "static/js/validation.js")
        page.evaluate(NOTE_SENDING)
        offer = page.get_by_text("Write a missing question: Yes or no, visual")
        assert not offer.is_visible()

        # A second answer to the first question, the second one rejected, the third made unanswerable.
        for key in ("1", "a", "Enter", "r", "Escape", "j", "r", "j", "t", "End", "Escape", "f", "x"):
            page.keyboard.press(key)
        assert (offer.is_visible(), page.evaluate("window.followed")) == (True, None)
        page.keyboard.press("Control+Enter")
        assert page.evaluate("window.followed") == "sent "
        figure.form = page.evaluate("Object.fromEntries(new FormData(document.forms.judgment))")

    figure.save()
    judged = dict(study.judged.values_list("item_id", "judgment"))
    assert (judged["f0-open"]["answers"], judged["f0-binary"]["rejected"]) == (["3", "r"], "question")
    retyped = {"qa_pair_type": "unanswerable", "answer_options": [], "figure_type": "x"}
    assert judged["f0-choice"] == {"answers": [SENTENCE], "fields": retyped, "comment": ""}

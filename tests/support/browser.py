"""Chromium, with a check that no page logs an error."""

import os
import shutil

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

from tests.needs import lacking

PASSWORD = "a long enough phrase"
expect.set_options(timeout=30_000)


def find_chromium():
    names = (os.environ.get("CHROMIUM", ""), "chromium", "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, names)), None) or lacking("Chromium is not on PATH")


# For one module only: while Playwright's event loop runs, Django refuses queries in this thread.
@pytest.fixture(scope="module")
def browser():
    path = find_chromium()
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--disable-quic"])


@pytest.fixture
def open_page(browser):
    """Opens a site in a browser profile of its own: one for each person in the test."""
    contexts, errors = [], []

    def open_page(site, **options):
        contexts.append(browser.new_context(base_url=site.url, **options))
        page = contexts[-1].new_page()
        page.on(
            "console",
            lambda message: message.type == "error" and errors.append(f"{page.url}: {message.text}"),
        )
        page.on("pageerror", lambda error: errors.append(f"{page.url}: {error}"))
        page.goto("/")
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert errors == []


def sign_up(page, email):
    page.goto("/accounts/signup/")
    page.get_by_label("Email").fill(email)
    page.locator("[name=password1]").fill(PASSWORD)
    page.locator("[name=password2]").fill(PASSWORD)
    page.get_by_role("button", name="Sign up").click()


def sign_in(page, email, password=PASSWORD):
    page.goto("/accounts/login/")
    page.get_by_label("Email").fill(email)
    page.get_by_label("Password").fill(password)
    page.get_by_role("button", name="Sign in").click()


def assert_accessible(page):
    violations = Axe().run(page).response["violations"]
    serious = [
        (one["id"], one["nodes"][0]["html"]) for one in violations if one["impact"] in {"serious", "critical"}
    ]
    assert serious == [], page.url


def follow(page, *links, start=None):
    if start:
        page.goto(start)
    for name in links:
        page.get_by_role("link", name=name, exact=True).first.click()


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def fill(page, values):
    for label, value in values.items():
        page.get_by_label(label).fill(value)


def row(page, name):
    return page.get_by_role("row", name=name).first


def expect_text(page, *texts):
    for text in texts:
        expect(page.get_by_role("main")).to_contain_text(text)

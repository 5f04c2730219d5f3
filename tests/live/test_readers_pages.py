"""The public pages in a browser, in light on a wide screen and in dark on a phone."""

import json

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.support.browser import assert_accessible
from tests.support.builders import gold_bytes, prediction_bytes
from tests.support.site import Site, eventually

pytestmark = pytest.mark.live

BOARD = "/competitions/task/phases/test/"
SCREENS = {
    "wide": {"color_scheme": "light"},
    "phone": {"color_scheme": "dark", "viewport": {"width": 375, "height": 700}},
}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """Submission 1 is Alpha's with 8 right of 10, and 2 is Beta's with 1."""
    site = Site(tmp_path_factory.mktemp("site"))
    images, human = tmp_path_factory.mktemp("images"), site.folder / "human.csv"
    Image.new("RGB", (900, 600), "teal").save(images / "figure.png")
    human.write_bytes(prediction_bytes(9))
    gold = [json.loads(line) | {"image": "figure.png"} for line in gold_bytes().splitlines()]
    site.create("task", "verisciqa", json.dumps(gold).encode(), "--public-gold", "--images", images)
    site.start()
    for name, right in [("Alpha", 8), ("Beta", 1)]:
        site.upload("task", site.add_team("task", name), prediction_bytes(right))
    site.run("reference", "add", "task", "test", "--name", "Human", "--kind", "human", "--predictions", human)
    eventually(lambda: len(site.rows("task")) == 3)
    yield site
    site.stop()


@pytest.mark.parametrize("screen", SCREENS)
def test_every_page_is_accessible_and_fits_the_screen(site, open_page, screen):
    page = open_page(site, **SCREENS[screen])
    views = ["", "?slice=domain:odd", "embed/", "charts/", "compare/?a=1&b=2", "data/", "data/statistics/"]
    for address in ["/", "/competitions/task/", "/runs/1/", *(BOARD + view for view in views)]:
        assert page.goto(address).ok
        assert_accessible(page)
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), address


def test_a_reader_sorts_searches_and_slices_the_board(site, open_page):
    page = open_page(site)
    page.get_by_role("link", name="Leaderboard: test").click()
    names = page.get_by_role("region", name="Leaderboard").locator("tbody .name a")
    page.get_by_role("link", name="Accuracy", exact=True).click()
    expect(names).to_have_text(["Human", "Beta", "Alpha"])
    page.get_by_label("Team name").fill("a")
    page.get_by_label("Rank within").select_option("domain:even")
    page.get_by_role("button", name="Show").click()
    expect(page.get_by_role("main")).to_contain_text("Ranks within")
    expect(names).to_have_text(["Human", "Beta", "Alpha"])
    page.get_by_label("Team name").fill("bet")
    page.get_by_role("button", name="Show").click()
    expect(names).to_have_text(["Human", "Beta"])
    page.reload()
    expect(page.get_by_role("row", name="Beta").locator("td")).to_have_text(["2", "20.0"])


def test_a_reader_goes_from_a_run_to_its_mistakes_and_their_figures(site, open_page):
    page = open_page(site)
    page.goto("/runs/1/")
    page.get_by_role("link", name="See its mistakes").click()
    expect(page.get_by_role("status")).to_have_text("2 of 10 items")
    page.get_by_role("link", name="Image 1 of item q8").click()
    expect(page.get_by_role("dialog").get_by_role("img")).to_have_js_property("naturalWidth", 900)
    page.keyboard.press("Escape")
    expect(page.get_by_role("dialog")).to_have_count(0)

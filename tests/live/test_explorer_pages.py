import json

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.support.browser import assert_accessible
from tests.support.builders import gold_bytes, prediction_bytes

pytestmark = pytest.mark.live


def test_a_reader_goes_from_a_run_to_a_comparison_and_the_data(make_site, open_page, tmp_path):
    Image.new("RGB", (900, 600), "teal").save(tmp_path / "figure.png")
    gold = [json.loads(line) | {"image": "figure.png"} for line in gold_bytes().splitlines()]
    site = make_site()
    site.create("task", "verisciqa", json.dumps(gold).encode(), "--public-gold", "--images", str(tmp_path))
    token = site.add_team("task", "Alpha")
    site.start()
    run = site.finished(token, site.upload("task", token, prediction_bytes(8)).json()["id"])["id"]

    page = open_page(site)
    for address in (
        f"/competitions/task/phases/test/compare/?a={run}&b={run}",
        "/competitions/task/phases/test/data/statistics/",
        f"/runs/{run}/",
    ):
        page.goto(address)
        assert_accessible(page)
    page.get_by_role("link", name="See its mistakes").click()
    expect(page.get_by_role("status")).to_have_text("2 of 10 items")
    assert_accessible(page)
    page.get_by_role("link", name="Image 1 of item q8").click()
    expect(page.get_by_role("dialog").get_by_role("img")).to_have_js_property("naturalWidth", 900)
    page.keyboard.press("Escape")
    expect(page.get_by_role("dialog")).to_have_count(0)

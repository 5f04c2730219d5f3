"""An organizer follows, cancels and retries jobs in the browser."""

import zipfile

import pytest
from playwright.sync_api import expect

from tests.support.browser import assert_accessible, sign_up
from tests.support.builders import gold_bytes

pytestmark = pytest.mark.live


def test_a_split_is_cancelled_retried_refused_and_exported(make_site, open_page):
    site = make_site()
    site.create("task", "verisciqa", gold_bytes())
    page = open_page(site.start("serve", "--no-worker"))
    sign_up(page, "organizer@example.org")
    site.run("manage", "shell", "-c", "Competition.objects.get().organizers.add(User.objects.get())")

    def upload_split(name, content):
        page.goto("/organize/task/tracks/1/new-split/")
        page.get_by_label("Name of the split").fill(name)
        page.locator("[name=gold]").set_input_files(
            {"name": "gold", "mimeType": "text/plain", "buffer": content}
        )
        page.get_by_role("button", name="Upload and preview").click()

    upload_split("more", gold_bytes(12))
    expect(page.get_by_text("No worker is running")).to_be_visible()
    assert_accessible(page)
    page.get_by_role("button", name="Cancel").click()
    expect(page.locator(".job .badge")).to_have_text("cancelled")
    site.stop()
    site.start()
    page.get_by_role("button", name="Retry").click()
    expect(page.get_by_role("heading", name="Split more of")).to_be_visible()

    upload_split("third", b"a,b\n1,2\n")
    expect(page.locator(".job .badge")).to_have_text("failed")
    expect(page.get_by_label("Name of the split")).to_have_value("third")

    page.goto("/organize/task/settings/")
    page.get_by_role("button", name="Export it as a bundle").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download task-bundle.zip").click()
    assert "data/verisciqa/more/gold.json" in zipfile.ZipFile(download.value.path()).namelist()

"""The demo, as a newcomer meets it."""

import re
import subprocess
import sys
import sysconfig
import venv

import pytest
from playwright.sync_api import expect

from tests.needs import ROOT
from tests.support.browser import assert_accessible, sign_in, sign_up
from tests.support.site import eventually

pytestmark = pytest.mark.live


@pytest.fixture(scope="module")
def installed_command(tmp_path_factory):
    """`sciboard` from a wheel, in an environment that borrows only this one's libraries."""
    folder = tmp_path_factory.mktemp("installed")
    build = [sys.executable, "-m", "hatchling", "build", "--target=wheel", f"--directory={folder}"]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    venv.create(folder / "venv")
    install = [
        sys.executable,
        "-m",
        "pip",
        "--python",
        folder / "venv/bin/python",
        "install",
        "--no-deps",
        "--no-index",
    ]
    subprocess.run([*install, *folder.glob("*.whl")], check=True, capture_output=True)
    [packages] = folder.glob("venv/lib/python*/site-packages")
    (packages / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    return [str(folder / "venv/bin/sciboard")]


@pytest.mark.model
def test_from_sign_up_to_a_ranked_row_in_the_demo_of_a_wheel(
    make_site, open_page, installed_command, bert_cache
):
    site = make_site(command=installed_command)
    site.share_cache(bert_cache)
    page = open_page(site.start("demo"))
    sign_up(page, "newcomer@example.org")
    page.get_by_role("link", name="Sample: SciVQA").click()
    page.get_by_role("link", name="Upload predictions").first.click()
    page.get_by_label("Team name").fill("Newcomers")
    page.get_by_role("button", name="Create the team").click()

    with page.expect_download() as template:
        page.get_by_role("link", name="Download a template").click()
    first_rows = "".join(template.value.path().read_text().splitlines(keepends=True)[:5])
    page.get_by_label("Prediction file").set_input_files(
        {"name": "short.csv", "mimeType": "text/csv", "buffer": first_rows.encode()}
    )
    page.get_by_role("button", name="Check and submit").click()
    expect(page.get_by_role("alert")).to_contain_text("This file was not accepted")
    assert_accessible(page)

    page.get_by_label("Prediction file").set_input_files(site.printed(r"Upload this file.*: (.+)"))
    page.get_by_role("button", name="Check and submit").click()
    page.wait_for_url("**/submissions/*/")
    page.evaluate("window.notReloaded = true")
    expect(page.locator("#status")).to_have_text("scored", timeout=600_000)
    assert page.evaluate("window.notReloaded")
    score = page.locator(".headline-figure").inner_text().split()[0]

    page.get_by_role("link", name="See the leaderboard").click()
    expect(page.get_by_role("row", name="Newcomers")).to_contain_text(
        re.compile(rf"^\s*2\s.*{score}", re.DOTALL)
    )
    expect(page.get_by_role("row", name="Sample human")).to_have_css("font-style", "italic")
    assert_accessible(page)

    samples = re.findall(r'href="/competitions/(sample-[^/]+)/"', site.http.get("/").text)
    assert len(set(samples)) == 6
    eventually(lambda: all(len(site.rows(slug)) >= 7 for slug in samples))
    before = (site.printed(r"team@example.org +(\S+)"), site.rows("sample-scivqa"))
    page.goto("about:blank")
    site.stop()
    password = site.start("demo").printed(r"team@example.org +(\S+)")
    assert password != before[0]
    assert site.rows("sample-scivqa") == before[1]
    returning = open_page(site)
    sign_in(returning, "team@example.org", password)
    expect(returning.get_by_role("button", name="Sign out")).to_be_visible()

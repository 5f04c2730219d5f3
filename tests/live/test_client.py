"""The client commands and the API's page, against a real site."""

import http.client
import json
import subprocess

import pytest

from tests.support.builders import gold_bytes, prediction_bytes
from tests.support.site import Site, free_port

pytestmark = pytest.mark.live

TEAM = "[bold]Sample[/bold] :smile:"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("site"))
    site.create("task", "verisciqa", gold_bytes())
    token = site.add_team("task", TEAM)
    (site.folder / "run.csv").write_bytes(prediction_bytes(7))
    (site.folder / "short.csv").write_bytes(prediction_bytes(1, items=3))
    site.environment |= {"SCIBOARD_URL": site.url, "SCIBOARD_TOKEN": token}
    yield site.start("serve", "--no-worker")
    site.stop()


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        (["run.csv", "--check"], 0, "10 of 10 items"),
        (["short.csv"], 1, "q3"),
        (["run.csv", "--phase", "dev"], 2, "one of: test"),
        (["run.csv", "--url", "example"], 2, "starting with https://"),
        (["run.csv", "--token", "wrong"], 3, "valid token"),
    ],
)
def test_the_exit_code_tells_what_happened(site, arguments, code, message):
    result = site.run("submit", *arguments, check=False)
    assert result.returncode == code
    assert message in result.stdout + result.stderr


def test_a_site_that_is_down_is_named(site):
    url = f"http://127.0.0.1:{free_port()}"
    result = site.run("leaderboard", "--url", url, check=False)
    assert result.returncode == 5
    assert f"No response from {url}" in result.stderr


def test_a_large_upload_with_a_wrong_token_gets_its_answer(site):
    # This client sends the whole body before it reads anything.
    connection = http.client.HTTPConnection("127.0.0.1", site.port, timeout=60)
    headers = {"Authorization": "Bearer wrong", "Content-Type": "multipart/form-data; boundary=x"}
    connection.request("POST", "/api/v1/competitions/task/phases/test/submissions", bytes(60 << 20), headers)
    assert connection.getresponse().status == 401
    connection.close()


def test_the_openapi_page_works_under_the_content_security_policy(site, open_page):
    page = open_page(site)
    page.goto("/api/v1/docs")
    page.get_by_text("List Competitions").click()
    page.get_by_role("button", name="Try it out").click()
    page.get_by_role("button", name="Execute").click()
    page.locator(".live-responses-table").get_by_text('"verisciqa"').wait_for()
    page.get_by_text("Create Submission").click()
    page.get_by_role("button", name="Authorize", exact=True).click()
    assert page.locator(".modal-ux").is_visible()


def test_waiting_says_why_and_rides_out_a_restart(site):
    command = [*site.command, "submit", "run.csv", "--wait", "--json", "--name", "First"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, env=site.environment, cwd=site.folder, **pipes) as client:
        try:
            assert any("No worker is running" in line for line in client.stderr)
            site.stop()
            assert any("is not responding" in line for line in client.stderr)
            site.start()
            result = json.loads(client.communicate(timeout=120)[0])
        finally:
            client.kill()

    assert (client.returncode, result["name"], result["metrics"]["accuracy"]) == (0, "First", 0.7)
    assert f"1 {TEAM} 70.0" in " ".join(site.run("leaderboard").stdout.split())

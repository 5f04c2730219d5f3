"""A real site in processes of its own, driven from outside as its users drive it."""

import os
import re
import shutil
import socket
import subprocess
import sys
import time
from contextlib import suppress
from functools import cache
from pathlib import Path

import httpx
import psutil
import pytest

from tests.needs import ROOT


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def eventually(condition, seconds=180):
    """The first true value of `condition`. The limit only ends a test that would hang."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"still waiting after {seconds} s"
        time.sleep(0.1)
    return value


def end_survivors(processes, seconds=30):
    """Waits for them to end by themselves. Kills those that do not, and returns their command lines."""
    with suppress(AssertionError):
        eventually(lambda: not any(map(_command_line, processes)), seconds)
    survivors = {process: line for process in processes if (line := _command_line(process))}
    for process in survivors:
        process.kill()
    return list(survivors.values())


def _command_line(process):
    """Empty once it has ended, even if nobody has reaped it."""
    with suppress(psutil.Error):
        return process.is_running() and " ".join(process.cmdline())


class Site:
    def __init__(self, folder: Path, command=None, **environment):
        self.folder = folder
        self.data = folder / "data"
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.http = httpx.Client(base_url=self.url, timeout=60, trust_env=False)
        self.process = None
        #: Gives a migrated database, which spares `create` the seconds of making one.
        self.blank_database = None
        self.command = command or [sys.executable, "-m", "sciboard"]
        self.environment = {
            **{
                name: value
                for name, value in os.environ.items()
                if name not in {"DJANGO_SETTINGS_MODULE", "PYTHONPATH"}
            },
            **({} if command else {"PYTHONPATH": f"{ROOT / 'platform'}{os.pathsep}{ROOT}"}),
            "SCIBOARD_DATA_DIR": str(self.data),
            **environment,
        }

    def run(self, *arguments, check=True):
        result = subprocess.run(
            [*self.command, *map(str, arguments)],
            env=self.environment,
            cwd=self.folder,
            capture_output=True,
            text=True,
            timeout=300,
        )
        assert result.returncode == 0 or not check, result.stderr
        return result

    def start(self, verb="serve", *arguments):
        with (self.folder / "site.log").open("w") as log:
            self.process = subprocess.Popen(
                [*self.command, verb, "--port", str(self.port), *arguments],
                env=self.environment,
                cwd=self.folder,
                stdout=log,
                stderr=subprocess.STDOUT,
            )
        eventually(self.is_up, 300)
        return self

    def is_up(self):
        assert self.process.poll() is None, self.log
        with suppress(httpx.TransportError):
            return self.http.get("/healthz").status_code == 200

    def stop(self):
        if self.process and self.process.poll() is None:
            self.process.terminate()
            self.process.wait(30)

    @property
    def log(self):
        return (self.folder / "site.log").read_text()

    def printed(self, pattern):
        return re.search(pattern, self.log)[1]

    def processes(self, word=""):
        """The site's own processes with `word` in their command line, parents first."""
        found = []
        for child in psutil.Process(self.process.pid).children(recursive=True):
            with suppress(psutil.Error):
                if word in " ".join(child.cmdline()):
                    found.append(child)
        return found

    def share_cache(self, folder):
        self.data.mkdir(exist_ok=True)
        (self.data / "cache").symlink_to(folder)

    def create(self, slug, benchmark, gold, *arguments):
        """A competition with the one phase `test`. `gold` is a path or bytes."""
        if self.blank_database and not self.data.exists() and not self.environment.get("DATABASE_URL"):
            self.data.mkdir(mode=0o700)
            shutil.copy(self.blank_database(), self.data)
        if isinstance(gold, bytes):
            (self.folder / "gold").write_bytes(gold)
            gold = self.folder / "gold"
        return self.run(
            "competition", "create", slug, "--benchmark", benchmark, "--split", f"test={gold}", *arguments
        )

    def add_team(self, slug, name):
        email = f"{re.sub('[^a-z0-9]', '', name.lower())}@example.org"
        return self.run("team", "add", slug, name, "--email", email).stdout.splitlines()[-1]

    def upload(self, slug, token, content, phase="test"):
        url = f"/api/v1/competitions/{slug}/phases/{phase}/submissions"
        return self.http.post(
            url, files={"file": ("run", content)}, headers={"Authorization": f"Bearer {token}"}
        )

    def submission(self, token, submission_id):
        headers = {"Authorization": f"Bearer {token}"}
        return self.http.get(f"/api/v1/submissions/{submission_id}", headers=headers).json()

    def finished(self, token, submission_id, seconds=300):
        try:
            eventually(
                lambda: self.submission(token, submission_id)["status"] in {"scored", "failed"}, seconds
            )
        except AssertionError as error:
            error.add_note(f"The end of the site's log:\n{self.log[-3000:]}")
            raise
        return self.submission(token, submission_id)

    def rows(self, slug, phase="test"):
        return self.http.get(f"/api/v1/competitions/{slug}/phases/{phase}/leaderboard").json()["rows"]


@pytest.fixture(scope="session")
def blank_database(tmp_path_factory):
    @cache
    def migrated():
        site = Site(tmp_path_factory.mktemp("blank"))
        site.run("manage", "migrate")
        return site.data / "sciboard.sqlite3"

    return migrated


@pytest.fixture
def make_site(tmp_path_factory, blank_database):
    """Makes sites that are not started yet, and stops them afterwards."""
    sites = []

    def make(**settings):
        sites.append(Site(tmp_path_factory.mktemp("site"), **settings))
        sites[-1].blank_database = blank_database
        return sites[-1]

    yield make
    for site in sites:
        site.stop()

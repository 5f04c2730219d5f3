"""Writes the folder of this release: `python -m tests.upgrades.generate`."""

import json
import shutil
import sqlite3
import tempfile
import tomllib
from contextlib import closing
from pathlib import Path

from tests.needs import ROOT
from tests.support.site import Site

RELEASES = Path(__file__).parent / "releases"


def call(site, module, *arguments):
    """What the `main` of a module beside this one prints, when it runs on the site."""
    program = f"from tests.upgrades.{module} import main; main(*{list(map(str, arguments))})"
    return json.loads(site.run("manage", "shell", "--no-imports", "--command", program).stdout)


def generate(release):
    shutil.rmtree(release, ignore_errors=True)
    (release / "data").mkdir(parents=True)
    with tempfile.TemporaryDirectory() as scratch:
        site = Site(Path(scratch), DATABASE_URL="", REDIS_URL="", SCIBOARD_SECRET_KEY="")
        site.data.mkdir()
        (site.data / "secret_key").write_text("a-sample-key-that-guards-nothing-" * 2)
        site.run("manage", "migrate")
        site.run("manage", "createcachetable")
        expected = call(site, "sample_site")
        site.run("backup", release / "backup.zip")
        site.run("competition", "export", "sample", release / "bundle.zip")
        shutil.copytree(site.data / "files", release / "data/files")
        shutil.copy(site.data / "secret_key", release / "data")
        with closing(sqlite3.connect(site.data / "sciboard.sqlite3")) as database:
            database.execute("PRAGMA page_size = 512")  # Most tables are nearly empty.
            database.execute("VACUUM INTO ?", [str(release / "data/sciboard.sqlite3")])
    (release / "expected.json").write_text(json.dumps(expected) + "\n")


if __name__ == "__main__":
    generate(RELEASES / tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"])

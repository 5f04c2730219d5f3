"""What each release left behind, opened with today's code."""

import json
import shutil

import pytest

from tests.upgrades.generate import RELEASES, call

pytestmark = pytest.mark.parametrize("release", sorted(RELEASES.iterdir()), ids=lambda folder: folder.name)


def assert_shows_what_it_did(site, release):
    site.run("competition", "import", release / "bundle.zip", "--slug", "imported")
    expected = json.loads((release / "expected.json").read_text())
    assert call(site, "observe", release) == expected["shown"]
    if "workshop" in expected:
        assert call(site, "sample_workshop") == expected["workshop"]


def test_its_data_folder_opens(release, make_site):
    site = make_site()
    shutil.copytree(release / "data", site.data)
    assert_shows_what_it_did(site, release)


def test_its_backup_restores(release, make_site):
    site = make_site()
    site.run("restore", release / "backup.zip")
    assert (site.data / "secret_key").read_text() == (release / "data/secret_key").read_text()
    assert_shows_what_it_did(site, release)


@pytest.mark.live
def test_its_backup_restores_on_postgresql(release, make_site, postgres):
    site = make_site(DATABASE_URL=postgres.new_database())
    site.run("restore", release / "backup.zip")
    assert_shows_what_it_did(site, release)

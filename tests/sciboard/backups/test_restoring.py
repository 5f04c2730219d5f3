import json
import shutil
import sqlite3
import zipfile
from contextlib import closing

import pytest

from sciboard.backups.archive import Manifest, new_archive
from tests.upgrades.generate import RELEASES

RELEASE = min(RELEASES.iterdir())


def query(site, sql):
    with closing(sqlite3.connect(site.data / "sciboard.sqlite3")) as database, database:
        return database.execute(sql).fetchall()


def everything(site):
    """Read without the code under test. Each database lays out JSON in its own way."""

    def plain(value):
        return json.loads(value) if isinstance(value, str) and value.startswith(("{", "[")) else value

    names = {name for (name,) in query(site, "SELECT name FROM sqlite_master WHERE type = 'table'")}
    tables = {
        name: [list(map(plain, row)) for row in query(site, f"SELECT * FROM {name} ORDER BY 1")]
        for name in names - {"django_migrations", "sqlite_sequence", "sciboard_cache"}
    }
    files = {path.name: path.read_bytes() for path in site.data.glob("files/*/*/*")}
    return tables, files, (site.data / "secret_key").read_text()


def altered(target, members=None, **fields):
    """The sample backup with other contents, and checksums that match them."""
    with zipfile.ZipFile(RELEASE / "backup.zip") as archive:
        contents = {name: archive.read(name) for name in archive.namelist()} | (members or {})
    manifest = Manifest.model_validate_json(contents.pop("manifest.json"))
    del contents["SHA256SUMS"]
    with new_archive(target) as writer:
        for name, content in contents.items():
            writer.add(name, [content])
        writer.finish(manifest.model_copy(update=fields))
    return target


@pytest.mark.live
def test_a_site_goes_to_postgresql_and_back_unchanged(make_site, postgres, tmp_path):
    first, middle, last = make_site(), make_site(DATABASE_URL=postgres.new_database()), make_site()
    shutil.copytree(RELEASE / "data", first.data)
    first.run("manage", "migrate")
    query(first, "UPDATE sqlite_sequence SET seq = 70 WHERE name = 'teams_team'")
    first.run("backup", tmp_path / "out")
    middle.run("manage", "migrate")  # As after a first start.
    middle.run("restore", tmp_path / "out")
    middle.run("backup", tmp_path / "back")
    last.run("restore", tmp_path / "back")
    assert everything(last) == everything(first)
    assert query(last, "SELECT seq FROM sqlite_sequence WHERE name = 'teams_team'") == [(70,)]


def test_a_backup_of_an_older_schema_is_migrated_and_its_running_work_queued(make_site, tmp_path):
    old, new = make_site(), make_site()
    shutil.copytree(RELEASE / "data", old.data)
    old.run("manage", "migrate", "account", "0001")
    old.run("backup", tmp_path / "old")
    migrations = "SELECT count(*) FROM django_migrations WHERE app = 'account'"
    assert query(old, migrations) == [(1,)]
    new.run("restore", tmp_path / "old")
    assert query(new, migrations) > [(1,)]
    waiting = "SELECT state, attempts FROM jobs_job WHERE state != 'done'"
    assert query(new, waiting) == [("queued", 0), ("queued", 0)]


@pytest.mark.parametrize("fields", [{"format": 2}, {"migrations": [("teams", "9999_later")]}])
def test_a_backup_from_a_newer_release_is_refused(make_site, tmp_path, fields):
    result = make_site().run("restore", altered(tmp_path / "newer", **fields), check=False)
    assert result.returncode == 1
    assert "from a newer SciBoard" in result.stderr


def test_a_restore_that_fails_leaves_an_empty_site(make_site, tmp_path):
    site = make_site()
    result = site.run("restore", altered(tmp_path / "bad", {"tables/teams_team": b""}), check=False)
    assert "Error: FOREIGN KEY constraint failed" in result.stderr
    assert everything(site)[:2] == ({}, {})


@pytest.mark.live
def test_files_go_to_s3_and_back(make_site, s3, tmp_path):
    def stored(backup):
        with zipfile.ZipFile(backup) as archive:
            return {name: archive.read(name) for name in archive.namelist() if name.startswith("files/")}

    site = make_site(**s3.variables)
    site.run("restore", RELEASE / "backup.zip")
    site.run("backup", tmp_path / "back")
    in_bucket = {f"files/{one['Key']}" for one in s3.client.list_objects_v2(Bucket=s3.BUCKET)["Contents"]}
    assert in_bucket == stored(RELEASE / "backup.zip").keys()
    assert stored(tmp_path / "back") == stored(RELEASE / "backup.zip")

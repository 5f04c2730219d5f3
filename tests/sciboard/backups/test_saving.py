import json
import random
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.files.storage import default_storage
from django.db import connection

from sciboard.backups.archive import checked_manifest
from sciboard.backups.restoring import restore_backup
from sciboard.backups.saving import write_backup
from sciboard.errors import Declined
from sciboard.submissions.references import add_scored_reference, remove_row
from scoring.benchmark import no_progress
from tests.support.builders import make_phase, make_team, prediction_bytes, send, upload_of

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def target(tmp_path, settings):
    settings.MEDIA_ROOT = tmp_path / "files"
    (tmp_path / "backups").mkdir()
    return tmp_path / "backups/site.zip"


def once_during(step, action):
    """A progress callback that has another connection act in the middle of a backup."""
    pending = [action]

    def act():
        pending.pop()()
        connection.close()

    def progress(name, done, total):
        if name == step and pending:
            with ThreadPoolExecutor() as pool:
                pool.submit(act).result()

    return progress


def rows_of(target, table):
    with zipfile.ZipFile(target) as archive:
        return [json.loads(line) for line in archive.read(f"tables/{table}").splitlines()]


def test_an_upload_gets_in_during_a_backup_that_stays_consistent_and_private(target):
    phase = make_phase()
    team = make_team(phase, "Alpha")
    first = send(phase, team, 3)
    assert (
        write_backup(target=target, progress=once_during("Copying tables", lambda: send(phase, team, 4)))
        == []
    )
    assert team.submissions.count() == 2
    assert [row["id"] for row in rows_of(target, "submissions_submission")] == [first.pk]
    assert [row["submission_id"] for row in rows_of(target, "submissions_evaluation")] == [first.pk]
    assert zipfile.Path(target, f"files/{first.file}").read_bytes() == prediction_bytes(3)
    assert target.stat().st_mode & 0o777 == 0o600


def test_no_row_is_kept_whose_file_was_deleted_meanwhile(target):
    row = add_scored_reference(
        phase=make_phase(), name="Human", kind="human", upload=upload_of(prediction_bytes(9))
    )
    remove = once_during("Copying tables", lambda: remove_row(row=row, actor=None))
    assert write_backup(target=target, progress=remove) == []
    assert rows_of(target, "submissions_submission") == []


def test_a_file_that_the_site_has_lost_is_named(target):
    phase = make_phase()
    lost = send(phase, make_team(phase, "Alpha"), 3).file
    default_storage.delete(lost)
    [warning] = write_backup(target=target, progress=no_progress)
    assert lost in warning


def test_a_backup_that_fails_leaves_no_file(target):
    make_phase()
    with pytest.raises(ZeroDivisionError):
        write_backup(target=target, progress=once_during("Copying files", lambda: 1 / 0))
    assert list(target.parent.iterdir()) == []


def test_nothing_is_overwritten(target):
    make_phase()
    write_backup(target=target, progress=no_progress)
    with pytest.raises(Declined, match="exists already"):
        write_backup(target=target, progress=no_progress)
    with pytest.raises(Declined, match="never overwrites"):
        restore_backup(source=target, progress=no_progress)


def test_damage_is_refused_unless_it_changes_no_content(target):
    def contents():
        with zipfile.ZipFile(target) as archive:
            return {name: archive.read(name) for name in archive.namelist()}

    make_phase()
    write_backup(target=target, progress=no_progress)
    whole, original, refused = target.read_bytes(), contents(), 0
    for place in random.Random(0).sample(range(len(whole)), 200):
        target.write_bytes(whole[:place])
        with pytest.raises(Declined, match="damaged"):
            checked_manifest(target, no_progress)
        target.write_bytes(whole[:place] + bytes([whole[place] ^ 0xFF]) + whole[place + 1 :])
        try:
            checked_manifest(target, no_progress)
        except Declined:
            refused += 1
        else:
            assert contents() == original
    assert refused > 100

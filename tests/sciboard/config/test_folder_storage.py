import os

import pytest

from sciboard.submissions.models import Submission
from tests.support.builders import make_phase, make_team, send


@pytest.mark.django_db
def test_an_upload_and_its_folders_are_flushed_before_its_row_exists(monkeypatch, settings):
    phase, flushed = make_phase(), {}
    monkeypatch.setattr(
        os, "fsync", lambda fd: flushed.update({os.fstat(fd).st_ino: Submission.objects.count()})
    )
    submission = send(phase, make_team(phase, "Alpha"), 5)
    for name in (submission.file, submission.predictions_file):
        file = settings.MEDIA_ROOT / name
        assert [flushed[path.stat().st_ino] for path in (file, *file.parents[:3])] == [0, 0, 0, 0]

import pytest
from click.testing import CliRunner

from sciboard.accounts.models import User
from sciboard.cli import main
from sciboard.competitions.models import Competition
from tests.support.builders import make_phase

pytestmark = pytest.mark.django_db(transaction=True)


def run(line):
    return CliRunner().invoke(main, ["competition", *line.split()], catch_exceptions=False)


def test_export_and_import_from_a_shell(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    make_phase()
    assert run("export task task.zip").exit_code == 0
    assert "exists already" in run("export task task.zip").stderr

    taken = run("import task.zip --organizer chair@example.org")
    assert (taken.exit_code, User.objects.count()) == (1, 0)
    assert "can choose a password" in run("import task.zip --slug copy --organizer chair@example.org").stdout
    assert (
        Competition.objects.get(slug="copy", visibility="listed").organizers.get().email
        == "chair@example.org"
    )

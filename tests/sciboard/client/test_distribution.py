"""`sciboard-client` as hatchling builds it, and as a site serves it."""

import base64
import csv
import email
import hashlib
import io
import re
import subprocess
import sys
import tarfile
import zipfile
from datetime import timedelta

import pytest
from django.utils import timezone
from hatchling.builders.sdist import SdistBuilder
from hatchling.builders.wheel import WheelBuilder

from tests.needs import ROOT
from tests.support.builders import make_phase

pytestmark = pytest.mark.django_db

PROBE = """
import runpy, sys
sys.path.insert(0, sys.argv.pop(1))
sys.modules.update(dict.fromkeys(["sciboard", "scoring", "leaderboard", "django", "numpy"]))
from sciboard_client import Client
runpy.run_module("sciboard_client", run_name="__main__")
"""


def build(builder, project, folder):
    [path] = builder(str(project)).build(directory=str(folder), versions=["standard"])
    return path


def members(wheel):
    with zipfile.ZipFile(wheel) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


@pytest.fixture
def served(client, tmp_path):
    """The wheel that a competition's page names."""
    make_phase()
    [address] = re.findall(r"pip install http://testserver(/[^<]+)", client.get("/competitions/task/").text)
    (wheel := tmp_path / address.rpartition("/")[2]).write_bytes(client.get(address).content)
    return wheel


def test_the_served_wheel_equals_that_of_the_folder_and_of_its_sdist(served, tmp_path):
    with tarfile.open(build(SdistBuilder, ROOT / "client", tmp_path)) as sdist:
        sdist.extractall(tmp_path / "unpacked", filter="data")
    [unpacked] = (tmp_path / "unpacked").iterdir()
    built = members(build(WheelBuilder, ROOT / "client", tmp_path / "direct"))
    assert members(build(WheelBuilder, unpacked, tmp_path / "indirect")) == built

    ours = members(served)
    assert ours.keys() == built.keys()
    assert {name.split("/")[0].split("-")[0] for name in ours} == {"sciboard_client"}
    differing = {name.rpartition("/")[2]: name for name in ours if ours[name] != built[name]}
    assert differing.keys() == {"METADATA", "RECORD", "WHEEL"}
    mine, theirs = (email.message_from_bytes(one[differing["METADATA"]]) for one in (ours, built))
    for field in ("Name", "Version", "Requires-Python", "Requires-Dist"):
        assert mine.get_all(field) == theirs.get_all(field)
    record = {
        name: digest for name, digest, _ in csv.reader(io.StringIO(ours.pop(differing["RECORD"]).decode()))
    }
    for name, content in ours.items():
        assert base64.urlsafe_b64decode(record[name][7:] + "=") == hashlib.sha256(content).digest()


def test_it_runs_without_the_site(served):
    command = [sys.executable, "-I", "-c", PROBE, served, "submit", "--help"]
    assert "--wait" in subprocess.check_output(command, text=True)


@pytest.mark.parametrize(("days", "verb"), [(1, "submit predictions.csv --wait"), (-1, "leaderboard")])
def test_a_competitions_page_gives_the_command(client, days, verb):
    make_phase(closes_at=timezone.now() + timedelta(days=days))
    page = client.get("/competitions/task/").text
    assert "pip install http://testserver/client/sciboard_client-" in page
    assert f"sciboard-client {verb} --url http://testserver --competition task --phase test" in page

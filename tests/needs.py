"""What some tests need from outside the project. Absent, it skips them; in CI it fails them."""

import os
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
SHARED = ROOT.parent / "shared" / "data"


def lacking(reason):
    if os.environ.get("CI"):
        pytest.fail(reason, pytrace=False)
    pytest.skip(reason)


def shared_data(name):
    """A file of the reference data, which is not part of the project."""
    path = SHARED / name
    if not path.exists():
        pytest.skip(f"the reference data is absent: ../shared/data/{name}")
    return path

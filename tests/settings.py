"""The site's settings, on a data folder of the test run's own."""

import atexit
import os
import shutil
import tempfile

_folder = tempfile.mkdtemp(prefix="sciboard-tests-")
atexit.register(shutil.rmtree, _folder, ignore_errors=True)
os.environ["SCIBOARD_DATA_DIR"] = _folder
# Never a developer's own services. TEST_DATABASE_URL runs the suite on PostgreSQL.
os.environ["DATABASE_URL"] = os.environ.get("TEST_DATABASE_URL", "")
for _name in list(os.environ):
    is_for_a_site = _name.startswith("SCIBOARD_") and _name not in {"SCIBOARD_DATA_DIR", "SCIBOARD_MODEL_DIR"}
    if is_for_a_site or _name in {"REDIS_URL", "EMAIL_URL"}:
        del os.environ[_name]

from sciboard.settings import *  # noqa: E402, F403
from sciboard.settings import DATABASES, RATE_LIMITS  # noqa: E402

if not os.environ.pop("DATABASE_URL"):
    # A file, and not memory, so that threads contend for it as processes do.
    DATABASES["default"]["TEST"] = {"NAME": f"{_folder}/test.sqlite3"}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
# Counts would carry over from test to test.
RATE_LIMITS = dict.fromkeys(RATE_LIMITS, 0)

"""The wheel of `sciboard-client`, made of this site's own copy of the code. No index has the project."""

import hashlib
import tomllib
from base64 import urlsafe_b64encode
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from sciboard.web.downloads import attachment, zip_chunks


def _project(folder: Path) -> Any:
    return tomllib.loads((folder / "pyproject.toml").read_text(encoding="utf-8"))["project"]


_FOLDER = settings.CLIENT_PROJECT_DIR
_VERSION = _project(_FOLDER.parent)["version"]
_TAG = "py3-none-any"
WHEEL_NAME = f"sciboard_client-{_VERSION}-{_TAG}.whl"


@require_safe
def client_wheel(request: HttpRequest) -> HttpResponse:
    return attachment(WHEEL_NAME, "application/zip", _wheel())


@cache
def _wheel() -> bytes:
    info = f"sciboard_client-{_VERSION}.dist-info"
    members = {
        f"sciboard_client/{file.name}": file.read_bytes()
        for file in files("sciboard.client").iterdir()
        if file.name.endswith((".py", ".typed"))
    }
    members |= {f"{info}/{name}": text.encode() for name, text in _descriptions().items()}
    record = "".join(f"{name},sha256={_digest(data)},{len(data)}\n" for name, data in sorted(members.items()))
    members[f"{info}/RECORD"] = f"{record}{info}/RECORD,,\n".encode()
    return b"".join(zip_chunks(sorted(members.items())))


def _descriptions() -> dict[str, str]:
    project = _project(_FOLDER)
    metadata = [
        "Metadata-Version: 2.4",
        f"Name: {project['name']}",
        f"Version: {_VERSION}",
        f"Summary: {project['description']}",
        f"License-Expression: {project['license']}",
        "License-File: LICENSE",
        f"Requires-Python: {project['requires-python']}",
        *(f"Requires-Dist: {requirement}" for requirement in project["dependencies"]),
    ]
    scripts = (f"{name} = {target}" for name, target in project["scripts"].items())
    return {
        "METADATA": "\n".join([*metadata, ""]),
        "WHEEL": f"Wheel-Version: 1.0\nGenerator: sciboard\nRoot-Is-Purelib: true\nTag: {_TAG}\n",
        "entry_points.txt": "\n".join(["[console_scripts]", *scripts, ""]),
        "licenses/LICENSE": (_FOLDER / "LICENSE").read_text(encoding="utf-8"),
    }


def _digest(data: bytes) -> str:
    return urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip("=")

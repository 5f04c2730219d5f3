"""Whether a stored file is as it was written. Its name ends in its checksum."""

import gzip
import hashlib
import re
import zlib
from typing import IO

from PIL import Image

#: Those of release 0.1.0 have no checksum.
FILE_NAME = re.compile(r"[\w-]+/[0-9a-f]{2}/[0-9a-f]{32}(?:-(?P<checksum>[0-9a-f]{32}))?")
_PIECE_BYTES = 1 << 20


def checksum_of(content: IO[bytes]) -> str:
    """The first half of the SHA-256."""
    digest = hashlib.sha256()
    content.seek(0)
    while piece := content.read(_PIECE_BYTES):
        digest.update(piece)
    content.seek(0)
    return digest.hexdigest()[:32]


def is_whole(name: str, content: IO[bytes], sha256: str = "") -> bool:
    """Without a checksum in its name, it is held to `sha256`, or else to its format's own checks."""
    named = FILE_NAME.fullmatch(name)
    if expected := (named and named["checksum"]) or sha256[:32]:
        return checksum_of(content) == expected
    try:
        _decode(name.partition("/")[0], content)
    except (OSError, EOFError, SyntaxError, ValueError, zlib.error):
        return False
    content.seek(0)
    return True


def _decode(folder: str, content: IO[bytes]) -> None:
    if folder in {"gold", "predictions"} and not gzip.decompress(content.read()):
        raise EOFError
    if folder == "images":
        Image.open(content).verify()
        content.seek(0)
        Image.open(content).load()

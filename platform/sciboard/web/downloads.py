"""Responses that a browser saves as a file."""

import zipfile
from collections.abc import Iterable, Iterator

from django.http import HttpResponse, StreamingHttpResponse
from django.utils.http import content_disposition_header


def attachment(file_name: str, content_type: str, content: str | bytes = b"") -> HttpResponse:
    return HttpResponse(content, content_type=content_type, headers=_saved_as(file_name))


def attachment_stream(file_name: str, content_type: str, chunks: Iterator[bytes]) -> StreamingHttpResponse:
    return StreamingHttpResponse(chunks, content_type=content_type, headers=_saved_as(file_name))


def zip_chunks(members: Iterable[tuple[str, bytes]]) -> Iterator[bytes]:
    """Only one member is in memory at a time. They are undated, so that the zip's checksum lasts."""
    outbox = _Outbox()
    with zipfile.ZipFile(outbox, "w") as archive:
        for name, content in members:
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED, compresslevel=1)
            yield outbox.take()
    yield outbox.take()


def _saved_as(file_name: str) -> dict[str, str]:
    return {"Content-Disposition": content_disposition_header(True, file_name) or "attachment"}


class _Outbox:
    def __init__(self) -> None:
        self._chunks: list[bytes] = []

    def write(self, data: bytes) -> int:
        self._chunks.append(bytes(data))
        return len(data)

    def take(self) -> bytes:
        chunks, self._chunks = self._chunks, []
        return b"".join(chunks)

    def flush(self) -> None:
        pass

    def close(self) -> None:
        pass

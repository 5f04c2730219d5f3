"""Uploads that take their time, on loopback."""

import socket
import threading
from contextlib import ExitStack, contextmanager, suppress
from http.client import HTTPResponse

from django.test.client import BOUNDARY, MULTIPART_CONTENT


class SlowUpload:
    """It has sent its headers. The body goes out as it is told to."""

    def __init__(self, site, slug, token, content, *, stated_length=None):
        part = f'--{BOUNDARY}\r\nContent-Disposition: form-data; name="file"; filename="run"\r\n\r\n'
        self.unsent = part.encode() + content + f"\r\n--{BOUNDARY}--\r\n".encode()
        self.socket = socket.create_connection(("127.0.0.1", site.port), timeout=60)
        self.socket.sendall(
            f"POST /api/v1/competitions/{slug}/phases/test/submissions HTTP/1.1\r\nHost: localhost\r\n"
            f"Authorization: Bearer {token}\r\nContent-Type: {MULTIPART_CONTENT}\r\n"
            f"Content-Length: {stated_length or len(self.unsent)}\r\n\r\n".encode()
        )

    def send(self, count=None):
        piece, self.unsent = self.unsent[:count], self.unsent[count or len(self.unsent) :]
        self.socket.sendall(piece)

    def status(self):
        with HTTPResponse(self.socket) as response:
            response.begin()
            return response.status

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.socket.close()


@contextmanager
def crowd(site, slug, token, count):
    """Uploads that never end. Half are silent, and half send a byte twice a second."""
    done = threading.Event()
    with ExitStack() as stack:
        uploads = [stack.enter_context(SlowUpload(site, slug, token, bytes(10_000))) for _ in range(count)]

        def trickle():
            while not done.wait(0.5):
                for upload in uploads[::2]:
                    with suppress(OSError):
                        upload.send(1)

        sender = threading.Thread(target=trickle)
        sender.start()
        stack.callback(sender.join)
        stack.callback(done.set)
        yield uploads

"""A chat endpoint on loopback that records its requests and plays a script."""

import base64
import io
import json
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from PIL import Image


@dataclass
class Play:
    body: object
    status: int = 200
    headers: dict = field(default_factory=dict)


def says(content, finish_reason="stop", **message):
    choice = {"message": {"role": "assistant", "content": content, **message}, "finish_reason": finish_reason}
    return Play({"choices": [choice], "usage": {"prompt_tokens": 100, "completion_tokens": 3}})


def fails(status, message="Something went wrong", wait="0.001"):
    return Play({"error": {"message": message}}, status, {"Retry-After": wait})


@dataclass
class Request:
    path: str
    headers: object
    body: dict
    received_at: float

    @property
    def parts(self):
        content = self.body["messages"][-1]["content"]
        return content if isinstance(content, list) else [{"type": "text", "text": content}]

    @property
    def text(self):
        return "".join(part.get("text", "") for part in self.parts)

    @property
    def images(self):
        addresses = [part["image_url"]["url"] for part in self.parts if part["type"] == "image_url"]
        images = [Image.open(io.BytesIO(base64.b64decode(one.partition(",")[2]))) for one in addresses]
        for address, image in zip(addresses, images, strict=True):
            assert address.startswith(f"data:{Image.MIME[image.format]};base64,")
        return images


class ChatServer(ThreadingHTTPServer):
    """`script` maps words of a prompt to its next plays, or to functions for them. Then `usual` plays."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.requests, self.script, self.usual = [], {}, says("A")
        self.closing = threading.Event()
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def play(self, request):
        self.requests.append(request)
        waiting = (plays for words, plays in self.script.items() if words in request.text and plays)
        play = next(waiting, [self.usual]).pop(0)
        return play(request) if callable(play) else play

    def hang(self, request):
        self.closing.wait(30)
        return says("too late")

    def asked(self, words):
        return [request for request in self.requests if words in request.text]

    def close(self):
        self.closing.set()
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        play = self.server.play(Request(self.path, self.headers, body, time.monotonic()))
        content = play.body if isinstance(play.body, bytes) else json.dumps(play.body).encode()
        headers = {"Content-Type": "application/json", "Content-Length": str(len(content)), **play.headers}
        with suppress(ConnectionError):
            self.send_response(play.status)
            for header in headers.items():
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(content)

    def log_message(self, *_):
        pass

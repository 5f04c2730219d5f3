"""One prompt for a model, with its images."""

import base64
import hashlib
import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from scoring.datasets import bounded_image
from scoring.prompts import Prompt

#: Hosted models scale a larger image down themselves, or refuse it.
_LONGEST_SIDE = 2048

ReadImage = Callable[[str], bytes | None]


@dataclass(frozen=True, kw_only=True)
class Request:
    #: Its name in a journal, and among the replies.
    key: str
    #: Its name in messages.
    item_id: str
    prompt: Prompt
    images: Sequence[str] = ()
    #: Of the prompt and the images' content.
    digest: str
    #: It asks for structured output. The prompt must say the same in words, as a server may refuse it.
    response_format: Mapping[str, Any] | None = None

    @classmethod
    def about(cls, item_id: str, prompt: Prompt) -> "Request":
        """One without images, of which an item may have several."""
        digest = request_digest(prompt)
        return cls(key=f"{item_id}:{digest}", item_id=item_id, prompt=prompt, digest=digest)

    def messages(self, read_image: ReadImage) -> list[Any]:
        images = [_image_part(read_image(name) or b"") for name in self.images]
        content = [*images, {"type": "text", "text": self.prompt.text}] if images else self.prompt.text
        system = [{"role": "system", "content": self.prompt.system}] if self.prompt.system else []
        return [*system, {"role": "user", "content": content}]


def no_images(name: str) -> None:
    """The `ReadImage` of requests that have none."""


def request_digest(prompt: Prompt, image_digests: Iterable[str] = ()) -> str:
    return short_digest(json.dumps([prompt.system, prompt.text, *image_digests]).encode())


def short_digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


def _image_part(data: bytes) -> dict[str, Any]:
    image = bounded_image(data, _LONGEST_SIDE)
    address = f"data:{image.content_type};base64,{base64.b64encode(image.data).decode()}"
    return {"type": "image_url", "image_url": {"url": address}}

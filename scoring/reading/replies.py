"""The text of a model's reply, where a file holds the API's or a tool's object for it."""

from typing import Any

from scoring.reading.values import as_answer, as_text

_TEXT_PARTS = ("text", "output_text", "input_text")
_OTHER_PARTS = ("reasoning", "thinking", "refusal", "image", "image_url", "audio", "video", "tool_use")


class UnknownObject(Exception):
    def __init__(self, value: dict[Any, Any]) -> None:
        self.keys = [as_text(key) for key in value]


def reply_text(value: Any) -> str:
    """Empty for a request that failed. Raises `UnknownObject` for an object that is no reply."""
    if isinstance(value, list) and any(isinstance(part, dict) for part in value):
        return "\n".join(filter(None, map(reply_text, value)))
    return reply_text(_contents(value)) if isinstance(value, dict) else as_answer(value)


def reply_value(value: Any) -> Any:
    """A reply's text, and any other value as it is."""
    try:
        return reply_text(value) if isinstance(value, dict) else value
    except UnknownObject:
        return value


def _contents(value: dict[Any, Any]) -> Any:
    """One level further in."""
    match value:
        # A line of a batch's output, and then its response.
        case {"custom_id": _, "response": inner} | {"status_code": _, "body": inner}:
            return inner if isinstance(inner, dict) else None
        # A chat completion, which Inspect and EvalScope follow; a text completion.
        case {"choices": [{"message": {"content": inner}} | {"text": inner}, *_]}:
            return inner
        case {"choices": [] | [{"message": _}, *_]}:
            return None
        # The Responses API.
        case {"object": "response", "output": list(items)}:
            return [item for item in items if isinstance(item, dict) and item.get("type") == "message"]
        case {"role": "assistant", "content": inner}:
            return inner
        case {"type": kind, "text": inner} if kind in _TEXT_PARTS:
            return inner
        case {"type": kind} if kind in _OTHER_PARTS:
            return None
        case {"object": "error"} | {"error": dict()}:
            return None
    raise UnknownObject(value)


def texts_in(content: Any) -> list[str]:
    """The texts of a prompt's content, without its images."""
    parts = content if isinstance(content, list) else [content]
    texts = (part.get("text") if isinstance(part, dict) else part for part in parts)
    return [text for text in texts if isinstance(text, str)]

"""Log lines as text or JSON. Secrets are taken out last, so that no library's message can carry one."""

import json
import logging
import os
import re
from datetime import UTC, datetime
from typing import Any

_HIDDEN = "[hidden]"
# What stands before a secret, and the secret.
_SECRET_PATTERNS = [
    re.compile(f"({before}){secret}", re.IGNORECASE)
    for before, secret in (
        (r"\b", r"sb_[\w-]{20,}"),
        (r"\bbearer\s+", r"[^\s'\"]+"),
        (r"(?:authorization|cookie|x[-_]api[-_]key|x[-_]secrets)['\"]?\s*[:=,]", r".+"),
        (
            r"(?:/|%2F)(?:invitations|unsubscribe|setup|confirm-email|reset(?:/|%2F)key)(?:/|%2F)",
            r"[^\s/'\"]{12,}",
        ),
        (r"://[^\s:/@]*:", r"[^\s/]+(?=@)"),
        (r"\bpassword['\"]?\s*[=:]\s*", r"(?:'[^']*'|\"[^\"]*\"|\S+)"),
    )
]
_SECRET_VARIABLE_ENDINGS = ("PASSWORD", "SECRET", "_KEY", "TOKEN")
# A shorter value may well be an ordinary word.
_SHORTEST_SECRET = 10
_SECRET_VALUES = [
    value
    for name, value in os.environ.items()
    if name.endswith(_SECRET_VARIABLE_ENDINGS) and len(value) >= _SHORTEST_SECRET
]


def without_secrets(text: str) -> str:
    for value in _SECRET_VALUES:
        text = text.replace(value, _HIDDEN)
    for pattern in _SECRET_PATTERNS:
        text = pattern.sub(rf"\1{_HIDDEN}", text)
    return text


def one_line(error: BaseException) -> str:
    """What a library's error says, fit to show."""
    return without_secrets(str(error).strip().partition("\n")[0]) or type(error).__name__


class TextFormatter(logging.Formatter):
    def __init__(self) -> None:
        super().__init__("{asctime} {levelname} {name}: {message}", style="{")

    def format(self, record: logging.LogRecord) -> str:
        return without_secrets(super().format(record))


class JsonFormatter(logging.Formatter):
    """One object a line. `extra={"fields": {...}}` adds to it."""

    def format(self, record: logging.LogRecord) -> str:
        entry: dict[str, Any] = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname,
            "logger": record.name,
            "process": record.process,
            "message": record.getMessage(),
            **getattr(record, "fields", {}),
        }
        if record.exc_info:
            entry["exception"] = self.formatException(record.exc_info)
        return json.dumps(
            {key: without_secrets(value) if isinstance(value, str) else value for key, value in entry.items()}
        )

"""YAML as lists, mappings and texts. The schema gives each text its type, so `no` and `007` stay as typed."""

from collections.abc import Iterator
from typing import Any

import yaml

from sciboard.errors import Declined
from scoring.reading.values import as_text

_DEEPEST = 20
_NULLS = frozenset({"", "~", "null", "Null", "NULL"})


def read_yaml(text: str, file_name: str) -> dict[str, Any]:
    """A key without a value is left out, and so takes its default."""
    try:
        events = yaml.parse(text, yaml.BaseLoader)
        first = next((event for event in events if isinstance(event, yaml.NodeEvent)), None)
        document = first and _value(first, events, ())
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise Declined(f"{file_name}, line {line}: {error.problem}.") from None
    except (yaml.YAMLError, ValueError, OverflowError):
        raise Declined(f"{file_name} has a character that YAML does not allow.") from None
    if not isinstance(document, dict):
        raise Declined(f"{file_name} must have lines of the form `key: value`.")
    return document


def key_path(keys: tuple[str | int, ...]) -> str:
    """Such as `phases[1].opens_at`. Lists count from 0."""
    return "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in keys).removeprefix(".")


class _Unwanted(yaml.MarkedYAMLError):
    def __init__(self, event: Any, keys: tuple[str | int, ...], what: str) -> None:
        super().__init__(problem=f"{key_path(keys) or 'the file'} {what}", problem_mark=event.start_mark)


def _value(event: Any, events: Iterator[Any], keys: tuple[str | int, ...]) -> Any:
    if isinstance(event, yaml.AliasEvent):
        raise _Unwanted(event, keys, "is an alias. Write its value out")
    if event.tag:
        raise _Unwanted(event, keys, "has a tag. Give a plain value")
    if len(keys) > _DEEPEST:
        raise _Unwanted(event, keys, "is nested too deeply")
    if isinstance(event, yaml.ScalarEvent):
        return None if not event.style and event.value in _NULLS else as_text(event.value)
    if isinstance(event, yaml.SequenceStartEvent):
        return [_value(child, events, (*keys, index)) for index, child in enumerate(_children(events))]
    mapping = {}
    for child in _children(events):
        key = _value(child, events, (*keys, "?"))
        if not isinstance(key, str):
            raise _Unwanted(child, keys, "has a key that is not text")
        if key in mapping:
            raise _Unwanted(child, (*keys, key), "is given twice")
        mapping[key] = _value(next(events), events, (*keys, key))
    return {key: value for key, value in mapping.items() if value is not None}


def _children(events: Iterator[Any]) -> Iterator[Any]:
    while not isinstance(event := next(events), yaml.CollectionEndEvent):
        yield event

"""YAML as lists, mappings and texts. The schema gives each text its type, so `no` and `007` stay as typed."""

from collections.abc import Iterator
from typing import Any

import yaml

from sciboard.errors import Declined
from scoring.reading.values import as_text

_DEEPEST = 20
#: Aliases of aliases grow exponentially.
_MOST_ALIASED_CHARACTERS = 1_000_000
_NULLS = frozenset({"", "~", "null", "Null", "NULL"})

Keys = tuple[str | int, ...]


def read_yaml(text: str, file_name: str, *, strict: bool = True) -> dict[str, Any]:
    """Strictly, a key without a value is left out, and aliases and repeated keys are refused.

    Otherwise they are read as PyYAML reads them: as None, as the anchor's value, and as the last one given.
    """
    try:
        events = yaml.parse(text, yaml.BaseLoader)
        first = next((event for event in events if isinstance(event, yaml.NodeEvent)), None)
        document = first and _Reader(events, strict=strict).value(first, ())
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise Declined(f"{file_name}, line {line}: {error.problem}.") from None
    except (yaml.YAMLError, ValueError, OverflowError):
        raise Declined(f"{file_name} has a character that YAML does not allow.") from None
    if not isinstance(document, dict):
        raise Declined(f"{file_name} must have lines of the form `key: value`.")
    return document


def key_path(keys: Keys) -> str:
    """Such as `phases[1].opens_at`. Lists count from 0."""
    return "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in keys).removeprefix(".")


class _Unwanted(yaml.MarkedYAMLError):
    def __init__(self, event: Any, keys: Keys, what: str) -> None:
        super().__init__(problem=f"{key_path(keys) or 'the file'} {what}", problem_mark=event.start_mark)


class _Reader:
    def __init__(self, events: Iterator[Any], *, strict: bool) -> None:
        self._events, self._strict = events, strict
        #: Each anchor's value, and its length with the aliases in it written out.
        self._anchors: dict[str, tuple[Any, int]] = {}
        self._position = self._aliased = 0

    def value(self, event: Any, keys: Keys) -> Any:
        if isinstance(event, yaml.AliasEvent):
            return self._alias(event, keys)
        if event.tag:
            raise _Unwanted(event, keys, "has a tag. Give a plain value")
        if len(keys) > _DEEPEST:
            raise _Unwanted(event, keys, "is nested too deeply")
        start = event.start_mark.index + self._aliased
        value: Any
        if isinstance(event, yaml.ScalarEvent):
            value = None if not event.style and event.value in _NULLS else as_text(event.value)
        elif isinstance(event, yaml.SequenceStartEvent):
            value = [self.value(child, (*keys, index)) for index, child in enumerate(self._children())]
        else:
            value = self._mapping(keys)
        if event.anchor:
            self._anchors[event.anchor] = (value, self._position + self._aliased - start)
        return value

    def _alias(self, event: Any, keys: Keys) -> Any:
        if self._strict:
            raise _Unwanted(event, keys, "is an alias. Write its value out")
        if event.anchor not in self._anchors:
            raise _Unwanted(event, keys, "is an alias of nothing before it")
        value, length = self._anchors[event.anchor]
        self._aliased += length
        if self._aliased > _MOST_ALIASED_CHARACTERS:
            raise _Unwanted(event, keys, "repeats too much through aliases")
        return value

    def _mapping(self, keys: Keys) -> dict[str, Any]:
        mapping: dict[str, Any] = {}
        for child in self._children():
            key = self.value(child, (*keys, "?"))
            if not isinstance(key, str):
                raise _Unwanted(child, keys, "has a key that is not text")
            if self._strict and key in mapping:
                raise _Unwanted(child, (*keys, key), "is given twice")
            value = self.value(self._next(), (*keys, key))
            if key == "<<" and not self._strict:
                for merged in value if isinstance(value, list) else [value]:
                    if not isinstance(merged, dict):
                        raise _Unwanted(child, keys, "merges something other than keys and values")
                    mapping.update({name: one for name, one in merged.items() if name not in mapping})
            else:
                mapping[key] = value
        return {key: value for key, value in mapping.items() if value is not None or not self._strict}

    def _children(self) -> Iterator[Any]:
        while not isinstance(event := self._next(), yaml.CollectionEndEvent):
            yield event

    def _next(self) -> Any:
        event = next(self._events)
        self._position = event.end_mark.index
        return event

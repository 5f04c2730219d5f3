"""The list or object that a text spells: as JSON, Python or NumPy write it, or with plain separators."""

import json
import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from scoring.errors import WrongShape

#: Told of a reading that its user may not have meant. The text is the subject of a warning.
Note = Callable[[str], None]

_BRACKETED = re.compile(r"""[\[{'"]|(?:array|list|set|frozenset)?\(.*\)\Z""", re.DOTALL)
_UNQUOTED_LIST = re.compile(r"""\[[^\[\]'"]*+\]|\([^\[\]()'"]*+\)|\{[^\[\]{}:'"]*+\}""")
_TOKEN = re.compile(
    r"""[\s\xa0,]*+(?:
        (?P<quoted>'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+")
      | (?P<call>(?:np\.\w++|array|list|set|frozenset)\() | dtype=[^)]*+
      | (?P<open>[\[({]) | (?P<close>[\])}]) | (?P<colon>:) | (?P<none>None\b)
      | (?P<whole>-?(?:0|[1-9]\d{0,29})(?![\w.-])) | (?P<decimal>-?\d++\.\d*+(?:e[+-]?\d++)?(?![\w.-]))
      | (?P<other>.|\Z)
    )""",
    re.VERBOSE | re.DOTALL | re.ASCII,
)
_ESCAPE = re.compile(r"""\\([\\'"nrt]|x[0-9a-f]{2}|u[0-9a-f]{4}|U000[0-9a-f]{5})""")
_SEPARATORS = ",;|\t\n，、"
_DIGIT = re.compile(r"\d")
_DEEPEST = 8


def is_plain(value: Any) -> bool:
    """Whether it lists entries without brackets, as in `red, blue`."""
    return isinstance(value, str) and not _BRACKETED.match(value.strip())


def structure_of(value: Any, note: Note) -> list[Any] | dict[Any, Any]:
    """A lone value is a list of one. Raises `WrongShape`."""
    if not isinstance(value, str):
        return value if isinstance(value, list | dict) else [value]
    text = value.strip()
    if not _BRACKETED.match(text):
        return _separated(text, note)
    with suppress(ValueError, RecursionError):
        return parsed if isinstance(parsed := json.loads(text), list | dict) else [parsed]
    with suppress(ValueError):
        return _python_value(text)
    if _UNQUOTED_LIST.fullmatch(text) and "..." not in text:
        return _separated(text[1:-1].strip(), note)
    raise WrongShape("is not a whole list")


def _separated(text: str, note: Note) -> list[str]:
    if '["' in text or "['" in text:
        raise WrongShape("has other text around its list")
    separators = [one for one in _SEPARATORS if one in text]
    if len(separators) > 1:
        raise WrongShape(f"could be split at {separators[0]!r} or at {separators[1]!r}")
    if separators:
        return [entry for entry in map(str.strip, text.split(separators[0])) if entry]
    words = text.split()
    # Ids such as `d1 d2` are entries. `New York` is one.
    if len(words) < 2 or all(map(_DIGIT.search, words)):
        return words
    note("Answers with spaces and no commas, read as a list of one entry")
    return [text]


def _python_value(text: str) -> list[Any] | dict[Any, Any]:
    """In one pass, since `ast.literal_eval` needs commas, and a hundred times the text's size in memory."""
    values: list[Any] = []
    is_object = False
    outer: list[tuple[list[Any], bool, bool]] = []
    for token in _TOKEN.finditer(text):
        match kind := token.lastgroup:
            case "quoted":
                values.append(_ESCAPE.sub(_unescaped, token[kind][1:-1]))
            case "whole" | "decimal":
                values.append(int(token[kind]) if kind == "whole" else float(token[kind]))
            case "none":
                values.append(None)
            case "colon":
                is_object = True
            case "open" | "call" if len(outer) < _DEEPEST:
                outer.append((values, is_object, kind == "call"))
                values, is_object = [], False
            case "close" if outer:
                inner = dict(zip(map(str, values[::2]), values[1::2], strict=True)) if is_object else values
                values, is_object, is_call = outer.pop()
                values.append(next(iter(inner), []) if is_call else inner)
            case _ if kind and token[kind]:
                raise ValueError
    if outer or is_object:
        raise ValueError
    return values[0] if len(values) == 1 and isinstance(values[0], list | dict) else values


def _unescaped(escape: re.Match[str]) -> str:
    return escape[0].encode().decode("unicode_escape")

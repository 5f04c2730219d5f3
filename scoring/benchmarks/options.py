"""Check an organizer's options against those that a benchmark declares."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from scoring.benchmark import Option
from scoring.errors import Problem, Refusal


def resolve_options(benchmark: str, declared: Sequence[Option], given: Mapping[str, Any]) -> dict[str, str]:
    """The text of every declared option, or a refusal that lists each mistake."""
    values = {option.name: _text(option, given.get(option.name)) or option.default for option in declared}
    known = f"Its options are {', '.join(values)}." if values else "It takes none."
    problems = [Problem(f"{benchmark} has no option {key!r}.", known) for key in given if key not in values]
    for option in declared:
        problems.extend(_bad_choices(option, values[option.name]))
    if problems:
        raise Refusal(*problems)
    for option in declared:
        if option.default_given and not _text(option, given.get(option.name)):
            values[option.name] = option.default_given(values)
    return values


def split_list(text: str) -> tuple[str, ...]:
    """The distinct entries of a comma-separated list."""
    return tuple(dict.fromkeys(entry.strip() for entry in text.split(",") if entry.strip()))


def _text(option: Option, value: Any) -> str:
    if isinstance(value, bool) and str(value).lower() in dict(option.choices):
        return str(value).lower()
    entries = value if isinstance(value, list | tuple) else [value]
    text = ",".join(str(entry) for entry in entries if entry is not None).strip()
    return ",".join(split_list(text)) if option.many else text


def _bad_choices(option: Option, text: str) -> Iterator[Problem]:
    allowed = dict(option.choices)
    for entry in split_list(text) if option.many else [text]:
        if allowed and entry and entry not in allowed and not re.fullmatch(option.pattern, entry):
            yield Problem(
                f"The option {option.name} cannot be {entry!r}.", f"Choose from {', '.join(allowed)}."
            )

"""How models write answers: boxes and number words."""

import re

_WORDS = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
    sixteen seventeen eighteen nineteen twenty"""
NUMBER_WORDS = {word: str(value) for value, word in enumerate(_WORDS.split())}

_BRACE = re.compile(r"[{}]")


def last_box(text: str) -> str | None:
    r"""The content of the last `\boxed{}`; of one that is never closed, the rest of the text."""
    _, found, rest = text.rpartition("boxed{")
    if not found:
        return None
    depth = 1
    for brace in _BRACE.finditer(rest):
        depth += 1 if brace[0] == "{" else -1
        if depth == 0:
            return rest[: brace.start()]
    return rest

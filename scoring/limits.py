"""How much input is read before a file is refused."""

import os
from dataclasses import asdict, dataclass

KB = 1024
MB = 1024 * KB


@dataclass(frozen=True, kw_only=True)
class Limits:
    upload_bytes: int = 256 * MB
    unpacked_bytes: int = 1024 * MB
    rows: int = 1_000_000
    row_bytes: int = 32 * MB
    nesting: int = 64
    answer_text_bytes: int = 1 * MB

    @classmethod
    def from_environment(cls) -> "Limits":
        """The defaults, each overridden by its `SCIBOARD_MAX_*` variable."""
        defaults = asdict(cls())
        return cls(**{name: number_from_environment(cls.variable(name), defaults[name]) for name in defaults})

    @staticmethod
    def variable(name: str) -> str:
        return f"SCIBOARD_MAX_{name.upper()}"


def number_from_environment(variable: str, default: int) -> int:
    value = os.environ.get(variable) or str(default)
    if not value.isdecimal():
        raise ValueError(f"{variable} must be a whole number, not {value!r}.")
    return int(value)

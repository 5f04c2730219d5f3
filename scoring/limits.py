"""How much input is read before a file is refused."""

import os
from dataclasses import dataclass, fields

KB = 1024
MB = 1024 * KB


@dataclass(frozen=True, kw_only=True)
class Limits:
    upload_bytes: int = 256 * MB
    unpacked_bytes: int = 1024 * MB
    rows: int = 1_000_000
    row_bytes: int = 32 * MB
    nesting: int = 64
    answer_text_bytes: int = 250 * KB

    @classmethod
    def from_environment(cls) -> "Limits":
        """The defaults, each overridden by its `SCIBOARD_MAX_*` variable."""
        overrides = {}
        for limit in fields(cls):
            variable = cls.variable(limit.name)
            if value := os.environ.get(variable):
                if not value.isdecimal():
                    raise ValueError(f"{variable} must be a whole number, not {value!r}.")
                overrides[limit.name] = int(value)
        return cls(**overrides)

    @staticmethod
    def variable(name: str) -> str:
        return f"SCIBOARD_MAX_{name.upper()}"

"""A large mapping that takes little memory, for reading a few of its values at a time."""

import json
import zlib
from collections.abc import Mapping
from typing import Any

_VALUES_IN_A_BUCKET = 128


class PackedMapping:
    """Its JSON values are kept in compressed buckets, and a look-up opens one."""

    def __init__(self, values: Mapping[str, object]) -> None:
        buckets: list[dict[str, object]] = [{} for _ in range(1 + len(values) // _VALUES_IN_A_BUCKET)]
        for key, value in values.items():
            buckets[hash(key) % len(buckets)][key] = value
        self._buckets = [zlib.compress(json.dumps(bucket).encode(), 1) for bucket in buckets]
        self.nbytes = sum(map(len, self._buckets))

    def get(self, key: str, default: object = None) -> Any:
        return json.loads(zlib.decompress(self._buckets[hash(key) % len(self._buckets)])).get(key, default)

"""Rows from a parquet file."""

from collections.abc import Iterator
from typing import IO, Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from scoring.limits import MB, Limits
from scoring.reading.findings import past_limit, refusing_damage
from scoring.reading.row_search import Row, Search

_BYTES_PER_VALUE = 8
_BATCH_BYTES = 16 * MB
_BATCH_ROWS = 1024


def parquet_rows(stream: IO[bytes], search: Search) -> Iterator[Row]:
    with refusing_damage("parquet file"):
        file = pq.ParquetFile(stream, pre_buffer=False, buffer_size=MB)
        _check_metadata(file, search.limits)
        largest_row = _measure(stream, file, search.limits)
        batch_rows = max(1, min(_BATCH_ROWS, _BATCH_BYTES // largest_row))
        batches = file.iter_batches(batch_rows, use_threads=False)
        records = (record for batch in batches for record in _records(batch))
        ranges = _named_ranges(file)
        for at, record in enumerate(records):
            index = {one["name"]: one["start"] + at * one["step"] for one in ranges}
            yield Row(f"row {at + 1}", index | record)


def _named_ranges(file: Any) -> list[dict[str, Any]]:
    """pandas stores an index of consecutive ids as a note, and not as a column."""
    indexes = (file.schema_arrow.pandas_metadata or {}).get("index_columns", [])[:1]
    ranges = [one for one in indexes if isinstance(one, dict) and isinstance(one.get("name"), str)]
    return [one for one in ranges if all(type(one.get(key)) is int for key in ("start", "step"))]


def _records(batch: Any) -> Any:
    for at, field in enumerate(batch.schema):
        # By way of its shortest spelling, or a single-precision 0.1 would become 0.10000000149.
        if pa.types.is_float32(field.type):
            batch = batch.set_column(at, field.name, batch[at].cast(pa.string()).cast(pa.float64()))
    return batch.to_pylist(maps_as_pydicts="lossy")


def _check_metadata(file: Any, limits: Limits) -> None:
    if file.metadata.num_rows > limits.rows:
        raise past_limit(limits, "rows")
    if any(_depth(field.type) + 1 > limits.nesting for field in file.schema_arrow):
        raise past_limit(limits, "nesting")
    groups = [file.metadata.row_group(at) for at in range(file.metadata.num_row_groups)]
    sizes = [_stated_size(group) for group in groups]
    if sum(sizes) > limits.unpacked_bytes:
        raise past_limit(limits, "unpacked_bytes")
    if any(
        size > max(group.num_rows, 1) * limits.row_bytes for group, size in zip(groups, sizes, strict=True)
    ):
        raise past_limit(limits, "row_bytes")


def _depth(kind: Any) -> int:
    return max((1 + _depth(kind.field(at).type) for at in range(kind.num_fields)), default=0)


def _stated_size(group: Any) -> int:
    columns = map(group.column, range(group.num_columns))
    return sum(max(one.total_uncompressed_size, one.num_values * _BYTES_PER_VALUE) for one in columns)


def _measure(stream: IO[bytes], file: Any, limits: Limits) -> int:
    """A bound on the size of a row. Repeated text is stored once, so the metadata can hide any amount."""
    texts = [column.path for column in file.schema if column.physical_type == "BYTE_ARRAY"]
    coded = pq.ParquetFile(stream, read_dictionary=texts, pre_buffer=False, buffer_size=MB)
    total, largest_row = 0, 1
    for at in range(file.metadata.num_row_groups):
        group = coded.read_row_group(at, columns=texts, use_threads=False)
        lengths = [one for column in group.columns for part in column.chunks for one in _text_lengths(part)]
        total += sum(pc.sum(one).as_py() or 0 for one in lengths)
        largest_row = max(largest_row, sum(pc.max(one).as_py() or 0 for one in lengths))
        if total > limits.unpacked_bytes:
            raise past_limit(limits, "unpacked_bytes")
    if largest_row > limits.row_bytes:
        raise past_limit(limits, "row_bytes")
    return largest_row


def _text_lengths(array: Any) -> Iterator[Any]:
    if pa.types.is_dictionary(array.type):
        yield pc.binary_length(array.dictionary).take(array.indices)
    elif pa.types.is_struct(array.type):
        for child in array.flatten():
            yield from _text_lengths(child)
    elif array.type.num_fields:
        yield from _text_lengths(array.values)

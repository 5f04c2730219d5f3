"""Rows from a parquet file."""

from collections.abc import Iterator, Sequence
from functools import reduce
from typing import IO, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from scoring.limits import MB, Limits
from scoring.reading.findings import past_limit, refusing_damage
from scoring.reading.row_search import Row, Search, naming_all_columns

_BYTES_PER_VALUE = 8
_BATCH_BYTES = 16 * MB
_BATCH_ROWS = 1024
#: A text that is stored once is decoded and saved for each row, at up to 4 bytes a character.
_REPEAT_FACTOR = 8


def parquet_rows(stream: IO[bytes], search: Search) -> Iterator[Row]:
    with refusing_damage("parquet file"):
        file = pq.ParquetFile(stream, pre_buffer=False, buffer_size=MB)
        names = file.schema_arrow.names
        wanted = search.columns_to_read(names)
        leaves = [at for at, path in enumerate(file.reader.column_paths) if path[0] in wanted]
        _check_metadata(file, leaves, search.limits)
        largest_row = _measure(stream, file, leaves, search)
        batch_rows = max(1, min(_BATCH_ROWS, _BATCH_BYTES // largest_row))
        columns = [name for name in dict.fromkeys(names) if name in wanted]
        batches = file.iter_batches(batch_rows, columns=columns, use_threads=False)
        ranges = _named_ranges(file)
        all_names = [*(one["name"] for one in ranges), *names]
        yield from naming_all_columns(all_names, _rows(batches, ranges, search))


def _rows(batches: Iterator[Any], ranges: list[dict[str, Any]], search: Search) -> Iterator[Row]:
    start = 0
    for batch in batches:
        kept = np.arange(len(batch)) if ranges else _filled_positions(batch)
        if len(kept):
            filled = batch if len(kept) == len(batch) else _rows_at(batch, kept)
            records = _records(_without_empty_columns(filled, search) if search.pick_columns else filled)
            for at, record in zip((start + kept).tolist(), records, strict=True):
                index = {one["name"]: one["start"] + at * one["step"] for one in ranges}
                yield Row(f"row {at + 1}", index | record)
        start += len(batch)


def _filled_positions(batch: Any) -> Any:
    masks = (_is_filled(column) for column in batch.columns if column.null_count < len(column))
    return np.flatnonzero(reduce(np.logical_or, masks, np.zeros(len(batch), dtype=bool)))


def _is_filled(column: Any) -> Any:
    is_text = pa.types.is_string(column.type) or pa.types.is_large_string(column.type)
    mask = pc.fill_null(pc.not_equal(column, ""), False) if is_text else pc.is_valid(column)
    return mask.to_numpy(zero_copy_only=False)


def _without_empty_columns(batch: Any, search: Search) -> Any:
    named = enumerate(zip(batch.schema.names, batch.columns, strict=True))
    kept = [at for at, (name, column) in named if search.knows(name) or column.null_count < len(column)]
    return batch.select(kept)


def _rows_at(batch: Any, positions: Any) -> Any:
    """By slices, since `take` does not support every type."""
    runs = np.split(positions, np.flatnonzero(np.diff(positions) > 1) + 1)
    return pa.Table.from_batches([batch.slice(int(run[0]), len(run)) for run in runs])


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


def _check_metadata(file: Any, leaves: Sequence[int], limits: Limits) -> None:
    if file.metadata.num_rows > limits.rows:
        raise past_limit(limits, "rows")
    if any(_depth(field.type) + 1 > limits.nesting for field in file.schema_arrow):
        raise past_limit(limits, "nesting")
    groups = [file.metadata.row_group(at) for at in range(file.metadata.num_row_groups)]
    # A value of fixed length may be stored once for many rows.
    widths = {at: max(_BYTES_PER_VALUE, file.schema.column(at).length or 0) for at in leaves}
    sizes = [_stated_size(group, widths) for group in groups]
    if sum(sizes) > limits.unpacked_bytes:
        raise past_limit(limits, "unpacked_bytes")
    if any(
        size > max(group.num_rows, 1) * limits.row_bytes for group, size in zip(groups, sizes, strict=True)
    ):
        raise past_limit(limits, "row_bytes")


def _depth(kind: Any) -> int:
    return max((1 + _depth(kind.field(at).type) for at in range(kind.num_fields)), default=0)


def _stated_size(group: Any, widths: dict[int, int]) -> int:
    columns = ((group.column(at), width) for at, width in widths.items())
    return sum(max(one.total_uncompressed_size, one.num_values * width) for one, width in columns)


def _measure(stream: IO[bytes], file: Any, leaves: Sequence[int], search: Search) -> int:
    """A bound on the size of a row. Repeated text is stored once, so the metadata can hide any amount."""
    limits = search.limits
    texts = [
        column.path for column in map(file.schema.column, leaves) if column.physical_type == "BYTE_ARRAY"
    ]
    coded = pq.ParquetFile(stream, read_dictionary=texts, pre_buffer=False, buffer_size=MB)
    total, stored, largest_row = 0, 0, 1
    for at in range(file.metadata.num_row_groups):
        group = coded.read_row_group(at, columns=texts, use_threads=False)
        lengths = [one for column in group.columns for part in column.chunks for one in _text_lengths(part)]
        total += sum(pc.sum(one).as_py() or 0 for one in lengths)
        stored += group.nbytes
        largest_row = max(largest_row, sum(pc.max(one).as_py() or 0 for one in lengths))
        if total > limits.unpacked_bytes:
            raise past_limit(limits, "unpacked_bytes")
    if largest_row > limits.row_bytes:
        raise past_limit(limits, "row_bytes")
    # Gold is spared: its items may well share a long caption or an embedded image.
    if search.pick_columns and stored + _REPEAT_FACTOR * (total - stored) > limits.unpacked_bytes:
        advice = (
            f"Long text is repeated in many rows, and counts {_REPEAT_FACTOR} times. Give shorter answers."
        )
        raise past_limit(limits, "unpacked_bytes", advice=advice)
    return largest_row


def _text_lengths(array: Any) -> Iterator[Any]:
    if pa.types.is_dictionary(array.type):
        yield pc.binary_length(array.dictionary).take(array.indices)
    elif array.type in (pa.string(), pa.large_string(), pa.binary(), pa.large_binary()):
        yield pc.binary_length(array)
    elif isinstance(array, pa.ExtensionArray):
        yield from _text_lengths(array.storage)
    elif pa.types.is_struct(array.type):
        for child in array.flatten():
            yield from _text_lengths(child)
    elif array.type.num_fields:
        yield from _text_lengths(array.values)

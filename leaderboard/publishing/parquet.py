"""Public parts as Parquet files of one schema, with their images embedded as `datasets` expects them."""

import io
import json
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from leaderboard.publishing.public_parts import PublicPart
from sciboard.competitions.images import image_as_given_out
from sciboard.competitions.inputs import input_records
from sciboard.competitions.models import Image
from scoring import Benchmark
from scoring.datasets.columns import as_type, by_key, common_type

Record = dict[str, Any]

_IMAGE = pa.struct({"bytes": pa.binary(), "path": pa.string()})
#: A file is built in memory. Its images' sizes are known beforehand only in pixels.
_PIXELS_IN_A_FILE, _ROWS_IN_A_FILE = 50_000_000, 20_000
_ROWS_WITH_IMAGES_IN_A_GROUP = 35
#: So large that an image which the rows of a group share is stored once.
_DICTIONARY_BYTES = 256 * 2**20


class Tables:
    def __init__(self, benchmark: Benchmark, parts: Sequence[PublicPart]) -> None:
        self._images = {part.split: _images_by_given_name(part) for part in parts}
        self._records = {part.split: _records(part) for part in parts}
        columns = by_key(record for records in self._records.values() for record in records)
        self._types = {name: common_type(values) for name, values in columns.items()}
        #: None where no gold is public.
        self.answers_column: str | None = None
        if any(part.split.gold_is_public for part in parts):
            self.answers_column = unused_name("accepted_answers", self._types)
            self._types[self.answers_column] = pa.list_(pa.string())
            for part in (part for part in parts if part.split.gold_is_public):
                for item, record in zip(part.items, self._records[part.split], strict=True):
                    record[self.answers_column] = list(item.answers)
        fields = [name for name in benchmark.image_fields if name in columns and any(self._images.values())]
        #: The column of decoded images, by the field that names them.
        self.image_columns = {
            name: unused_name("image" if len(fields) == 1 else f"decoded_{name}", columns, f"decoded_{name}")
            for name in fields
        }
        self._schema = self._with_images(pa.schema(self._types))

    def files(self, part: PublicPart) -> list[list[Record]]:
        """The rows of each file. A figure's questions follow each other, so that they can share its image."""
        figures: dict[object, list[Record]] = {}
        for at, record in enumerate(self._records[part.split]):
            figures.setdefault(tuple(self._images_of(part, record)) or at, []).append(record)
        files: list[list[Record]] = [[]]
        pixels = 0
        for records in figures.values():
            if pixels >= _PIXELS_IN_A_FILE or len(files[-1]) >= _ROWS_IN_A_FILE:
                files.append([])
                pixels = 0
            files[-1] += records
            pixels += sum(image.width * image.height for image in self._images_of(part, records[0]))
        return files

    def parquet(self, part: PublicPart, records: Sequence[Record]) -> bytes:
        images, read, file = self._images[part.split], cache(image_as_given_out), io.BytesIO()

        def embedded(name: Any) -> Any:
            is_stored = isinstance(name, str) and name in images
            return {"bytes": read(images[name].file), "path": name} if is_stored else None

        def decoded(value: Any) -> Any:
            return list(map(embedded, value)) if isinstance(value, list) else embedded(value)

        step = _ROWS_WITH_IMAGES_IN_A_GROUP if images else len(records)
        with pq.ParquetWriter(file, self._schema, dictionary_pagesize_limit=_DICTIONARY_BYTES) as writer:
            for start in range(0, len(records), step):
                rows = [self._typed(record) for record in records[start : start + step]]
                for row in rows:
                    row |= {column: decoded(row.get(name)) for name, column in self.image_columns.items()}
                writer.write_table(pa.Table.from_pylist(rows, self._schema))
        return file.getvalue()

    def _typed(self, record: Record) -> Record:
        return {name: as_type(value, self._types[name]) for name, value in record.items()}

    def _images_of(self, part: PublicPart, record: Record) -> Iterator[Image]:
        images = self._images[part.split]
        for value in map(record.get, self.image_columns):
            names = value if isinstance(value, list) else [value]
            yield from (images[name] for name in names if isinstance(name, str) and name in images)

    def _with_images(self, schema: Any) -> Any:
        """`datasets` reads from the metadata which columns are images, and from the types all else."""
        features: dict[str, object] = {}
        for name, column in self.image_columns.items():
            is_list = pa.types.is_list(self._types[name])
            schema = schema.append(pa.field(column, pa.list_(_IMAGE) if is_list else _IMAGE))
            features[column] = [{"_type": "Image"}] if is_list else {"_type": "Image"}
        return schema.with_metadata({"huggingface": json.dumps({"info": {"features": features}})})


def unused_name(wanted: str, taken: Collection[str], otherwise: str = "") -> str:
    return unused_name(otherwise or f"{wanted}_", taken) if wanted in taken else wanted


def _images_by_given_name(part: PublicPart) -> dict[str, Image]:
    return {one.name if part.split.gold_is_public else one.alias: one for one in part.split.images.all()}


def _records(part: PublicPart) -> list[Record]:
    """As teams download them, but with one answer: a column cannot hold both texts and lists."""
    benchmark = part.split.benchmark
    given = {record[benchmark.id_field]: record for record in input_records(part.split)}
    if part.split.gold_is_public:
        for item in part.items:
            first = replace(item, answers=item.answers[:1])
            given[item.id][benchmark.answer_field] = benchmark.gold_value(first)
    return [given[item.id] for item in part.items]

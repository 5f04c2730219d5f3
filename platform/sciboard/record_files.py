"""Files of records that SciBoard reads again, and whose texts therefore stay exactly as they are."""

import csv
import io
import json
from collections.abc import Iterable, Mapping, Sequence

FORMATS = (".csv", ".json", ".jsonl")


def record_file(names: Sequence[str], records: Iterable[Mapping[str, object]], suffix: str) -> bytes:
    """`names` head a table's columns."""
    if suffix.lower() == ".csv":
        table = io.StringIO()
        writer = csv.DictWriter(table, names)
        writer.writeheader()
        writer.writerows(records)
        return table.getvalue().encode(errors="replace")
    lines = [json.dumps(record) for record in records]
    if suffix.lower() == ".jsonl":
        return "".join(f"{line}\n" for line in lines).encode()
    return ("[\n" + ",\n".join(lines) + "\n]\n").encode()

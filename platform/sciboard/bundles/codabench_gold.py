"""Which file of a Codabench task's reference data is the gold."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from sciboard.bundles.folder import Bundle
from sciboard.competitions.creation import read_split
from sciboard.errors import Declined
from scoring import Benchmark, Problem, Refusal
from scoring.datasets.image_paths import is_hidden
from scoring.reading.findings import first_few

_DATA_SUFFIXES = {".csv", ".gz", ".json", ".jsonl", ".ndjson", ".parquet", ".tsv", ".txt", ".xlsx"}
#: Files that describe the data. Their keys and values would pass for ids and answers.
_DESCRIPTIONS = {"metadata", "readme", "license", "licence"}
_MOST_CANDIDATES = 20


@dataclass(frozen=True)
class GoldFile:
    path: Path
    #: The names of the files beside it.
    unused: list[str]


def find_gold(
    bundle: Bundle, data: Path, benchmark: Benchmark, rename: Mapping[str, str], place: str
) -> GoldFile:
    """Reference data often holds more than the answers. The gold is the one file that reads as such."""
    if data.is_file() and data.suffix.lower() != ".zip":
        return GoldFile(data, [])
    files = _files(data if data.is_dir() else bundle.unpack(data))
    candidates = [path for path in files if path.suffix.lower() in _DATA_SUFFIXES]
    if len(candidates) > _MOST_CANDIDATES:
        raise Declined(
            f"{place} has {len(candidates):,} data files. Let `reference_data` name the one with the gold."
        )
    faults = {path: _why_not_gold(path, benchmark, rename) for path in candidates}
    readable = [path for path in candidates if not faults[path]]
    if len(readable) > 1:
        names = ", ".join(path.name for path in readable)
        raise Declined(f"{place} has several files with answers: {names}. Let `reference_data` name one.")
    if not readable:
        held = first_few([path.name for path in files]) or "no file"
        what = f"No file in it is gold for {benchmark.title}. It holds {held}."
        raise Refusal(
            Problem(what, "To try a file whatever its name, let `reference_data` name it.", place),
            *(Problem(fault, where=f"{place}, {path.name}") for path, fault in faults.items()),
        )
    return GoldFile(readable[0], [path.name for path in files if path != readable[0]])


def _files(folder: Path) -> list[Path]:
    return sorted(
        path
        for path in folder.rglob("*")
        if path.is_file()
        and not path.is_symlink()
        and not any(map(is_hidden, path.relative_to(folder).parts))
    )


def _why_not_gold(path: Path, benchmark: Benchmark, rename: Mapping[str, str]) -> str:
    try:
        gold = read_split(benchmark, path, rename)
    except Refusal as refusal:
        return str(refusal.problems[0])
    # The hub's image folders keep their real items in a metadata.jsonl.
    has_questions = any(benchmark.question_field in item.fields for item in gold.items)
    if path.name.lower().partition(".")[0] in _DESCRIPTIONS and not has_questions:
        return "It has no questions, and by its name it only describes the data."
    return ""

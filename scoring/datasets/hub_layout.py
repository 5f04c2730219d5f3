"""Which files of a hub repository hold a split, going by their names."""

import re
from collections.abc import Callable, Sequence
from pathlib import PurePosixPath

from scoring.errors import Problem, Refusal

_DATA = re.compile(r"\.(jsonl?|[ct]sv|parquet|xlsx)(\.gz)?$", re.IGNORECASE)
_IMAGE = re.compile(r"\.(jpe?g|png|webp|gif)$", re.IGNORECASE)
_SHARD = re.compile(r"-\d{5}-of-\d{5}(-[0-9a-f]+)?(?=\.parquet$)")
_DATE = re.compile(r"(?<!\d)20\d\d[-_]?[01]\d[-_]?[0-3]\d([-_T]\d\d){0,3}(?!\d)")
_REPOSITORY_FILES = {"dataset_info.json", "dataset_infos.json", "dataset_dict.json", "state.json"}
_IMAGE_WORDS = {"image", "images", "img", "imgs", "figure", "figures"}
_VALIDATION = {"dev", "val", "valid", "validation"}
_SPLITS = {"train", "test", "testmini"} | _VALIDATION
_LISTED = 20
#: What no listing of files shows, by a word in the name of the data set or its benchmark.
_ACCESS_ADVICE = {
    "sciclaimeval": Problem(
        "SciClaimEval is gated. Its dev data is in alabnii/sciclaimeval-shared-task, and its test data, "
        "without labels, is in another repository: alabnii/sciclaimeval-shared-task-test.",
        "Access is granted for each repository on its own.",
    ),
}


def access_advice(dataset: str, benchmark_name: str) -> list[Problem]:
    words = _words(dataset) | _words(benchmark_name)
    return [advice for word, advice in _ACCESS_ADVICE.items() if word in words]


def data_files(files: Sequence[str], split: str, benchmark_name: str) -> list[str]:
    """The split's data file, or the shards of it. `split` may be a file's path or name."""
    data = [file for file in files if _DATA.search(file) and file not in _REPOSITORY_FILES]
    if split in files:
        return [split]
    matches = [file for file in data if PurePosixPath(file).name == split] or _of_split(data, split)
    if not matches and len(set(map(_family, data))) == 1 and not _DATA.search(split):
        matches = [file for file in data if not _words(file) & _SPLITS]
    fix = "Name the file, as in hf:OWNER/DATASET:FILE."
    if not matches:
        raise Refusal(Problem(f"No data file fits “{split}”. The files are: {_listed(data or files)}.", fix))
    hints = _words(benchmark_name)
    most_hints = max(len(_words(file) & hints) for file in matches)
    matches = [file for file in matches if len(_words(file) & hints) == most_hints]
    plain = _words(split) | hints | _VALIDATION
    matches = _newest(_prefer(matches, lambda file: _words(PurePosixPath(file).name) <= plain))
    if len({_SHARD.sub("", file) for file in matches}) > 1:
        raise Refusal(Problem(f"Several data files fit “{split}”: {_listed(matches)}.", fix))
    return sorted(matches)


def image_files(files: Sequence[str], data_file: str) -> list[str]:
    """The zip of images that goes with a data file, else the loose images that are not another split's."""
    own = _words(data_file) & _SPLITS
    others = _SPLITS - own - (_VALIDATION if own & _VALIDATION else set()) if own else set()
    usable = [file for file in files if not _words(file) & others]
    zips = [file for file in usable if file.lower().endswith(".zip")]
    loose = [file for file in usable if _IMAGE.search(file)]
    zips = [file for file in zips if _words(file) & _IMAGE_WORDS] or ([] if loose else zips)
    split_words = _words(PurePosixPath(data_file).name) - _IMAGE_WORDS
    split_words |= _VALIDATION if own & _VALIDATION else own
    zips = _newest(_prefer(zips, lambda file: bool(_words(file) & split_words)))
    if len(zips) > 1:
        fix = "Download the right ones, and give them with --images."
        raise Refusal(Problem(f"Several zips may hold the images: {_listed(zips)}.", fix))
    return zips or loose


def _of_split(files: Sequence[str], split: str) -> list[str]:
    if _DATA.search(split) or not (wanted := _words(split)):
        return []
    matches = [file for file in files if wanted <= _words(file)]
    if not matches and wanted <= _VALIDATION:
        return [file for file in files if _words(file) & _VALIDATION]
    return matches


def _family(file: str) -> str:
    """What the shards and the dated releases of a file have in common."""
    return _DATE.sub("", _SHARD.sub("", file))


def _words(file: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", _DATA.sub("", _family(file)).lower()))


def _date(file: str) -> str:
    found = _DATE.search(_SHARD.sub("", file))
    return re.sub(r"\D", "", found[0]) if found else ""


def _newest(files: Sequence[str]) -> list[str]:
    latest = {_family(file): _date(file) for file in sorted(files, key=_date)}
    return [file for file in files if _date(file) == latest[_family(file)]]


def _prefer(files: list[str], is_better: Callable[[str], bool]) -> list[str]:
    return list(filter(is_better, files)) or files


def _listed(files: Sequence[str]) -> str:
    more = f" and {len(files) - _LISTED:,} more" if len(files) > _LISTED else ""
    return (", ".join(sorted(files)[:_LISTED]) or "none") + more

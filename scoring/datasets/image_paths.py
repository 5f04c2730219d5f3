"""Which of the files at hand an image name in the gold means."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable

Parts = tuple[str, ...]


def path_parts(name: str) -> Parts:
    """The folders and file of a relative path. Empty for one that is absolute, hidden or climbs out."""
    path = unicodedata.normalize("NFC", name.strip()).replace("\\", "/")
    parts = tuple(part for part in path.split("/") if part not in ("", "."))
    if path.startswith("/") or path[1:3] == ":/" or any(map(is_hidden, parts)):
        return ()
    return parts


def is_hidden(part: str) -> bool:
    return part.startswith(".") or part == "__MACOSX"


class PathIndex:
    """Finds the one file that shares the longest ending with a name."""

    def __init__(self, files: Iterable[Parts], wanted: Iterable[Parts]) -> None:
        self._files = _by_ending(files)
        self._wanted = _by_ending(wanted)
        self._folders = {folder for ending in self._files for folder in ending[:-1]}

    def find(self, name: Parts) -> Parts | None:
        ending = next((ending for ending in _endings(name) if ending in self._files), None)
        if ending is None:
            return None
        if name in self._files[ending]:
            return name
        file, *rivals = self._files[ending]
        if rivals or self._is_in_another_folder(name, file, ending) or self._is_contested(name, file, ending):
            return None
        return file

    def _is_in_another_folder(self, name: Parts, file: Parts, ending: Parts) -> bool:
        """`dev/1.png` may be in a renamed folder, but not if `dev` is there too."""
        above = name[: -len(ending)]
        return bool(above) and file != ending and above[-1] in self._folders and above[-1] not in file

    def _is_contested(self, name: Parts, file: Parts, ending: Parts) -> bool:
        """Whether another name fits the file at least as well, and fits no other file better."""
        for other in self._wanted.get(ending, set()) - {name}:
            best = next(end for end in _endings(other) if end in self._files)
            if file in self._files[best]:
                return True
        return False


def _endings(path: Parts) -> list[Parts]:
    return [path[start:] for start in range(len(path))]


def _by_ending(paths: Iterable[Parts]) -> dict[Parts, set[Parts]]:
    groups = defaultdict(set)
    for path in paths:
        for ending in _endings(path):
            groups[ending].add(path)
    return dict(groups)

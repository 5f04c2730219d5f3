"""The verdicts that a gold version holds: what the split's pool decided at one moment."""

from collections.abc import Hashable
from typing import NamedTuple

from sciboard.competitions.gold import CACHED_VERSIONS, load_gold
from sciboard.competitions.models import GoldVersion
from sciboard.config.storage import NewFiles, load_json
from sciboard.web.caching import cached_by
from scoring import Benchmark, Gold
from scoring.verdicts import Case, Pool, Verdict

_FORMAT = 1


class VerdictChanges(NamedTuple):
    """Counts of answers."""

    added: int
    #: Decided the other way, or by the other source.
    changed: int
    removed: int


def save_verdicts(pool: Pool, files: NewFiles) -> str:
    """The file's name, or "" if the pool decides nothing. It never changes, and so names no person."""
    rows = [[*one.case, one.is_correct, one.source] for one in pool.decisions.values()]
    return files.save_json("verdicts", {"format": _FORMAT, "verdicts": rows}) if rows else ""


def attach_verdicts(version: GoldVersion, file: str, benchmark: Benchmark, gold: Gold) -> None:
    """To an unsaved version of `gold`. Void ones stay in the file, for an edit that is taken back."""
    version.verdicts_file = file
    version.verdicts_digest = digest_of(_read(file).valid_on(benchmark, gold))


def digest_of(valid: Pool) -> str:
    return valid.digest if valid.decisions else ""


def files_key(version: GoldVersion) -> Hashable:
    """For caches: it changes with a version's items and with its verdicts."""
    return version.items_file, version.verdicts_file


def load_verdicts(version: GoldVersion, benchmark: Benchmark) -> Pool:
    """Those that are valid on its items."""
    return _valid(version, benchmark) if version.verdicts_digest else Pool()


def verdict_changes(before: Pool, after: Pool) -> VerdictChanges:
    old, new = before.decisions, after.decisions
    kept = old.keys() & new.keys()
    changed = sum(old[case] != new[case] for case in kept)
    return VerdictChanges(added=len(new) - len(kept), changed=changed, removed=len(old) - len(kept))


@cached_by(lambda version, _: files_key(version), CACHED_VERSIONS)
def _valid(version: GoldVersion, benchmark: Benchmark) -> Pool:
    return _read(version.verdicts_file).valid_on(benchmark, load_gold(version))


def _read(file: str) -> Pool:
    rows = load_json(file)["verdicts"] if file else ()
    return Pool(Verdict(Case(*case), is_correct, by) for *case, is_correct, by in rows)

"""What a split's pool holds, and how it differs from the version on the boards."""

from collections import Counter, defaultdict
from collections.abc import Hashable
from dataclasses import dataclass

from sciboard.competitions.fixed_verdicts import (
    VerdictChanges,
    digest_of,
    files_key,
    load_verdicts,
    verdict_changes,
)
from sciboard.competitions.gold import current_gold, current_version, draft_gold, draft_version
from sciboard.competitions.models import Split
from sciboard.verdicts.pool import pool_of, state_of
from sciboard.web.caching import cached_by
from scoring.verdicts import Source


@dataclass(frozen=True)
class Judge:
    by: str
    source: Source
    right: int
    wrong: int
    void: int


@dataclass(frozen=True)
class Overview:
    #: People first.
    judges: list[Judge]
    #: How many distinct answers each source decides.
    decided: Counter[str]
    #: Answers on which the judges are tied.
    tied: int
    void: int
    #: From the boards' version to the pool.
    changes: VerdictChanges
    #: Whether it decides the same as the pending version, or else as the published one.
    is_in_draft: bool


def _key(split: Split) -> Hashable:
    versions = current_version(split), draft_version(split)
    return *map(files_key, versions), state_of(split.verdicts.all())


@cached_by(_key, 100_000, lambda overview: len(overview.judges) + 100)
def overview_of(split: Split) -> Overview:
    benchmark, pool = split.benchmark, pool_of(split)
    valid = pool.valid_on(benchmark, current_gold(split))
    valid_on_draft = pool.valid_on(benchmark, draft_gold(split)) if split.pending_gold else valid
    cases = {one.case for one in valid.verdicts}
    counts: dict[tuple[str, Source], Counter[bool | None]] = defaultdict(Counter)
    for one in pool.verdicts:
        counts[one.by, one.source][one.is_correct if one.case in cases else None] += 1
    judges = (Judge(*judge, own[True], own[False], own[None]) for judge, own in counts.items())
    return Overview(
        judges=sorted(judges, key=lambda judge: (judge.source != "person", judge.by)),
        decided=Counter(one.source for one in valid.decisions.values()),
        tied=len(cases) - len(valid.decisions),
        void=len(pool.verdicts) - len(valid.verdicts),
        changes=verdict_changes(load_verdicts(current_version(split), benchmark), valid),
        is_in_draft=digest_of(valid_on_draft) == draft_version(split).verdicts_digest,
    )

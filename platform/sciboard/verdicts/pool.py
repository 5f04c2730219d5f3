"""Adding to a split's pool, and reading it."""

import hashlib
import json
from collections.abc import Iterable

from sciboard.competitions.models import Split
from sciboard.verdicts.models import PooledVerdict
from scoring.verdicts import Case, Pool, Verdict


def add_verdicts(split: Split, verdicts: Iterable[Verdict]) -> None:
    """A judge's later verdict on a case replaces the earlier one."""
    latest = {_key(one.case, one.by): one for one in verdicts}
    rows = (
        PooledVerdict(split=split, sha256=key, is_correct=one.is_correct, by=one.by, **one.case._asdict())
        for key, one in latest.items()
    )
    PooledVerdict.objects.bulk_create(
        rows,
        batch_size=500,
        update_conflicts=True,
        unique_fields=["split", "sha256"],
        update_fields=["is_correct", "created_at"],
    )


def withdraw_verdict(split: Split, case: Case, by: str) -> None:
    split.verdicts.filter(sha256=_key(case, by)).delete()


def pool_of(split: Split) -> Pool:
    """All that it holds now, also those that a correction has made void: undoing it brings them back."""
    rows = split.verdicts.values_list("item_id", "gold_key", "text", "is_correct", "by")
    return Pool(
        Verdict(Case(item_id, key, text), is_correct, by) for item_id, key, text, is_correct, by in rows
    )


def _key(case: Case, by: str) -> str:
    return hashlib.sha256(json.dumps([*case, by]).encode()).hexdigest()

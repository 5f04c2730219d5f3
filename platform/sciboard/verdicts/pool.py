"""Changing a split's pool, and reading it."""

import hashlib
import json
from collections.abc import Iterable

from django.db import transaction
from django.db.models import Count, Max, Q, QuerySet

from sciboard.accounts.models import User
from sciboard.competitions.changes import record_change
from sciboard.competitions.gold import current_gold
from sciboard.competitions.models import Split
from sciboard.errors import Declined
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


@transaction.atomic
def remove_judge(*, split: Split, by: str, actor: User | None) -> None:
    """All of one judge's verdicts, also the void ones."""
    count, _ = split.verdicts.filter(by=by).delete()
    if not count:
        raise Declined("The pool has no verdicts of that judge.")
    action = f"Removed one judge's verdicts from the pool of {split}"
    record_change(split.track.competition, actor=actor, action=action, changes={"verdicts": (count, 0)})


def pool_of(split: Split) -> Pool:
    """All that it holds now, also those that a correction has made void: undoing it brings them back."""
    rows = split.verdicts.values_list("item_id", "gold_key", "text", "is_correct", "by")
    return Pool(
        Verdict(Case(item_id, key, text), is_correct, by) for item_id, key, text, is_correct, by in rows
    )


def valid_pool_of(split: Split) -> Pool:
    return pool_of(split).valid_on(split.benchmark, current_gold(split))


def state_of(verdicts: QuerySet[PooledVerdict]) -> str:
    """For caches and forms: it changes whenever one of them is added, replaced or removed."""
    facts = verdicts.aggregate(Count("pk"), Max("created_at"), right=Count("pk", filter=Q(is_correct=True)))
    return " ".join(map(str, facts.values()))


def _key(case: Case, by: str) -> str:
    return hashlib.sha256(json.dumps([*case, by]).encode()).hexdigest()

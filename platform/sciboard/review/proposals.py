"""The ways into the review queue."""

import hashlib
from collections.abc import Mapping, Sequence
from typing import Any

from django.db import transaction
from django.utils import timezone

from sciboard.accounts.models import User
from sciboard.competitions.gold import current_gold, current_version, items_by_id
from sciboard.competitions.gold_checks import check_answers
from sciboard.competitions.gold_edits import Edit, edited_item
from sciboard.competitions.models import Split
from sciboard.errors import Declined, NotAllowed
from sciboard.review.models import Decision, Proposal
from sciboard.review.rules import can_report_gold
from sciboard.teams.rules import team_of


@transaction.atomic
def propose(
    *,
    split: Split,
    item_id: str,
    by: User | None,
    origin: str,
    source_key: str,
    comment: str = "",
    answers: Sequence[str] | None = None,
    added_answer: str | None = None,
    fields: Mapping[str, Any] | None = None,
    drops_item: bool = False,
    adds_item: bool = False,
) -> None:
    """Saying the same again changes nothing. Saying something else withdraws the earlier proposal."""
    said = {
        "comment": comment,
        "answers": list(answers) if answers else None,
        "added_answer": added_answer or "",
        "fields": dict(fields or {}),
        "drops_item": drops_item,
        "adds_item": adds_item,
    }
    standing = split.proposals.filter(source_key=source_key, withdrawn_at=None)
    if standing.values(*said).first() == said:
        return
    published = items_by_id(current_version(split))
    if item := published.get(item_id):
        edit = Edit(answers=answers or None, also_accept=[added_answer] if added_answer else ())
        check_answers(split.benchmark, [edited_item(split.benchmark, item, edit)], published)
    retract(split=split, source_key=source_key)
    split.proposals.get_or_create(
        source_key=source_key,
        withdrawn_at=None,
        defaults={"item_id": item_id, "by": by, "origin": origin, **said},
    )


@transaction.atomic
def retract(*, split: Split, source_key: str) -> None:
    """One that an organizer has decided on stays, marked as withdrawn."""
    for proposal in split.proposals.select_for_update().filter(source_key=source_key, withdrawn_at=None):
        if Decision.objects.filter(proposal=proposal).exists():
            Proposal.objects.filter(pk=proposal.pk).update(withdrawn_at=timezone.now())
        else:
            proposal.delete()


def report(*, split: Split, item_id: str, by: User, comment: str, answer: str) -> None:
    """A team member's report. A second one on the same item replaces the first."""
    if not can_report_gold(by, split):
        raise NotAllowed("Members of teams can report an answer, once the gold is public.")
    if item_id not in current_gold(split).ids:
        raise Declined(f"The split has no item {item_id!r}.")
    propose(
        split=split,
        item_id=item_id,
        by=by,
        origin=f"Report from the team {team_of(by, split.track.competition)}",
        source_key=key_for(f"report-{by.pk}", item_id),
        comment=comment,
        answers=[answer] if answer else None,
    )


def key_for(source: str, item_id: str) -> str:
    """Of one length, however long the id is."""
    return f"{source}:{hashlib.sha256(item_id.encode()).hexdigest()}"

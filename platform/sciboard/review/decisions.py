"""What an organizer does with the review queue."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from django.db import transaction

from sciboard.accounts.models import User
from sciboard.competitions.changes import record_change
from sciboard.competitions.gold import current_gold, draft_gold
from sciboard.competitions.gold_edits import Edit, apply_edits
from sciboard.competitions.models import Split
from sciboard.errors import Declined
from sciboard.review.models import Proposal
from sciboard.submissions.corrections import propose_edits

_Status = Proposal.Status


@transaction.atomic
def accept(*, proposal: Proposal, answers: Sequence[str], keep_gold: bool, actor: User) -> None:
    """With the answers as the organizer worded them. Nothing is rescored before `send_accepted`."""
    if not answers and not proposal.fields:
        raise Declined("Type the right answer, or dismiss the proposal.")
    if keep_gold and len(answers) != 1:
        raise Declined("Add one alternative answer at a time.")
    proposal.answers, proposal.added_answer = (None, answers[0]) if keep_gold else (list(answers) or None, "")
    split = proposal.split
    # Tried now, so that an answer that cannot be graded is refused beside its item.
    edits = {proposal.item_id: proposal.edit}
    apply_edits(split.benchmark, published=current_gold(split), draft=draft_gold(split), edits=edits)
    set_status(proposal=proposal, status=_Status.ACCEPTED, actor=actor)


@transaction.atomic
def set_status(*, proposal: Proposal, status: Proposal.Status, actor: User) -> None:
    changes = {"status": (proposal.status, status)}
    proposal.status = status
    proposal.save()
    action = f"Reviewed a proposal on item {proposal.item_id} of {proposal.split}"
    record_change(proposal.split.track.competition, actor=actor, action=action, changes=changes)


def send_accepted(*, split: Split, actor: User) -> None:
    """Put all that is accepted into the split's pending correction, which starts the rescoring."""
    waiting = split.proposals.filter(status=_Status.ACCEPTED)
    if not (accepted := list(waiting)):
        raise Declined("Accept a proposal first.")
    edits = _merged(accepted)

    def mark_sent() -> None:
        same = waiting.filter(pk__in=[one.pk for one in accepted])
        if _merged(same.select_for_update()) != edits:
            raise Declined("Somebody has just reviewed these proposals. Look at them again.")
        same.update(status=_Status.SENT)

    propose_edits(
        split=split, edits=edits, note="From the review queue", actor=actor, before_commit=mark_sent
    )


def _merged(proposals: Iterable[Proposal]) -> dict[str, Edit]:
    """Of two replacements for one item's answers, the later proposal's counts. Added answers add up."""
    edits: dict[str, Edit] = {}
    for proposal in proposals:
        earlier, later = edits.get(proposal.item_id, Edit()), proposal.edit
        edits[proposal.item_id] = replace(
            earlier,
            answers=later.answers or earlier.answers,
            also_accept=[*earlier.also_accept, *later.also_accept],
            fields={**earlier.fields, **later.fields},
        )
    return edits

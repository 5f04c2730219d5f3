"""What an organizer does with the review queue. `seen` is the proposal's fingerprint on their page."""

from collections.abc import Callable, Sequence

from django.db import transaction
from django.db.models import QuerySet

from sciboard.accounts.models import User
from sciboard.competitions.changes import record_change
from sciboard.competitions.gold import current_gold, draft_gold, gold_state
from sciboard.competitions.gold_edits import Edit, apply_edits
from sciboard.competitions.models import Split
from sciboard.errors import Declined
from sciboard.review.item_change import ItemChange, with_changes
from sciboard.review.models import Decision, Proposal
from sciboard.review.queue import (
    CONTRADICTED,
    DROPPED,
    ItemReview,
    ProposalState,
    Status,
    item_reviews,
    stored_proposals,
)
from sciboard.submissions.corrections import propose_edits
from sciboard.submissions.scheduling import locked
from scoring import Item

CHANGED_MEANWHILE = (
    "That proposal, its item or the decision on it has changed since you saw it. "
    "Nothing was saved. Look at it again."
)
_NOTE = "From the review queue"


def accept(*, proposal: Proposal, seen: str, answers: Sequence[str], keep_gold: bool, actor: User) -> None:
    """With the answers as the organizer worded them. No new rescoring starts before `send_accepted`."""
    case = _Case(proposal, seen)
    review, state = case.review, case.state
    if (base := review.base) is None and not proposal.adds_item:
        raise Declined(DROPPED)
    if not (answers or proposal.drops_item or (base and proposal.fields)):
        raise Declined("Type the right answer, or dismiss the proposal.")
    old = base or Item(proposal.item_id, (), {})
    overwritten = old.fields if proposal.drops_item else proposal.fields
    decision = Decision(
        is_accepted=True,
        answers=[] if proposal.drops_item else list(dict.fromkeys(answers)),
        keeps_gold=keep_gold,
        old_answers=list(old.answers),
        old_fields={name: old.fields.get(name) for name in overwritten},
    )
    change = ProposalState(proposal, decision, review.draft).change
    if review.is_contradicted(state, change):
        raise Declined(CONTRADICTED)
    # Tried now, so that an answer that cannot be graded is refused beside its item.
    split, edits = case.split, {old.id: Edit.to(change.applied_to(base))}
    apply_edits(split.benchmark, published=current_gold(split), draft=draft_gold(split), edits=edits)
    case.settle(decision, "Accepted", actor, pending_instead=[change] if state.is_pending else [])


@transaction.atomic
def accept_alike(*, proposals: Sequence[tuple[Proposal, str]], actor: User) -> None:
    """All or none. They propose no answers, and each comes with its fingerprint."""
    for proposal, seen in proposals:
        accept(proposal=proposal, seen=seen, answers=(), keep_gold=False, actor=actor)


def dismiss(*, proposal: Proposal, seen: str, actor: User) -> None:
    _Case(proposal, seen).settle(Decision(is_accepted=False), "Dismissed", actor)


def reopen(*, proposal: Proposal, seen: str, actor: User) -> None:
    _Case(proposal, seen).settle(None, "Reopened", actor)


def send_accepted(*, split: Split, actor: User) -> None:
    """Put what is accepted, and in no conflict, into the pending correction. That starts the rescoring."""
    split = _afresh(split)
    accepted = stored_proposals(split).filter(decision__is_accepted=True)
    check_unchanged = _watch(accepted)
    edits = {
        review.item_id: Edit.to(review.planned)
        for review in item_reviews(split, accepted)
        if any(state.status == Status.ACCEPTED for state in review.states)
    }
    if not edits:
        raise Declined("No accepted proposal is waiting. Accept one first, or settle its conflict.")
    propose_edits(
        split=split,
        edits=edits,
        note=_NOTE,
        actor=actor,
        seen=gold_state(split),
        before_commit=check_unchanged,
    )


class _Case:
    """A proposal among the others on its item, if it is still as the organizer saw it."""

    def __init__(self, proposal: Proposal, seen: str) -> None:
        self.split = _afresh(proposal.split)
        on_item = stored_proposals(self.split).filter(item_id=proposal.item_id)
        self._check_unchanged = _watch(on_item)
        proposals = list(on_item)
        if not proposal.pk and all(one.source_key != proposal.source_key for one in proposals):
            proposals.append(proposal)
        found = (
            (review, state)
            for review in item_reviews(self.split, proposals)
            for state in review.states
            if state.fingerprint == seen and state.proposal.key == proposal.key
        )
        if (pair := next(found, None)) is None:
            raise Declined(CHANGED_MEANWHILE)
        self.review: ItemReview = pair[0]
        self.state: ProposalState = pair[1]
        if self.state.is_published:
            raise Declined("The boards use this correction. To change the item again, edit it.")

    def settle(
        self, decision: Decision | None, verb: str, actor: User, pending_instead: Sequence[ItemChange] = ()
    ) -> None:
        """Replace its decision, and in the same transaction take the former out of the pending correction."""
        review, state, split = self.review, self.state, self.split
        item = review.draft
        if state.awaits_publishing:
            others = [one.change for one in review.states if one.is_pending and one is not state]
            item = with_changes(state.change.undone_in(item, review.published), [*others, *pending_instead])

        def store() -> None:
            self._check_unchanged()
            _store(state.proposal, decision, actor)
            action = f"{verb} a proposal on item {review.item_id} of {split}"
            record_change(split.track.competition, actor=actor, action=action)

        if item != review.draft:
            edits = {review.item_id: Edit.to(item)}
            propose_edits(split=split, edits=edits, actor=actor, seen=gold_state(split), before_commit=store)
            return
        with transaction.atomic():
            if gold_state(locked(split)) != gold_state(split):
                raise Declined(CHANGED_MEANWHILE)
            store()


def _store(proposal: Proposal, decision: Decision | None, actor: User) -> None:
    if not proposal.pk:
        proposal.save()
    Decision.objects.filter(proposal=proposal).delete()
    if decision:
        decision.proposal, decision.by = proposal, actor
        decision.despite_withdrawal = bool(proposal.withdrawn_at)
        decision.save()
    elif proposal.withdrawn_at:
        proposal.delete()


def _afresh(split: Split) -> Split:
    return Split.objects.select_related("track__competition", "gold", "pending_gold").get(pk=split.pk)


def _watch(proposals: QuerySet[Proposal]) -> Callable[[], None]:
    """A check, to make under the split's lock, that none of these has come, gone or been decided since."""
    marks = proposals.values_list("pk", "withdrawn_at", "decision")
    before = list(marks.all())

    def check_unchanged() -> None:
        # Locked, since their authors withdraw them without the split's lock.
        list(proposals.select_for_update(of=["self"]).values_list("pk"))
        if list(marks.all()) != before:
            raise Declined(CHANGED_MEANWHILE)

    return check_unchanged

"""Where each proposal stands. That is never stored: it follows from its decision and the gold versions."""

import hashlib
import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from django.db.models import QuerySet, TextChoices

from sciboard.competitions.gold import current_version, draft_version, items_by_id
from sciboard.competitions.gold_checks import newly_unmatchable, why_unmatchable
from sciboard.competitions.models import GoldVersion, Split
from sciboard.review.history import PublishedVersions
from sciboard.review.item_change import ItemChange, field_text, with_changes
from sciboard.review.models import Decision, Proposal
from scoring import Benchmark, Item
from scoring.datasets import image_names

DROPPED = "The item has been dropped. Bring it back first, or dismiss the proposal."
CONTRADICTED = "Another accepted proposal says otherwise on this item. Reopen or dismiss one of the two."
_WITHDRAWN = (
    "Its author has changed it or taken it back since it was accepted. Accept it again, or dismiss it."
)
_OVERTAKEN = "The item has been changed since this was accepted. Accept it again, or dismiss it."
_DISMISSED_BUT_PENDING = "It was dismissed, but the pending version has it. Take it back there, or accept it."
_MOST_ALIKE = 50


class Status(TextChoices):
    OPEN = "open"
    CONFLICT = "conflict", "In conflict"
    ACCEPTED = "accepted"
    IN_GOLD = "gold", "In a gold version"
    DISMISSED = "dismissed"


@dataclass
class ProposalState:
    proposal: Proposal
    decision: Decision | None
    #: The item as the next edit would find it. None if it is dropped.
    item: Item | None
    #: The version that has the accepted change: the pending one, that of the boards, or an earlier one.
    version: GoldVersion | None = None
    is_pending: bool = False
    is_published: bool = False
    #: What an organizer has to settle. Until then, no preview takes it up.
    conflict: str = ""
    #: Its author's open proposals that say the same of the figure's other items. See `find_alike`.
    alike: list["ProposalState"] = field(default_factory=list, compare=False, repr=False)

    @property
    def status(self) -> Status:
        if self.decision is None:
            return Status.OPEN
        if self.conflict:
            return Status.CONFLICT
        if not self.decision.is_accepted:
            return Status.DISMISSED
        return Status.IN_GOLD if self.version else Status.ACCEPTED

    @property
    def is_accepted(self) -> bool:
        return self.decision is not None and self.decision.is_accepted

    @property
    def awaits_publishing(self) -> bool:
        return self.is_accepted and (self.is_pending or self.version is None)

    @cached_property
    def change(self) -> ItemChange:
        """In the organizer's words if it is accepted, and else in its author's."""
        proposal, decision = self.proposal, self.decision if self.is_accepted else None
        return ItemChange(
            answers=decision.answers if decision else proposal.proposed_answers,
            keeps_gold=(decision or proposal).keeps_gold,
            fields=proposal.fields,
            old_answers=decision.old_answers if decision else (),
            old_fields=decision.old_fields if decision else {},
            drops=proposal.drops_item,
            adds=proposal.adds_item,
            item_id=proposal.item_id,
        )

    @property
    def new_fields(self) -> list[tuple[str, str]]:
        """As pairs, since a template would take a field called `items` for the method."""
        return [(name, field_text(value)) for name, value in self.proposal.fields.items()]

    @property
    def can_be_accepted(self) -> bool:
        return self.item is not None or self.proposal.adds_item or self.proposal.drops_item

    @property
    def fingerprint(self) -> str:
        """Of all that a decision on it depends on. A form sends it back."""
        proposal, item = self.proposal, self.item
        seen = [
            *(proposal.key, proposal.proposed_answers, bool(proposal.withdrawn_at)),
            *(self.decision and self.decision.pk, self.is_published, item and [item.answers, item.fields]),
        ]
        return hashlib.sha256(json.dumps(seen, sort_keys=True).encode()).hexdigest()


@dataclass
class ItemReview:
    item_id: str
    #: Either is None where that version lacks the item.
    published: Item | None
    draft: Item | None
    states: list[ProposalState]

    @property
    def unpublished(self) -> list[ProposalState]:
        return [state for state in self.states if state.awaits_publishing]

    @property
    def base(self) -> Item | None:
        """The draft, less what it has from accepted proposals. Decisions are made on this."""
        item = self.draft
        for state in self.unpublished:
            item = state.change.undone_in(item, self.published)
        return item

    @property
    def planned(self) -> Item | None:
        """As the next preview will have it."""
        waiting = [state.change for state in self.states if state.status == Status.ACCEPTED]
        return with_changes(self.draft, waiting)

    @property
    def shown(self) -> Item | None:
        """One that no version has is shown as it is proposed."""
        proposed = with_changes(None, [state.change for state in self.states if state.change.adds][:1])
        return self.draft or self.published or proposed

    def is_contradicted(self, state: ProposalState, change: ItemChange) -> bool:
        return any(change.contradicts(other.change) for other in self.unpublished if other is not state)


def stored_proposals(split: Split) -> QuerySet[Proposal]:
    return split.proposals.select_related("by", "decision__by")


def item_reviews(split: Split, proposals: Iterable[Proposal]) -> list[ItemReview]:
    """`proposals` must hold all that are accepted on their items."""
    published, draft = items_by_id(current_version(split)), items_by_id(draft_version(split))
    by_item = defaultdict(list)
    for proposal in proposals:
        state = ProposalState(proposal, getattr(proposal, "decision", None), draft.get(proposal.item_id))
        by_item[proposal.item_id].append(state)
    reviews = [ItemReview(one, published.get(one), draft.get(one), states) for one, states in by_item.items()]
    _find_versions(split, reviews)
    for review in reviews:
        for state in review.states:
            state.conflict = _conflict(review, state)
    _mark_unmatchable(split, reviews, published)
    return reviews


def find_alike(benchmark: Benchmark, reviews: Iterable[ItemReview]) -> None:
    """A validator's word on a figure is one proposal for each of its questions."""
    groups = defaultdict(list)
    for review in reviews:
        images = image_names(benchmark, review.draft) if review.draft else []
        for state in review.states:
            one = state.proposal
            if images and not (state.decision or one.proposed_answers) and (one.fields or one.drops_item):
                groups[one.by_id, one.drops_item, json.dumps(one.fields, sort_keys=True), *images].append(
                    state
                )
    for group in groups.values():
        if len(group) <= _MOST_ALIKE:
            for state in group:
                state.alike = [other for other in group if other is not state]


def count_statuses(reviews: Iterable[ItemReview]) -> Counter[str]:
    return Counter(state.status.value for review in reviews for state in review.states)


def _find_versions(split: Split, reviews: Sequence[ItemReview]) -> None:
    accepted = [
        (review, state, state.decision.at)
        for review in reviews
        for state in review.states
        if state.decision and state.is_accepted
    ]
    history = PublishedVersions(split, [(review.item_id, at) for review, _, at in accepted])
    for review, state, at in accepted:
        if state.change.is_in(review.draft):
            state.is_pending = not state.change.is_in(review.published)
            state.version = split.pending_gold if state.is_pending else split.gold
        else:
            # One that was published is done with, even if a later version says otherwise.
            versions = history.since(at, review.item_id)
            state.version = next((version for version, item in versions if state.change.is_in(item)), None)
        state.is_published = state.version == split.gold


def _conflict(review: ItemReview, state: ProposalState) -> str:
    decision, change = state.decision, state.change
    if decision is None:
        return ""
    if not decision.is_accepted:
        is_new = (review.published is not None or change.adds) and not change.is_in(review.published)
        return _DISMISSED_BUT_PENDING if is_new and change.is_in(review.base) else ""
    if not state.awaits_publishing:
        return ""
    if (base := review.base) is None and not change.adds:
        return DROPPED
    if state.proposal.withdrawn_at and not decision.despite_withdrawal:
        return _WITHDRAWN
    if state.is_pending:
        return ""
    if base and not change.was_made_on(base):
        return _OVERTAKEN
    return CONTRADICTED if review.is_contradicted(state, change) else ""


def _mark_unmatchable(split: Split, reviews: Sequence[ItemReview], published: Mapping[str, Item]) -> None:
    """An answer is checked when it is accepted, but its item's options or the grader may change later."""
    planned = {review.item_id: item for review in reviews if review.unpublished and (item := review.planned)}
    found = newly_unmatchable(split.benchmark, list(planned.values()), published)
    for review in reviews:
        for answer in found.get(review.item_id, ()):
            for state in review.unpublished:
                if answer in state.change.answers:
                    state.conflict = why_unmatchable(split.benchmark, planned[review.item_id], answer)

"""No phase, reveal or gold release may show what a phase hides.

A phase hides scores until its reveal unless it is live on all items. Teams can send one file to two phases,
so what one phase shows of some items, it shows for every phase on them.
"""

from collections.abc import Sequence
from datetime import UTC, datetime

from django.db.models import Max, Min
from django.utils import timezone

from sciboard.competitions.models import Phase, Split
from sciboard.competitions.overlap import shared_items
from sciboard.errors import Declined

_ALWAYS, _NEVER = datetime.min.replace(tzinfo=UTC), datetime.max.replace(tzinfo=UTC)
_OPENNESS: list[str] = [Phase.Feedback.BLIND, Phase.Feedback.OWN, Phase.Feedback.PUBLIC]


def check_phase_exposure(phase: Phase) -> None:
    """Call it on the saved phase, in the transaction that changed it."""
    if phase.withholds_scores and phase.reveal_at and phase.reveal_at < _last_deadline(phase):
        raise Declined(
            f"“{phase}” would be revealed while teams can still upload to it. {_deadline_advice(phase)}"
        )
    if not phase.is_archived and _last_deadline(phase) > timezone.now():
        check_no_hidden_parts(phase.split, f"“{phase}”")
    for other in phase.competition.phases.exclude(pk=phase.pk):
        for showing, hiding in ((phase, other), (other, phase)):
            if (leak := _leak(showing, hiding)) and (where := _common_ground(phase.split, other.split)):
                raise Declined(f"“{showing}” would expose what “{hiding}” hides on {where}: {leak}")
    if phase.is_hiding:
        for split in Split.objects.filter(track__competition=phase.competition, gold_is_public=True):
            if where := _common_ground(phase.split, split):
                raise Declined(
                    f"“{phase}” cannot hide scores on {where}: the gold of {split} is public, "
                    "so teams can work them out. Make the phase live, with no private part."
                )


def check_no_hidden_parts(split: Split, exposing: str) -> None:
    if part := split.parts.filter(gold_is_public=False).first():
        raise Declined(
            f"{exposing} would expose {part}, which is a part of {split} with hidden gold. "
            f"Use the parts instead, or release the gold of {part} first."
        )


def check_splitting(source: Split, *, hidden: Sequence[str]) -> None:
    """`hidden` names the parts whose gold is to be hidden."""
    if source.gold_is_public:
        if hidden:
            raise Declined(
                f"The gold of {source} is public, so that of {hidden[0]} cannot be hidden. Make each part "
                f"public, or hide the gold of {source} first. Copies that were downloaded stay out there."
            )
        return
    for phase in source.phases.filter(is_archived=False):
        is_over = _last_deadline(phase) <= timezone.now()
        if phase.is_hiding or not is_over:
            raise Declined(
                f"{source} cannot be split while “{phase}” is on all of its items, as each would expose "
                f"what the other hides. Remove that phase, or {'reveal' if is_over else 'close'} it."
            )


def check_gold_release(split: Split) -> None:
    check_no_hidden_parts(split, f"Releasing the gold of {split}")
    for phase in split.track.competition.phases.filter(is_archived=False):
        is_over = _last_deadline(phase) <= timezone.now()
        if (phase.is_hiding or not is_over) and (where := _common_ground(split, phase.split)):
            state = "hides its scores" if phase.is_hiding else "can still take uploads"
            advice = "Reveal it first." if is_over else _deadline_advice(phase)
            raise Declined(
                f"The gold of {split} cannot be public while “{phase}” {state} on {where}. {advice}"
            )


def hidden_alongside(phase: Phase) -> list[Phase]:
    """The other phases that hide the same items until the same moment. None can be revealed alone."""
    others = phase.competition.phases.exclude(pk=phase.pk).filter(reveal_at=phase.reveal_at)
    return [
        other
        for other in others.select_related("split__gold", "split__track")
        if phase.is_hiding and other.is_hiding and shared_items(phase.split, other.split)
    ]


def _leak(showing: Phase, hiding: Phase) -> str | None:
    """How one phase would show more than the other, if they are on the same items, and what to do."""
    if not hiding.is_hiding or showing.is_archived or _follows(showing, hiding) or _follows(hiding, showing):
        return None
    later = f"Or set a time for the reveal of “{hiding}”, and open “{showing}” no earlier."
    if _OPENNESS.index(showing.feedback) > _OPENNESS.index(hiding.feedback):
        return f"it gives more feedback. Give both the same feedback, or use other items. {later}"
    is_other_part = (showing.split_id, showing.public_percent) != (hiding.split_id, hiding.public_percent)
    if hiding.public_percent and is_other_part and showing.feedback != Phase.Feedback.BLIND:
        return f"it scores items of the private part. Give both the same split and public part. {later}"
    if _reveal(showing) < _reveal(hiding):
        return "it is revealed earlier. Reveal both at the same time."
    return None


def _follows(later: Phase, earlier: Phase) -> bool:
    """Whether `later` starts only once `earlier` is revealed. Moving an opening takes back no upload."""
    first_upload = later.submissions.exclude(team=None).aggregate(first=Min("received_at"))["first"]
    return min(later.opens_at or _ALWAYS, first_upload or _NEVER) >= _reveal(earlier)


def _reveal(phase: Phase) -> datetime:
    return phase.reveal_at if phase.withholds_scores and phase.reveal_at else _NEVER


def _last_deadline(phase: Phase) -> datetime:
    granted = phase.grants.aggregate(last=Max("closes_at"))["last"]
    return max(phase.closes_at or _NEVER, granted or _ALWAYS)


def _deadline_advice(phase: Phase) -> str:
    last = _last_deadline(phase)
    if last == _NEVER:
        return "Close the phase first. To go on taking uploads, add a live phase afterwards."
    whose = "The phase's deadline" if last == phase.closes_at else "A team's later deadline"
    return f"{whose} is {last.astimezone(UTC):%Y-%m-%d %H:%M:%S} UTC, and has to come first."


def _common_ground(one: Split, other: Split) -> str | None:
    if not (shared := shared_items(one, other)):
        return None
    if one.pk == other.pk:
        return f"the split {one}"
    return f"the items that {one} and {other} share ({len(shared):,}, such as {shared[0]!r})"

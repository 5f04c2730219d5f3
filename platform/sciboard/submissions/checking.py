"""Reading a file against a phase's ids. It costs nothing and stores nothing."""

import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from typing import BinaryIO, NamedTuple

from django.conf import settings
from django.contrib.auth.models import AnonymousUser
from filelock import FileLock, Timeout

from sciboard.competitions.gold import current_gold
from sciboard.competitions.inputs import without_gold
from sciboard.competitions.models import Phase, Split
from sciboard.competitions.rules import inputs_are_out
from sciboard.errors import RateLimited
from sciboard.submissions.field_choice import NO_CHOICE, FieldChoice
from sciboard.submissions.isolated_reading import OutOfMemory, OutOfTime, Reading, read_isolated
from scoring import Item, Predictions, Problem, Refusal
from scoring.limits import MB

#: While gold is hidden. Each doubling of the repeats lets a score tell one more hidden answer.
MOST_REPEATS = 64
_ADVICE = "Keep only the ids and the answers, and save them as CSV."


class Sender(NamedTuple):
    """The account that sent a file over the web."""

    account_id: int
    #: How long the file has waited for the account's earlier ones.
    waited_seconds: float = 0


def check_file(
    phase: Phase,
    content: BinaryIO,
    sender: Sender | None = None,
    fields: FieldChoice = NO_CHOICE,
    *,
    is_reference: bool = False,
) -> Predictions:
    """Without a sender it is read in this process, as for a command or a job."""
    split = phase.split
    gold = current_gold(split)
    reading = Reading(
        benchmark=split.track.benchmark_name,
        options=split.track.benchmark_options,
        ids=gold.ids,
        allow_partial=phase.allows_partial,
        # A reference may be all blank, as a random guess at open questions is.
        needs_valid_answer=not is_reference,
        even_repeats_up_to=None if split.gold_is_public or is_reference else MOST_REPEATS,
        limits=settings.LIMITS,
        fields=fields,
    )
    content.seek(0)
    other_splits = partial(_released_splits_beside, split)

    def items() -> Iterator[Item]:
        return (without_gold(split, item) for item in gold.items)

    if sender is None:
        return reading.read(content, other_splits, items)
    with _turn_of(sender) as waited:
        try:
            return read_isolated(
                reading,
                content,
                other_splits,
                items,
                seconds=settings.CHECK_SECONDS,
                seconds_used=waited,
                memory_bytes=settings.CHECK_BYTES,
            )
        except OutOfTime:
            if waited > 1:
                raise _too_many() from None
            limit = f"{settings.CHECK_SECONDS} s (SCIBOARD_MAX_CHECK_SECONDS)"
        except OutOfMemory:
            limit = f"{settings.CHECK_BYTES // MB:,} MB of memory (SCIBOARD_MAX_CHECK_BYTES)"
    raise Refusal(Problem(f"Reading the file takes more than {limit}.", _ADVICE))


def longest_wait_for_turn() -> float:
    return float(settings.CHECK_SECONDS * 3 / 4)


@contextmanager
def _turn_of(sender: Sender) -> Iterator[float]:
    """Gives the seconds that the file has waited in all."""
    started = time.monotonic() - sender.waited_seconds
    lock = FileLock(settings.DATA_DIR / "checks" / f"{sender.account_id}.lock")
    try:
        lock.acquire(timeout=max(0, longest_wait_for_turn() - sender.waited_seconds), poll_interval=0.02)
    except Timeout:
        raise _too_many() from None
    try:
        yield time.monotonic() - started
    finally:
        lock.release()


def _too_many() -> RateLimited:
    return RateLimited("files to check from this account", 2)


def _released_splits_beside(split: Split) -> Mapping[str, Sequence[str]]:
    """A refusal may say that a file's ids are theirs, so none whose items are still secret."""
    others = Split.objects.filter(track__competition=split.track.competition_id, gold__isnull=False)
    return {
        other.name: current_gold(other).ids
        for other in others.exclude(pk=split.pk)
        if inputs_are_out(AnonymousUser(), other) or other.track.competition.is_draft
    }

"""Making a competition, piece by piece."""

import hashlib
import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, BinaryIO

from django.conf import settings
from django.db import transaction
from django.utils.text import slugify

from sciboard.accounts.models import User
from sciboard.competitions.changes import record_change
from sciboard.competitions.editing import lock
from sciboard.competitions.exposure import check_gold_release, check_no_hidden_parts, check_phase_exposure
from sciboard.competitions.fixed_verdicts import attach_verdicts, save_verdicts
from sciboard.competitions.gold import add_gold_version, stored_gold
from sciboard.competitions.models import Competition, GoldVersion, Phase, Split, Track
from sciboard.competitions.phases import assign_settings
from sciboard.competitions.preparing import queue_preparation
from sciboard.competitions.ranking_metric import check_ranking_metric, default_metric
from sciboard.config.storage import new_files
from sciboard.errors import Declined
from sciboard.text import single_line
from scoring import Benchmark, Gold, get_benchmark, read_gold
from scoring.datasets import inspect_gold
from scoring.verdicts import Pool

_SLUG = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{0,49}")


@transaction.atomic
def create_open_competition(
    *,
    slug: str,
    title: str,
    benchmark_name: str,
    golds: Mapping[str, Gold | None],
    options: Mapping[str, str] | None = None,
    gold_is_public: bool = False,
    **fields: Any,
) -> list[Phase]:
    """A listed competition with one open phase for each split, named after it."""
    fields.setdefault("summary", get_benchmark(benchmark_name, options).description[:400])
    competition = create_competition(
        slug=slug, title=title, visibility=Competition.Visibility.LISTED, actor=None, **fields
    )
    track = add_track(
        competition=competition,
        slug=slugify(benchmark_name),
        benchmark_name=benchmark_name,
        options=options or {},
        actor=None,
    )
    splits = [
        add_split(track=track, name=name, gold=gold, gold_is_public=gold_is_public, actor=None)
        for name, gold in golds.items()
    ]
    return [add_phase(split=split, slug=split.name, actor=None) for split in splits]


@transaction.atomic
def create_competition(*, slug: str, title: str, actor: User | None, **fields: Any) -> Competition:
    _check_slug(slug, "a competition", taken=Competition.objects.filter(slug__iexact=slug).exists())
    competition = Competition.objects.create(slug=slug, title=single_line(title)[:200], **fields)
    if actor:
        competition.organizers.add(actor)
    record_change(competition, actor=actor, action="Created the competition")
    return competition


@transaction.atomic
def add_track(
    *,
    competition: Competition,
    slug: str,
    benchmark_name: str,
    options: Mapping[str, str],
    actor: User | None,
) -> Track:
    lock(competition)
    _check_slug(slug, "a track", taken=competition.tracks.filter(slug=slug).exists())
    benchmark = get_benchmark(benchmark_name, options)
    record_change(competition, actor=actor, action=f"Added the track {slug}, on {benchmark.title}")
    return competition.tracks.create(
        slug=slug, benchmark_name=benchmark_name, benchmark_options=dict(options)
    )


def read_split(
    benchmark: Benchmark, source: Path | BinaryIO, rename: Mapping[str, str] | None = None
) -> Gold:
    """A gold file's items, with all that its organizer should be warned of."""
    gold = read_gold(benchmark, source, rename=rename, limits=settings.LIMITS)
    return replace(gold, warnings=(*gold.warnings, *inspect_gold(benchmark, gold)))


def add_split(
    *,
    track: Track,
    name: str,
    gold: Gold | None,
    actor: User | None,
    verdicts: Pool | None = None,
    before_commit: Callable[[Split], None] = lambda _: None,
    **fields: Any,
) -> Split:
    """Without gold, the split can only carry an archived board. `verdicts` are those of its boards."""
    with new_files() as files:
        version = stored_gold(gold, files) if gold else None
        if gold and version and verdicts:
            attach_verdicts(version, save_verdicts(verdicts, files), track.benchmark, gold)
        with transaction.atomic():
            split = create_split(track=track, name=name, version=version, actor=actor, **fields)
            before_commit(split)
    return split


def create_split(
    *, track: Track, name: str, version: GoldVersion | None, actor: User | None, **fields: Any
) -> Split:
    """Call it in a transaction, with a version whose file is stored."""
    lock(track.competition)
    check_split_name(track, name)
    split = track.splits.create(name=name, signature=track.benchmark.signature, **fields)
    if version:
        split.bootstrap_seed = None if split.gold_is_public else _secret_bootstrap_seed(split)
        split.gold = add_gold_version(split=split, version=version)
        split.verdicts_digest = version.verdicts_digest
        split.save(update_fields=["gold", "verdicts_digest", "bootstrap_seed"])
        queue_preparation(version)
    # A part of public gold releases nothing.
    if split.gold_is_public and not (split.split_from and split.split_from.gold_is_public):
        check_gold_release(split)
    record_change(track.competition, actor=actor, action=f"Added the split {name}")
    return split


def _secret_bootstrap_seed(split: Split) -> int:
    """From the split's own secret, so that a bundle's copy has the same intervals."""
    return int.from_bytes(hashlib.blake2b(b"bootstrap", key=split.seed.encode(), digest_size=6).digest())


def check_split_name(track: Track, name: str) -> None:
    _check_slug(name, "a split", taken=track.splits.filter(name=name).exists())


@transaction.atomic
def add_phase(*, split: Split, slug: str, actor: User | None, **fields: Any) -> Phase:
    """`fields` are those of `Phase`. Each is checked, and so is what the phase would expose."""
    competition = split.track.competition
    lock(competition)
    _check_slug(slug, "a phase", taken=competition.phases.filter(slug=slug).exists())
    phase = Phase(competition=competition, split=split, slug=slug)
    changes = assign_settings(phase, {"title": slug, **phase_defaults(split), **fields})
    if not phase.is_archived:
        check_no_hidden_parts(split, f"A phase on {split}")
    phase.save()
    check_ranking_metric(phase)
    check_phase_exposure(phase)
    first_values = {name: (None, value) for name, (_, value) in changes.items()}
    record_change(competition, actor=actor, action=f"Added the phase {phase}", changes=first_values)
    return phase


def phase_defaults(split: Split) -> dict[str, Any]:
    """The benchmark's customs, and no uploads where there is no gold."""
    return {
        "is_archived": split.gold is None,
        "ranking_metric": default_metric(split),
        "shown_breakdowns": sorted({column.within[0] for column in split.benchmark.columns if column.within}),
    }


def _check_slug(slug: str, thing: str, *, taken: bool) -> None:
    if not _SLUG.fullmatch(slug):
        raise Declined(
            f"{slug!r} cannot name {thing}. Use up to 50 letters, digits, hyphens and underscores."
        )
    if taken:
        raise Declined(f"There already is {thing} named {slug!r}. Choose another name.")

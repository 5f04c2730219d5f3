"""Filling a site with the published SciVQA results and a sample competition for each benchmark."""

import secrets
from pathlib import Path

from django.conf import settings
from django.db import transaction

from sciboard.accounts.models import User
from sciboard.accounts.users import user_with_email
from sciboard.competitions.creation import create_open_competition, read_split
from sciboard.competitions.images import add_images
from sciboard.competitions.models import Competition, Phase
from sciboard.demo.identity import ACCENTS, add_identity
from sciboard.demo.samples import SAMPLE_BENCHMARKS, Sample, write_sample
from sciboard.studies import people
from sciboard.studies.assignment import assign_items
from sciboard.studies.models import Kind
from sciboard.studies.running import create_study
from sciboard.submissions.intake import Upload, submit
from sciboard.submissions.references import add_published_rows, add_scored_reference
from sciboard.teams.membership import create_team
from scoring import get_benchmark

_PUBLISHED_SLUG = "scivqa-2025"
_STUDIED_SAMPLE = "scivqa"
#: Each takes figures of its own, since nobody both answers a figure and sees its gold.
_STUDIED_FIGURES = {Kind.HUMAN: "pie chart", Kind.ERRORS: "bar chart", Kind.VALIDATION: "line chart"}


def load_demo() -> list[str]:
    """Add whatever is not there yet, and renew the logins. Returns what to tell the user."""
    participant, participant_password = _login("team@example.org")
    organizer, organizer_password = _login("organizer@example.org", can_create_competitions=True)
    for benchmark_name in SAMPLE_BENCHMARKS:
        if not Competition.objects.filter(slug=f"sample-{benchmark_name}").exists():
            _load_sample(
                benchmark_name, write_sample(benchmark_name, _folder(benchmark_name)), participant, organizer
            )
    if not Competition.objects.filter(slug=_PUBLISHED_SLUG).exists():
        _load_published_results()
    return [
        f"Sign in as a team:       {participant.email}  {participant_password}",
        f"Sign in as an organizer: {organizer.email}  {organizer_password}",
        *(f"Upload this file to “Sample: SciVQA”: {file}" for file in _folder("scivqa").glob("*upload*")),
    ]


def _folder(benchmark_name: str) -> Path:
    return settings.DATA_DIR / "samples" / benchmark_name


def _login(email: str, *, can_create_competitions: bool = False) -> tuple[User, str]:
    user, password = user_with_email(email), secrets.token_hex(8)
    user.set_password(password)
    user.can_create_competitions = can_create_competitions
    user.save()
    return user, password


@transaction.atomic
def _load_published_results() -> None:
    [phase] = create_open_competition(
        slug=_PUBLISHED_SLUG,
        title="SciVQA 2025: published results",
        benchmark_name="scivqa",
        golds={"test": None},
        description="The results of the SciVQA shared task, as its organizers published them. "
        "The gold was corrected afterwards, so these figures cannot be ranked with ones scored today.",
    )
    add_published_rows(phase=phase, actor=None)


@transaction.atomic
def _load_sample(benchmark_name: str, sample: Sample, participant: User, organizer: User) -> None:
    benchmark = get_benchmark(benchmark_name)
    [phase] = create_open_competition(
        slug=f"sample-{benchmark_name}",
        title=f"Sample: {benchmark.title}",
        benchmark_name=benchmark_name,
        golds={"test": read_split(benchmark, sample.gold)},
        gold_is_public=True,
        is_sample=True,
    )
    phase.competition.organizers.add(organizer)
    add_identity(phase, ACCENTS[SAMPLE_BENCHMARKS.index(benchmark_name) % len(ACCENTS)])
    add_images(split=phase.split, source=sample.images)
    for name, (kind, path) in sample.references.items():
        with path.open("rb") as file:
            add_scored_reference(
                phase=phase, name=name, kind=kind, upload=Upload(content=file, file_name=path.name)
            )
    for number, (name, path) in enumerate(sample.teams.items()):
        facts = {"model": f"Sample model {number + 1}", "open_weights": "yes" if number % 2 else "no"}
        _enter(phase, name, path, facts)
    create_team(competition=phase.competition, name="Your sample team", founder=participant)
    if benchmark_name == _STUDIED_SAMPLE:
        _add_studies(phase, organizer)


def _add_studies(phase: Phase, organizer: User) -> None:
    """With no judgments. Those on runs are left for the organizer to assign, once the runs are scored."""
    baseline = phase.reference_rows.get(kind="baseline").submission
    for kind in Kind:
        study = create_study(
            phase=phase,
            kind=kind,
            title=f"Sample: {kind.label}",
            categories=[f"figure_type:{_STUDIED_FIGURES[kind]}"] if kind in _STUDIED_FIGURES else [],
            run=baseline if kind == Kind.ERRORS else None,
            actor=None,
        )
        [place] = people.invite(study=study, addresses=[organizer.email], actor=None)
        people.accept(person=place, user=organizer)
        if not (study.run or study.awaits_answers):
            assign_items(study=study, actor=None)


def _enter(phase: Phase, team_name: str, predictions: Path, facts: dict[str, str]) -> None:
    member = user_with_email(f"{predictions.stem}@example.org")
    team = create_team(competition=phase.competition, name=team_name, founder=member)
    with predictions.open("rb") as file:
        upload = Upload(content=file, file_name=predictions.name, by=member)
        submit(phase=phase, team=team, upload=upload, facts=facts)

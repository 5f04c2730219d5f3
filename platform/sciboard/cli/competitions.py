"""Setting a competition up from a shell. Django's parts are imported once `local_site` has set it up."""

from pathlib import Path

import click
from django.conf import settings

from sciboard.cli.options import map_option, options_option, pairs
from sciboard.cli.progress import progress_bars
from sciboard.cli.site import local_site, named_competition, offer_password
from sciboard.client.options import INPUT_FILE
from sciboard.client.terminal import warn
from sciboard.errors import Declined
from scoring import Benchmark, benchmark_names, get_benchmark
from scoring.benchmark import Progress
from scoring.datasets import fetch_split, open_images
from scoring.run import naming_file

_HUB_PREFIX = "hf:"


@click.group()
def competition() -> None:
    """Create, export, import and archive competitions."""


@competition.command()
@click.argument("slug")
@click.option("--benchmark", "benchmark_name", type=click.Choice(benchmark_names()), required=True)
@click.option(
    "--split",
    "splits",
    metavar="NAME=GOLD_FILE",
    multiple=True,
    required=True,
    callback=pairs,
    help="Repeatable. In place of a file, hf:OWNER/DATASET[:SPLIT_OR_FILE] loads from the Hugging Face hub.",
)
@click.option("--images", type=click.Path(exists=True, path_type=Path), help="A folder or a zip.")
@click.option("--public-gold", is_flag=True, help="Let everybody see the answers.")
@click.option("--title", help="By default, the slug.")
@click.option("--published-rows", is_flag=True, help="Add the benchmark's published human and baseline rows.")
@map_option
@options_option
def create(
    slug: str,
    benchmark_name: str,
    splits: dict[str, str],
    images: Path | None,
    public_gold: bool,
    title: str | None,
    published_rows: bool,
    rename: dict[str, str],
    options: dict[str, str],
) -> None:
    """Make a listed competition, with one open phase for each split."""
    with local_site(), progress_bars() as progress:
        from sciboard.competitions.creation import create_open_competition, read_split
        from sciboard.competitions.images import add_images, missing_image_warnings
        from sciboard.submissions.references import add_published_rows

        benchmark = get_benchmark(benchmark_name, options)
        if images:
            with open_images(images, settings.LIMITS):
                pass  # An unusable archive is refused before anything is created.
        golds, image_sources = {}, {}
        for name, source in splits.items():
            file, image_sources[name] = _split_files(name, source, images, benchmark, progress)
            with naming_file(f"The {name}"):
                golds[name] = read_split(benchmark, file, rename)

        phases = create_open_competition(
            slug=slug,
            title=title or slug,
            benchmark_name=benchmark_name,
            options=options,
            golds=golds,
            gold_is_public=public_gold,
        )
        for phase in phases:
            warnings = list(golds[phase.slug].warnings)
            if image_source := image_sources[phase.slug]:
                warnings += add_images(split=phase.split, source=image_source, progress=progress)
            warnings += missing_image_warnings(phase.split)
            if phase.ranking_metric != benchmark.primary:
                warnings.append(
                    f"{benchmark.primary} is undefined on this gold, so {phase.ranking_metric} ranks."
                )
            if published_rows and not add_published_rows(phase=phase, actor=None):
                warnings.append(f"{benchmark.title} has no published rows.")
            for warning in warnings:
                warn(f"{phase.slug}: {warning}")
            items = len(golds[phase.slug].items)
            click.echo(f"{phase.slug}: {items:,} items, at {settings.SITE_URL}{phase.get_absolute_url()}")


def _split_files(
    name: str, source: str, images: Path | None, benchmark: Benchmark, progress: Progress
) -> tuple[Path, Path | None]:
    if not source.startswith(_HUB_PREFIX):
        return INPUT_FILE(Path(source).expanduser()), images
    dataset, _, part = source.removeprefix(_HUB_PREFIX).partition(":")
    fetched = fetch_split(
        dataset, part or name, benchmark=benchmark, progress=progress, with_images=not images
    )
    return fetched.gold, images or fetched.images


@competition.command("export")
@click.argument("slug")
@click.argument("target", metavar="DIR_OR_ZIP", type=click.Path(path_type=Path))
def export_competition(slug: str, target: Path) -> None:
    """Write a competition as a bundle, hidden gold included."""
    with local_site(), progress_bars() as progress:
        from sciboard.bundles.exporting import write_bundle

        write_bundle(competition=named_competition(slug), target=target, progress=progress)
        click.echo(f"Wrote {target}. It holds the gold, but no teams or submissions.")


@competition.command("archive")
@click.argument("slug")
@click.argument("target", metavar="ZIP", type=click.Path(dir_okay=False, path_type=Path))
def archive_competition(slug: str, target: Path) -> None:
    """Write the gold, runs and results, to deposit and to cite."""
    with local_site(), progress_bars() as progress:
        from leaderboard.exports.archive import caveats, write_archive

        archived = named_competition(slug)
        write_archive(competition=archived, target=target, progress=progress)
        for caveat in caveats(archived):
            warn(caveat)
        click.echo(f"Wrote {target}. Its README.md says how to verify and cite it.")


@competition.command("dataset")
@click.argument("slug")
@click.argument("target", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@click.option("--track", "track_slug", metavar="NAME", help="Needed if the competition has several.")
@click.option(
    "--split",
    "names",
    metavar="NAME",
    multiple=True,
    help="Repeatable. By default, all that are public, except the source of a splitting.",
)
def export_dataset(slug: str, target: Path, track_slug: str | None, names: tuple[str, ...]) -> None:
    """Write the public parts as a folder that the `datasets` library loads, with a data card."""
    with local_site(), progress_bars() as progress:
        from leaderboard.publishing.folder import write_dataset

        exported = named_competition(slug)
        tracks = [track for track in exported.tracks.all() if track_slug in (None, track.slug)]
        if len(tracks) != 1:
            known = ", ".join(map(str, exported.tracks.all())) or "none"
            raise Declined(f"Name one track of {slug} with --track. It has: {known}.")
        address = settings.SITE_URL and settings.SITE_URL + exported.get_absolute_url()
        parts = write_dataset(track=tracks[0], names=names, target=target, address=address, progress=progress)
        for part in parts:
            if part.warning:
                warn(part.warning)
            answers = "with" if part.split.gold_is_public else "without"
            click.echo(f"{part.split}: {len(part.items):,} items, {answers} answers")
        click.echo(f"Wrote {target}. Read its README.md before you publish it.")


@competition.command("import")
@click.argument("source", metavar="DIR_OR_ZIP", type=click.Path(exists=True, path_type=Path))
@click.option("--slug", default="", help="By default, the bundle's own.")
@click.option("--organizer", metavar="ADDRESS", help="Who runs it. They get an account if they have none.")
@click.option(
    "--benchmark", type=click.Choice(benchmark_names()), help="For a Codabench bundle: what scores it."
)
@map_option
@options_option
def import_competition(
    source: Path,
    slug: str,
    organizer: str | None,
    benchmark: str | None,
    rename: dict[str, str],
    options: dict[str, str],
) -> None:
    """Make a competition from a SciBoard or Codabench bundle."""
    with local_site(), progress_bars() as progress:
        from sciboard.accounts.users import clean_address, user_with_email
        from sciboard.bundles.codabench import Scoring
        from sciboard.bundles.importing import import_bundle
        from sciboard.competitions.running import add_organizer

        address = organizer and clean_address(organizer)
        scoring = Scoring(benchmark, options, rename) if benchmark else None
        imported = import_bundle(source=source, actor=None, slug=slug, scoring=scoring, progress=progress)
        for note in imported.notes:
            warn(note)
        made = imported.competition
        click.echo(
            f"Imported {made.slug} ({made.visibility}), at {settings.SITE_URL}{made.get_absolute_url()}"
        )
        if address:
            user = user_with_email(address)
            add_organizer(competition=made, email=user.email, actor=None)
            offer_password(user)

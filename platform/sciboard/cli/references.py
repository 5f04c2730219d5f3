"""Adding human and baseline rows from a shell."""

from pathlib import Path

import click

from sciboard.cli.site import local_site, named_phase
from sciboard.client.options import INPUT_FILE, field_options
from sciboard.client.terminal import describe_fields_read, printable, warn


@click.group()
def reference() -> None:
    """Add human and baseline rows."""


@reference.command("add")
@click.argument("slug")
@click.argument("phase")
@click.option("--name", required=True)
@click.option("--kind", type=click.Choice(["human", "baseline"]), required=True)
@click.option("--predictions", type=INPUT_FILE, required=True)
@field_options
def add_reference(
    slug: str, phase: str, name: str, kind: str, predictions: Path, id_field: str, prediction_field: str
) -> None:
    """Add a row that a worker scores from a prediction file."""
    with local_site(), predictions.open("rb") as file:
        from sciboard.submissions.field_choice import FieldChoice
        from sciboard.submissions.intake import Upload
        from sciboard.submissions.references import add_scored_reference

        upload = Upload(
            content=file, file_name=predictions.name, fields=FieldChoice(id_field, prediction_field)
        )
        row = add_scored_reference(phase=named_phase(slug, phase), name=name, kind=kind, upload=upload)
        if submission := row.submission:
            for warning in submission.warnings:
                warn(warning)
            click.echo(describe_fields_read(submission.id_field, submission.answer_field), err=True)
        click.echo(printable(f"{row} is queued. It joins the board once a worker of the site has scored it."))

import sys

import click

from sciboard.cli.terminal import printable
from sciboard.operations.doctor.examination import examine
from sciboard.operations.doctor.findings import Verdict

_COLOURS = {Verdict.OK: "green", Verdict.WARNING: "yellow", Verdict.FAULT: "red"}


@click.command()
@click.option("--worker", is_flag=True, help="Only check that this machine's worker is alive.")
def doctor(worker: bool) -> None:
    """Say what is wrong with a site, and how to fix it. The exit status is 1 if there is a fault."""
    has_fault = False
    for name, finding in examine(worker_only=worker):
        verdict = click.style(f"{finding.verdict:8}", fg=_COLOURS.get(finding.verdict))
        click.echo(f"{verdict} {name:12} {printable(finding.text)}")
        if finding.remedy:
            click.echo(f"{'':22}{printable(finding.remedy)}")
        has_fault |= finding.verdict == Verdict.FAULT
    sys.exit(int(has_fault))

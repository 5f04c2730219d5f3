import sys

import click

from sciboard.client.terminal import printable
from sciboard.operations.doctor.examination import examine
from sciboard.operations.doctor.findings import Verdict

_COLOURS = {Verdict.OK: "green", Verdict.WARNING: "yellow", Verdict.FAULT: "red"}


@click.command()
@click.option("--worker", is_flag=True, help="Only check that this machine's worker is alive.")
@click.option("--files", is_flag=True, help="Also check every stored file against its checksum.")
def doctor(worker: bool, files: bool) -> None:
    """Say what is wrong with a site, and how to fix it. The exit status is 1 if there is a fault."""
    has_fault = False
    for name, finding in examine(worker_only=worker, reads_files=files):
        verdict = click.style(f"{finding.verdict:8}", fg=_COLOURS.get(finding.verdict))
        text = printable(finding.text).replace("\n", f"\n{'':22}")
        click.echo(f"{verdict} {name:12} {text}")
        if finding.remedy:
            click.echo(f"{'':22}{printable(finding.remedy)}")
        has_fault |= finding.verdict == Verdict.FAULT
    sys.exit(int(has_fault))

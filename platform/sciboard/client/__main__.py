"""The `sciboard-client` command."""

import click

from .commands import leaderboard, submit


@click.group(commands=[submit, leaderboard], context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="sciboard-client")
def main() -> None:
    """Take part in a shared task on a SciBoard site."""


if __name__ == "__main__":
    main()

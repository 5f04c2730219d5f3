"""The `sciboard` command."""

from importlib import import_module

import click

# Each command's module and summary. Only the chosen one is imported, and none for --help, to start quickly.
_COMMANDS = {
    "backup": (".backups", "Copy the database and the stored files into one file."),
    "baseline": (".baseline", "Answer a split with a model, or by guessing."),
    "compare": (".compare", "Say which of several prediction files differ significantly."),
    "competition": (".competitions", "Create, export, import and archive competitions."),
    "demo": (".serving", "Run the site with sample competitions."),
    "doctor": (".doctor", "Say what is wrong with a site, and how to fix it."),
    "draft": (".draft", "Have a model draft questions about figures."),
    "extract": (".extract", "Have a model take the short answers out of whole responses."),
    "judge": (".judge", "Have a model say whether answers are right."),
    "leaderboard": ("..client.commands", "Show a leaderboard of a site."),
    "manage": (".serving", "Run one of Django's management commands."),
    "reference": (".references", "Add human and baseline rows."),
    "restore": (".backups", "Fill an empty site from a backup."),
    "score": (".score", "Score a prediction file against a gold file."),
    "serve": (".serving", "Run the site: web server, workers and sweeper."),
    "split": (".split", "Split gold into parts, such as train, validation and test."),
    "submit": ("..client.commands", "Upload a prediction file to a site."),
    "team": (".teams", "Register teams."),
    "validate": (".score", "Check a prediction file, with no gold and no model."),
    "worker": (".serving", "Run the jobs of a site that is served elsewhere."),
}


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        module, _ = _COMMANDS[cmd_name]
        command: click.Command = getattr(import_module(module, __name__), cmd_name)
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, summary) for name, (_, summary) in _COMMANDS.items()])


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="sciboard")
def main() -> None:
    """Score predictions and run shared tasks."""

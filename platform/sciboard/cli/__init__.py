"""The `sciboard` command."""

from importlib import import_module

import click

# Each is the attribute of that name in the module. Only the chosen one is imported, to start quickly.
_COMMAND_MODULES = {
    "competition": "competitions",
    "demo": "serving",
    "manage": "serving",
    "reference": "competitions",
    "score": "score",
    "serve": "serving",
    "team": "competitions",
    "validate": "score",
    "worker": "serving",
}


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(_COMMAND_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMAND_MODULES:
            return None
        command: click.Command = getattr(import_module(f"{__name__}.{_COMMAND_MODULES[cmd_name]}"), cmd_name)
        return command


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="sciboard")
def main() -> None:
    """Score predictions and run shared tasks."""

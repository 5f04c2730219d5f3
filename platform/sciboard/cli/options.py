"""Options that several commands take."""

import click


def pairs(context: click.Context, option: click.Parameter, values: tuple[str, ...]) -> dict[str, str]:
    found = {}
    for value in values:
        left, equals, right = value.partition("=")
        if not (left and equals):
            raise click.BadParameter(f"Write {option.metavar}, not {value!r}.")
        if left in found:
            raise click.BadParameter(f"{left!r} is given twice.")
        found[left] = right
    return found


map_option = click.option(
    "--map",
    "rename",
    metavar="THEIRS=OURS",
    multiple=True,
    callback=pairs,
    help="Read a field of the gold or inputs under the benchmark's name for it. Repeatable.",
)
options_option = click.option(
    "--option",
    "options",
    metavar="KEY=VALUE",
    multiple=True,
    callback=pairs,
    help="A setting of the benchmark, such as those of `custom`. Repeatable.",
)

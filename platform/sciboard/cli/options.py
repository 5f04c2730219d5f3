"""Options that several commands take."""

from collections.abc import Callable
from functools import reduce
from pathlib import Path

import click

INPUT_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)

Command = Callable[..., None]


def together(*options: Callable[[Command], Command]) -> Callable[[Command], Command]:
    """Several options as one decorator."""
    return lambda command: reduce(lambda decorated, option: option(decorated), reversed(options), command)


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
field_options = together(
    click.option(
        "--id-field",
        metavar="NAME",
        default="",
        help="The predictions' field with the ids, such as meta_data.id. By default, it is found.",
    ),
    click.option(
        "--prediction-field",
        metavar="NAME",
        default="",
        help="The predictions' field with the answers. By default, it is found.",
    ),
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")

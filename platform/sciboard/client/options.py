"""Options that the client's commands share with the site's."""

from collections.abc import Callable
from functools import reduce
from pathlib import Path

import click

INPUT_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)

Command = Callable[..., None]


def together(*options: Callable[[Command], Command]) -> Callable[[Command], Command]:
    """Several options as one decorator."""
    return lambda command: reduce(lambda decorated, option: option(decorated), reversed(options), command)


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

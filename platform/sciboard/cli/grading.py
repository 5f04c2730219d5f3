"""What the commands that grade local files share."""

from collections.abc import Sequence
from copy import copy

import click

from sciboard.cli.options import map_option, options_option
from sciboard.client.options import INPUT_FILE, field_options, together
from scoring import Benchmark, Limits, Refusal, get_benchmark
from scoring.means import find_metric, with_means

benchmark_argument = click.argument("name", metavar="BENCHMARK")
gold_option = click.option(
    "--gold", "--gold_file", "gold", type=INPUT_FILE, required=True, help="The gold answers."
)
reading_options = together(
    click.option("--allow-partial", is_flag=True, help="Count missing items as wrong."),
    field_options,
    map_option,
    options_option,
)
engine_option = click.option(
    "--engine",
    type=click.Choice(["tuned", "reference"]),
    default="tuned",
    show_default=True,
    help="How BERTScore is computed. The reference engine is slower, and gives the same scores.",
)


def set_up(name: str, options: dict[str, str]) -> tuple[Benchmark, Limits]:
    try:
        return get_benchmark(name, options), Limits.from_environment()
    except (Refusal, ValueError) as error:
        raise click.UsageError(str(error)) from None


def with_chosen_metrics(benchmark: Benchmark, metrics: Sequence[str]) -> Benchmark:
    """With the means among those that `--metric` names, and with the first as its primary metric."""
    if not metrics:
        return benchmark
    try:
        names = [find_metric(benchmark, name).name for name in metrics]
    except Refusal as refusal:
        raise click.BadParameter(str(refusal), param_hint="--metric") from None
    chosen = copy(with_means(benchmark, names))
    chosen.primary = names[0]
    return chosen

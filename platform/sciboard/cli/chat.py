"""What the commands that ask a model share: their options, their journal, and Ctrl-C."""

import json
import os
import signal
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import click

from sciboard.chat.asking import Asker
from sciboard.chat.endpoint import Controls, Endpoint
from sciboard.chat.journal import journal_beside
from sciboard.cli.options import pairs
from sciboard.cli.progress import progress_bars
from sciboard.client.options import together
from sciboard.client.terminal import printable, warn
from sciboard.config import endpoints
from sciboard.errors import Declined
from sciboard.record_files import FORMATS
from scoring.benchmark import Progress

_CONTROLS = Controls(
    url="--api-url",
    model="--model",
    key="OPENAI_API_KEY",
    concurrency="--concurrency",
    timeout="--timeout",
    parameters="--param",
    leaving_out="--param {}=null",
    resuming="Run the same command to resume.",
    skipping="With --allow-failed, it goes on without the replies that fail.",
)

model_options = together(
    click.option("--model", help="As the endpoint names it."),
    click.option("--api-url", help="An OpenAI-compatible endpoint. There is no default."),
    click.option("--output", type=click.Path(dir_okay=False, path_type=Path), help=", ".join(FORMATS)),
    click.option(
        "--seed", default=endpoints.DEFAULT_SEED, show_default=True, help="For the model, and any draws."
    ),
    click.option(
        "--concurrency",
        type=click.IntRange(1, endpoints.MOST_CONCURRENCY),
        default=endpoints.DEFAULT_CONCURRENCY,
        show_default=True,
    ),
    click.option(
        "--timeout",
        type=click.FloatRange(0, min_open=True),
        default=endpoints.DEFAULT_TIMEOUT,
        show_default=True,
        help="In seconds.",
    ),
    click.option(
        "--retries", type=click.IntRange(min=0), default=endpoints.DEFAULT_RETRIES, show_default=True
    ),
    click.option(
        "--param",
        "parameters",
        metavar="KEY=JSON",
        multiple=True,
        callback=pairs,
        help="A field of each request, as max_tokens=2000. temperature=null leaves that one out. Repeatable.",
    ),
    click.option("--allow-failed", is_flag=True, help="Go on without the replies that fail."),
)
dry_run_option = click.option("--dry-run", is_flag=True, help="Print the number of requests, and send none.")


@dataclass(frozen=True, kw_only=True)
class ModelArguments:
    """The values of `model_options`."""

    model: str | None
    api_url: str | None
    output: Path | None
    seed: int
    concurrency: int
    timeout: float
    retries: int
    parameters: dict[str, str]
    allow_failed: bool

    def check_model(self) -> None:
        if not (self.model and self.api_url):
            raise click.UsageError("Give --model and --api-url.")

    def checked_output(self, *read: Path | None) -> Path:
        """Before anything is paid for. `read` are the files that the command reads."""
        if not (output := self.output):
            raise click.UsageError("Give --output.")
        is_read = output.exists() and any(map(output.samefile, filter(None, read)))
        refuse_mistakes(
            {
                f"--output must end in one of {', '.join(FORMATS)}.": output.suffix.lower() not in FORMATS,
                "--output would overwrite a file that is read.": is_read,
                f"There is no folder {output.parent} for --output.": not output.parent.is_dir(),
                "--param cannot set model, messages or stream.": endpoints.OWN_FIELDS
                & self.parameters.keys(),
            }
        )
        return output

    @contextmanager
    def asker(self) -> Iterator[Asker]:
        """With a progress bar, and a journal beside the output."""
        assert self.output
        endpoint = self._endpoint()
        with progress_bars() as bars, _stopping_on_signals(bars) as progress:
            yield Asker(
                endpoint=endpoint,
                open_journal=partial(journal_beside, self.output),
                progress=progress,
                warn=warn,
                report=lambda text: click.echo(printable(text), err=True),
                allows_failed=self.allow_failed,
                never_gives_up=self.allow_failed,
            )

    def _endpoint(self) -> Endpoint:
        assert self.model and self.api_url
        key = os.environ.get(_CONTROLS.key, "").strip()
        if not endpoints.is_plain_address(self.api_url):
            raise Declined("Give --api-url as in http://localhost:8001/v1, with no password or query.")
        if not endpoints.could_be_key(key):
            raise Declined(f"{_CONTROLS.key} holds characters that no key has. Copy it again.")
        parameters: dict[str, Any] = dict(self.parameters)
        for name, text in self.parameters.items():
            with suppress(ValueError):  # A bare word is text.
                parameters[name] = json.loads(text, parse_constant=str)
        return Endpoint(
            url=self.api_url,
            model=self.model,
            key=key,
            parameters=endpoints.request_fields(parameters, self.seed),
            concurrency=self.concurrency,
            timeout=self.timeout,
            retries=self.retries,
            controls=_CONTROLS,
        )


def refuse_mistakes(mistakes: Mapping[str, object]) -> None:
    """Each message, with whether it applies."""
    for message, applies in mistakes.items():
        if applies:
            raise click.UsageError(message)


def warn_of_all(warnings: Iterable[str]) -> None:
    for warning in warnings:
        warn(warning)


@contextmanager
def _stopping_on_signals(show: Progress) -> Iterator[Progress]:
    """After a first signal, the progress callback stops the work. A second one ends it at once."""
    is_interrupted = False

    def interrupt(*_: object) -> None:
        nonlocal is_interrupted
        if is_interrupted:
            raise KeyboardInterrupt
        is_interrupted = True
        warn("Waiting for the pending replies. Press Ctrl-C again to drop them.")

    def progress(step: str, done: int, total: int) -> None:
        show(step, done, total)
        if is_interrupted:
            raise Declined(f"Interrupted. {_CONTROLS.resuming}")

    handlers = {number: signal.signal(number, interrupt) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield progress
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)

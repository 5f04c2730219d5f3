"""What the commands that use a site's database share."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import click
from django.conf import settings
from django.db import OperationalError

from sciboard.cli.errors import readable_errors
from sciboard.config.logs import one_line
from sciboard.errors import Declined
from sciboard.operations.database import migrate, start_django

if TYPE_CHECKING:
    from sciboard.accounts.models import User
    from sciboard.competitions.models import Competition, Phase


@contextmanager
def local_site() -> Iterator[None]:
    """Django is ready and the database migrated. What the user can fix ends without a traceback."""
    try:
        with readable_errors():
            start_django()
            migrate()
            yield
    except OperationalError as error:
        raise click.ClickException(
            f"The database cannot be used: {one_line(error)} (`sciboard doctor` says more)"
        ) from None


def named_competition(slug: str) -> "Competition":
    from sciboard.competitions.models import Competition

    if found := Competition.objects.filter(slug=slug).first():
        return found
    others = ", ".join(Competition.objects.values_list("slug", flat=True)) or "none"
    raise Declined(f"There is no competition {slug!r} in {settings.DATA_DIR}. It has: {others}.")


def named_phase(slug: str, phase_slug: str) -> "Phase":
    phases = named_competition(slug).phases
    if found := phases.filter(slug=phase_slug).first():
        return found
    raise Declined(
        f"{slug} has no phase {phase_slug!r}. It has: {', '.join(phases.values_list('slug', flat=True))}."
    )


def offer_password(user: "User") -> None:
    from sciboard.accounts.users import set_password_path

    if not user.has_usable_password():
        click.echo(f"{user} can choose a password at {settings.SITE_URL}{set_password_path(user)}")

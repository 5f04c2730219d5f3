"""Registering teams from a shell."""

import click
from django.db import transaction

from sciboard.cli.site import local_site, named_competition, offer_password
from sciboard.client.terminal import printable


@click.group()
def team() -> None:
    """Register teams."""


@team.command("add")
@click.argument("slug")
@click.argument("name")
@click.option("--email", required=True, help="Its first member, who gets an account if they have none.")
def add_team(slug: str, name: str, email: str) -> None:
    """Register a team. The last line printed is its API token."""
    with local_site():
        from sciboard.accounts.tokens import issue_token
        from sciboard.accounts.users import user_with_email
        from sciboard.teams.membership import create_team

        with transaction.atomic():
            user = user_with_email(email)
            added = create_team(competition=named_competition(slug), name=name, founder=user)
            token = issue_token(user=user, label=added.name)
        click.echo(printable(f"Registered {added}."))
        offer_password(user)
        click.echo(f"Its API token, shown only this once:\n{token}")

"""An announcement, on the site and by mail."""

from django.db import transaction
from django.urls import reverse

from sciboard.accounts.models import User
from sciboard.competitions.models import Announcement
from sciboard.competitions.writing import save_text
from sciboard.mail.models import Topic
from sciboard.teams.notifying import for_all_teams, notify_teams
from sciboard.web.addresses import site_url


@transaction.atomic
def announce(*, text: Announcement, actor: User | None, is_mailed: bool = False, **fields: object) -> None:
    save_text(text=text, actor=actor, **fields)
    if is_mailed:
        competition = text.competition
        link = site_url(f"{reverse('announcements', args=[competition.slug])}#announcement-{text.pk}")
        bodies = for_all_teams(competition, f"{text.body or text.title}\n\nRead it on the site: {link}")
        notify_teams(Topic.ANNOUNCEMENT, competition, text.title, bodies, sender=actor)

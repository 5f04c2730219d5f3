"""Pages and announcements."""

from django.db import transaction
from django.utils.text import slugify

from sciboard.accounts.models import User
from sciboard.competitions.changes import record_change
from sciboard.competitions.editing import assign, lock
from sciboard.competitions.models import Announcement, Page

_SLUG_STEM = 40


@transaction.atomic
def save_text(*, text: Page | Announcement, actor: User | None, **fields: object) -> None:
    """Add or change it. A page keeps its first address, so that links to it last."""
    lock(text.competition)
    is_new = text.pk is None
    changes = assign(text, fields, allowed={"title", "body", "position"})
    if is_new and isinstance(text, Page):
        text.slug = _free_slug(text)
    if changes:
        text.save(update_fields=None if is_new else changes)
        action = f"{'Added' if is_new else 'Changed'} the {text._meta.verbose_name} {text}"
        record_change(text.competition, actor=actor, action=action, changes=changes)


@transaction.atomic
def remove_text(*, text: Page | Announcement, actor: User | None) -> None:
    action = f"Removed the {text._meta.verbose_name} {text}"
    record_change(text.competition, actor=actor, action=action, changes={"body": (text.body, None)})
    text.delete()


def _free_slug(page: Page) -> str:
    stem = slugify(page.title)[:_SLUG_STEM] or "page"
    taken = set(page.competition.pages.values_list("slug", flat=True))
    candidates = [stem, *(f"{stem}-{number}" for number in range(2, len(taken) + 2))]
    return next(slug for slug in candidates if slug not in taken)

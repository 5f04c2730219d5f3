"""Events that the sweeper finds in the database, each under a name of its own."""

from collections.abc import Mapping
from datetime import datetime, timedelta
from typing import TypeVar

from django.utils import timezone

from sciboard.mail.marks import marked, put_mark
from sciboard.mail.models import Topic

Event = TypeVar("Event")

_NEWS_FOR = timedelta(days=1)


def earliest_news() -> datetime:
    return timezone.now() - _NEWS_FOR


def untold(topic: Topic, events: Mapping[str, Event]) -> dict[str, Event]:
    """Asked without a lock."""
    told = marked(topic) if events else set()
    return {name: event for name, event in events.items() if name not in told}


def claim(topic: Topic, events: Mapping[str, Event]) -> list[Event]:
    """Those that no other sweeper has told. Call it in the transaction that queues their mail."""
    return [events[name] for name in sorted(events) if put_mark(topic, name, 2 * _NEWS_FOR)]

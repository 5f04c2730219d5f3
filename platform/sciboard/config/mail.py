"""Mail to people. A site without SMTP sends none, and offers links to copy instead."""

from collections.abc import Iterable

from django.conf import settings
from django.core.mail import EmailMessage, get_connection

from sciboard.errors import Declined
from sciboard.text import single_line


def send_to_each(addresses: Iterable[str], *, subject: str, body: str, reply_to: str | None = None) -> int:
    """One plain-text message each, so that nobody learns the others' addresses. Returns how many went."""
    if not settings.SENDS_MAIL:
        raise Declined("This site has no mail server.")
    messages = [
        EmailMessage(single_line(subject), body, to=[address], reply_to=[reply_to] if reply_to else None)
        for address in addresses
    ]
    try:
        sent: int = get_connection().send_messages(messages)
    except OSError as error:
        raise Declined(f"The mail server failed: {error}") from None
    return sent

"""The job that hands messages to the mail server."""

import logging
import smtplib
import ssl
from collections import defaultdict
from contextlib import suppress
from email.header import Header

from django.core.mail import EmailMessage, get_connection
from django.core.mail.backends.base import BaseEmailBackend
from django.db.models import QuerySet

from sciboard.errors import Declined
from sciboard.jobs.attempts import Attempt, TryLater
from sciboard.jobs.kinds import Outcome, job_kind
from sciboard.mail.models import Message
from sciboard.text import single_line

logger = logging.getLogger(__name__)

#: After each failed attempt. Servers that greylist want a few minutes.
_PAUSES_SECONDS = (10, 60, 300, 1200)
_FIRST_PERMANENT_CODE = 500
_SILENT = "the mail server did not respond in time"


@job_kind("mail")
def deliver(attempt: Attempt, *, total: int) -> Outcome:
    unsent = attempt.job.messages.all()
    if attempt.job.attempts == 1:
        unsent.update(is_refused=False)
    _send_each(attempt, unsent.filter(is_refused=False), total)
    if not unsent.exists():
        return {"message": "The message is sent." if total == 1 else f"All {total:,} messages are sent."}
    if unsent.filter(is_refused=False).exists() and attempt.job.attempts <= len(_PAUSES_SECONDS):
        raise TryLater(_report(unsent, total), _PAUSES_SECONDS[attempt.job.attempts - 1])
    raise Declined(_report(unsent, total))


def _send_each(attempt: Attempt, messages: QuerySet[Message], total: int) -> None:
    server = get_connection()
    try:
        for done, message in enumerate(messages.all(), start=total - messages.count()):
            attempt.progress("Sending", done, total)
            try:
                server.open()
            except OSError as error:
                logger.error("The mail server failed: %s", error)
                messages.update(problem=_server_problem(error))
                return
            _send(server, message)
    finally:
        _hang_up(server)


def _send(server: BaseEmailBackend, message: Message) -> None:
    try:
        server.send_messages([_written(message)])
    except (OSError, ValueError) as error:
        problem, is_refused = _message_problem(error)
        Message.objects.filter(pk=message.pk).update(problem=problem, is_refused=is_refused)
        # The next message gets a connection that this one has not upset.
        _hang_up(server)
    else:
        message.delete()


def _written(message: Message) -> EmailMessage:
    subject = message.subject
    headers: dict[str, str] = {}
    if "=?" in subject:
        # Sent as it is, a reader would decode it, into line breaks too.
        subject = " ".join(Header(subject, "utf-8", header_name="Subject").encode().split())
    if message.unsubscribe_url:
        headers = {
            "List-Unsubscribe": f"<{message.unsubscribe_url}>",
            "List-Unsubscribe-Post": "List-Unsubscribe=One-Click",
            "Auto-Submitted": "auto-generated",
        }
    reply_to = [message.reply_to] if message.reply_to else None
    return EmailMessage(subject, message.body, to=[message.to], reply_to=reply_to, headers=headers)


def _hang_up(server: BaseEmailBackend) -> None:
    with suppress(OSError):
        server.close()


def _server_problem(error: OSError) -> str:
    if isinstance(error, smtplib.SMTPAuthenticationError):
        return "the mail server refused the site’s login"
    if isinstance(error, ssl.SSLError):
        return "no secure connection to the mail server could be made"
    if _is_timeout(error):
        return _SILENT
    return "the mail server is unavailable"


def _message_problem(error: OSError | ValueError) -> tuple[str, bool]:
    """In words, and whether it is for good."""
    match error:
        case smtplib.SMTPRecipientsRefused(recipients=recipients):
            [(code, reply)] = recipients.values()
            refused = "the address"
        case smtplib.SMTPResponseException(smtp_code=code, smtp_error=said):
            reply = said if isinstance(said, bytes) else said.encode()
            refused = (
                "the site’s own address" if isinstance(error, smtplib.SMTPSenderRefused) else "the message"
            )
        case ValueError():
            return "mail cannot be written to such an address", True
        case _:
            return _SILENT if _is_timeout(error) else "the connection to the mail server broke", False
    words = single_line(reply.decode(errors="replace"))[:200]
    return f"the mail server refused {refused} (“{words}”)", code >= _FIRST_PERMANENT_CODE


def _is_timeout(error: Exception) -> bool:
    """smtplib reports a reply that never came as a closed connection."""
    return isinstance(error, TimeoutError) or isinstance(error.__context__, TimeoutError)


def _report(unsent: QuerySet[Message], total: int) -> str:
    by_problem = defaultdict(list)
    for address, problem in unsent.values_list("to", "problem"):
        by_problem[problem].append(address)
    lines = [
        f"The mail could not be sent to {', '.join(to)}: {problem}." for problem, to in by_problem.items()
    ]
    sent = total - unsent.count()
    return "\n".join([*lines, f"It was sent to the other {sent:,}."] if sent else lines)

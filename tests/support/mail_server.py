"""A real SMTP server on loopback."""

import asyncio
from email import message_from_bytes, policy

import pytest
from aiosmtpd.controller import Controller

from tests.support.site import free_port


class MailServer:
    def __init__(self, **options):
        self.port = free_port()
        self.messages = []
        #: The reply to RCPT, by address.
        self.refusals = {}
        #: The addresses at which it falls silent.
        self.hangs_at = set()
        self._controller = Controller(
            self, hostname="127.0.0.1", port=self.port, server_hostname="localhost", **options
        )

    @property
    def recipients(self):
        return [message["To"] for message in self.messages]

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address in self.hangs_at:
            await asyncio.Event().wait()
        if address in self.refusals:
            return self.refusals[address]
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        self.messages.append(message_from_bytes(envelope.content, policy=policy.default))
        return "250 OK"

    def __enter__(self):
        self._controller.start()
        return self

    def __exit__(self, *_):
        self._controller.stop()


@pytest.fixture
def mail_server(settings):
    with MailServer() as server:
        settings.SENDS_MAIL, settings.EMAIL_BACKEND = True, "django.core.mail.backends.smtp.EmailBackend"
        settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", server.port
        yield server

"""Using the organizer panel as a browser does."""

import re

from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from sciboard.jobs.models import Lane
from tests.support.builders import client_of, make_organizer, work


class Panel:
    def __init__(self, slug, user):
        self.slug, self.user, self.client = slug, user, client_of(user)

    @classmethod
    def of(cls, phase):
        return cls(phase.competition.slug, make_organizer(phase))

    def url(self, route, *keys):
        return reverse(route, args=[self.slug, *keys])

    def get(self, route, *keys, **query):
        return _text(self.client.get(self.url(route, *keys), query))

    def post(self, route, *keys, **values):
        """The page that it leads to. Bytes are sent as files."""
        sent = {
            name: SimpleUploadedFile("upload", value) if isinstance(value, bytes) else value
            for name, value in values.items()
        }
        return _text(after_jobs(self.client, self.client.post(self.url(route, *keys), sent, follow=True)))


def after_jobs(client, response):
    """What a page that follows a job turns into, once a worker has run it."""
    work(Lane.GENERAL)
    address = response.redirect_chain[-1][0] if response.redirect_chain else ""
    return client.get(address, follow=True) if "job=" in address or "/jobs/" in address else response


def followed_jobs(client, page):
    """The jobs that a page shows, as it updates them once a worker has run them."""
    work(Lane.GENERAL)
    addresses = re.findall(r'hx-get="(/jobs/[\w-]+/)', page)
    return "".join(_text(client.get(address, headers={"HX-Request": "true"})) for address in addresses)


def _text(response):
    assert response.status_code == 200
    return response.text

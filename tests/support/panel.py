"""Using the organizer panel as a browser does."""

from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from tests.support.builders import client_of, make_organizer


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
        return _text(self.client.post(self.url(route, *keys), sent, follow=True))


def _text(response):
    assert response.status_code == 200
    return response.text

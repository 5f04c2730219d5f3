"""Reading a page as a person would."""

import html
import re

from django.test import Client
from django.urls import reverse
from django.utils.html import strip_tags


def phase_page(route, phase, client=None, **query):
    return (client or Client()).get(reverse(route, args=[phase.competition.slug, phase.slug]), query)


def words_of(response):
    assert response.status_code == 200
    return " ".join(html.unescape(strip_tags(response.text.replace("<", " <"))).split())


def listed_ids(response):
    return re.findall(r"\bItem (\S+)", words_of(response))

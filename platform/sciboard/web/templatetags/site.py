"""Filters and tags that every template has."""

import shlex
from datetime import UTC, datetime
from urllib.parse import urljoin
from zoneinfo import ZoneInfo

from django import template
from django.conf import settings
from django.urls import reverse
from django.utils import timezone
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe

from sciboard.text import isolated
from sciboard.web.addresses import absolute_url
from sciboard.web.markdown import markdown_as_html
from sciboard.web.maths import with_maths
from scoring.metric import Formats, rounded_text, written_score

register = template.Library()
register.filter(isolated)
_ZONE_NAMES = {"Etc/GMT+12": "Anywhere on Earth"}


@register.filter
def markdown(text: str, images_url: str = "") -> SafeString:
    return mark_safe(markdown_as_html(text, images_url))


@register.filter
def maths(text: object) -> SafeString:
    """Plain text, with its line breaks and with its TeX as maths."""
    return mark_safe(with_maths(str(text)))


@register.simple_tag
def site_name() -> str:
    return settings.SITE_NAME


@register.filter
def score(value: float | None, shown_by: Formats) -> str:
    return shown_by.format(value)


register.filter(written_score)


@register.filter
def rounded(value: float, digits: int) -> str:
    return rounded_text(value, digits)


@register.simple_tag
def percent(part: float, whole: float = 1) -> str:
    """Django's `widthratio` would round a half to the even number."""
    return f"{rounded_text(part / whole, 0, 100)}%"


@register.filter
def moment(when: datetime) -> SafeString:
    """A time in UTC. With JavaScript, the reader's local time is added."""
    utc = when.astimezone(UTC)
    return format_html('<time datetime="{}">{}</time>', utc.isoformat(), f"{utc.day} {utc:%b %Y, %H:%M} UTC")


@register.filter
def zone_name(zone: str) -> str:
    return _ZONE_NAMES.get(zone) or zone.replace("_", " ")


@register.filter
def moment_in(when: datetime, zone: str) -> SafeString:
    """A time as the organizers announced it, and then as `moment` gives it."""
    there = when.astimezone(ZoneInfo(zone))
    if not there.utcoffset():
        return moment(when)
    return format_html(
        "{} {}, which is {}", f"{there.day} {there:%b %Y, %H:%M}", zone_name(zone), moment(when)
    )


@register.filter
def is_ahead(when: datetime) -> bool:
    return when > timezone.now()


@register.simple_tag
def sends_mail() -> bool:
    return settings.SENDS_MAIL


@register.simple_tag
def has_sign_in_providers() -> bool:
    return bool(settings.SOCIALACCOUNT_PROVIDERS)


@register.simple_tag
def site_staff() -> str:
    """Whom to ask, with their address if the site gives one."""
    if not settings.CONTACT_EMAIL:
        return "the site’s staff"
    return format_html('the site’s staff (<a href="mailto:{0}">{0}</a>)', settings.CONTACT_EMAIL)


@register.simple_tag(takes_context=True)
def absolute(context: template.RequestContext, path: str) -> str:
    return absolute_url(context.request, path)


@register.simple_tag(takes_context=True)
def client_target(context: template.RequestContext, competition_slug: str, phase_slug: str) -> str:
    """The options with which `sciboard-client` finds a phase of this site."""
    url = absolute_url(context.request, "/").rstrip("/")
    return shlex.join(["--url", url, "--competition", competition_slug, "--phase", phase_slug])


@register.simple_tag(takes_context=True)
def tab(
    context: template.RequestContext, label: str, route: str, *arguments: object, folders: str = ""
) -> SafeString:
    """A link that marks itself on its own page, and on the pages in the `folders` beside it."""
    url, path = reverse(route, args=arguments), context.request.path
    if path != url and not path.startswith(tuple(urljoin(url, f"../{name}/") for name in folders.split())):
        return format_html('<a href="{}">{}</a>', url, label)
    return format_html('<a href="{}" aria-current="{}">{}</a>', url, "page" if path == url else "true", label)

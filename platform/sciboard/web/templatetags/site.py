"""Filters and tags that every template has."""

from datetime import UTC, datetime

import nh3
from django import template
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe
from markdown_it import MarkdownIt

from scoring import Benchmark

register = template.Library()
_markdown = MarkdownIt("js-default")


@register.filter
def markdown(text: str) -> SafeString:
    return mark_safe(nh3.clean(_markdown.render(text), link_rel="noopener noreferrer nofollow"))


@register.filter
def score(value: float | None, benchmark: Benchmark) -> str:
    return benchmark.format(value)


@register.filter
def moment(when: datetime) -> SafeString:
    """A time in UTC. With JavaScript, the reader's local time is added."""
    utc = when.astimezone(UTC)
    return format_html('<time datetime="{}">{}</time>', utc.isoformat(), f"{utc.day} {utc:%b %Y, %H:%M} UTC")


@register.simple_tag(takes_context=True)
def tab(context: template.RequestContext, label: str, route: str, *arguments: object) -> SafeString:
    """A link that marks itself on its own page."""
    url = reverse(route, args=arguments)
    link = '<a href="{}" aria-current="page">{}</a>' if url == context.request.path else '<a href="{}">{}</a>'
    return format_html(link, url, label)

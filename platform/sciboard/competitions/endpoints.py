"""The chat endpoints that organizers choose from. They only ever give a name."""

from django.conf import settings

from sciboard.config.endpoints import NamedEndpoint
from sciboard.errors import Declined


def endpoint_choices() -> list[tuple[str, str]]:
    return [(name, str(endpoint)) for name, endpoint in settings.ENDPOINTS.items()]


def endpoint_named(name: str) -> NamedEndpoint:
    if name not in settings.ENDPOINTS:
        raise Declined(f"This site has no endpoint named {name!r}. Only whoever runs the site can add one.")
    return settings.ENDPOINTS[name]

"""The check of the chat endpoints. It sends no request, since one may cost money."""

from urllib.parse import urlsplit

from django.conf import settings

from sciboard.competitions.models import Phase
from sciboard.config.endpoints import VARIABLE_PREFIX
from sciboard.operations.doctor.findings import Finding, fault, ok, warning

_THIS_MACHINE = ("localhost", "127.0.0.1", "::1")


def check_endpoints() -> Finding:
    if phase := Phase.objects.exclude(extraction_endpoint__in=["", *settings.ENDPOINTS]).first():
        name = phase.extraction_endpoint
        return fault(
            f"The phase {phase.slug} of {phase.competition.slug} needs the missing endpoint {name}.",
            f"Set {VARIABLE_PREFIX}{name.upper()}_URL and _MODEL, or choose another in the phase's settings.",
        )
    if not settings.ENDPOINTS:
        return ok(f"The site calls no model. {VARIABLE_PREFIX}NAME_URL and _MODEL name one.")
    for endpoint in settings.ENDPOINTS.values():
        address = urlsplit(endpoint.url)
        if address.scheme == "http" and address.hostname not in _THIS_MACHINE:
            return warning(
                f"Hidden gold and any key travel unencrypted to {endpoint}.",
                "Give its https address, unless the network in between is your own.",
            )
    return ok(f"The site may call {'; '.join(map(str, settings.ENDPOINTS.values()))}. None was tried.")

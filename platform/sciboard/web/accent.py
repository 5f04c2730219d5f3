"""A chosen colour as a style sheet, made legible on the light page and on the dark one."""

import colorsys
import re

from django.http import Http404, HttpRequest, HttpResponse
from django.views.decorators.cache import cache_control

#: That of site.css.
DEFAULT_ACCENT = "#1f5799"
#: WCAG asks for 4.5. The rest allows for the tints that lie over a board's rows.
_CONTRAST = 5.5
_LIGHT_PAPER, _DARK_PAPER = "fdfcfa", "16181c"
_STEPS = 100

_Colour = tuple[float, ...]


@cache_control(public=True, max_age=24 * 3600)
def accent_sheet(request: HttpRequest, colour: str) -> HttpResponse:
    """A file of its own, since the content security policy allows no inline style."""
    if not re.fullmatch(r"[0-9a-fA-F]{6}", colour):
        raise Http404
    light, dark = _rule(colour, _LIGHT_PAPER, extreme=0), _rule(colour, _DARK_PAPER, extreme=1)
    sheet = f"{light}\n@media (prefers-color-scheme: dark) {{ {dark} }}\n"
    return HttpResponse(sheet, content_type="text/css")


def _rule(colour: str, paper: str, *, extreme: int) -> str:
    """Keeps the hue, and moves the lightness towards `extreme` no further than it must."""
    hue, lightness, saturation = colorsys.rgb_to_hls(*_channels(colour))
    for step in range(_STEPS + 1):
        accent = colorsys.hls_to_rgb(hue, lightness + (extreme - lightness) * step / _STEPS, saturation)
        shade = tuple(0.1 * own + 0.9 * under for own, under in zip(accent, _channels(paper), strict=True))
        darker, lighter = sorted(map(_luminance, (accent, shade)))
        if (lighter + 0.05) / (darker + 0.05) >= _CONTRAST:
            break
    return f":root {{ --accent: {_written(accent)}; --accent-shade: {_written(shade)}; }}"


def _channels(colour: str) -> _Colour:
    return tuple(byte / 255 for byte in bytes.fromhex(colour))


def _written(colour: _Colour) -> str:
    return "#" + bytes(round(255 * channel) for channel in colour).hex()


def _luminance(colour: _Colour) -> float:
    red, green, blue = (one / 12.92 if one <= 0.04045 else ((one + 0.055) / 1.055) ** 2.4 for one in colour)
    return float(0.2126 * red + 0.7152 * green + 0.0722 * blue)

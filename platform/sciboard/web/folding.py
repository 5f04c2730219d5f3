"""The form in which every search box compares text."""

import re
import unicodedata

from anyascii import anyascii

# Latin letters, accents, dashes and quotes. Other scripts stay: as "a", an "α" would be found everywhere.
_HAS_A_PLAIN_SPELLING = re.compile("[\u00c0-\u036f\u1e00-\u1eff\u200b-\u201f]+")


def folded(text: str) -> str:
    """Without case and accents, so that "lodz" finds "Łódź"."""
    if text.isascii():
        return text.lower()
    decomposed = unicodedata.normalize("NFKD", text)
    return _HAS_A_PLAIN_SPELLING.sub(lambda found: anyascii(found[0]), decomposed).casefold()

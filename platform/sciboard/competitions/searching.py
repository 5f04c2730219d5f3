"""Finding items by the words in them."""

from collections.abc import Sequence

from sciboard.competitions.gold import load_gold
from sciboard.competitions.models import GoldVersion
from sciboard.web.caching import cached_by
from sciboard.web.folding import folded
from scoring import Item


def with_words(words: str, texts: Sequence[str], positions: list[int]) -> list[int]:
    """Those of the positions whose folded text holds every word."""
    # A long word is likely to leave the fewest for the others.
    for word in sorted(set(folded(words).split()), key=len, reverse=True):
        positions = [at for at in positions if word in texts[at]]
    return positions


def search_gold(version: GoldVersion, words: str) -> Sequence[Item]:
    """The item whose id was typed, then those that hold every word in any field, hidden or not."""
    gold, typed_id = load_gold(version), words.strip()
    if not typed_id:
        return gold.items
    found = with_words(words, _whole_texts(version), list(range(len(gold.items))))
    return sorted((gold.items[at] for at in found), key=lambda item: item.id != typed_id)


@cached_by(lambda version: version.items_file, 2)
def _whole_texts(version: GoldVersion) -> list[str]:
    return [
        folded(" ".join(map(str, (item.id, *item.answers, *item.fields.values()))))
        for item in load_gold(version).items
    ]

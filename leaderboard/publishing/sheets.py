"""The tables of a data set paper: the splits' sizes, and their categories."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from leaderboard.exports.sheet import Heading, Provenance, Sheet, SheetCell
from leaderboard.publishing.counts import Distribution, SplitCounts
from sciboard.competitions.models import Part, Track


@dataclass(frozen=True, kw_only=True)
class _TrackProvenance(Provenance):
    #: By split.
    gold_versions: dict[str, int]

    @property
    def notes(self) -> list[str]:
        return [self.signature]


def track_provenance(track: Track, splits: Sequence[SplitCounts]) -> Provenance:
    versions = {split.name: split.gold_version for split in splits}
    return _TrackProvenance(
        competition=track.competition.title,
        phase=track.slug,
        is_sample=track.competition.is_sample,
        part=Part.ALL,
        gold_version=None,
        signature="Gold versions: " + ", ".join(f"{name} v{number}" for name, number in versions.items()),
        gold_versions=versions,
    )


def sizes_sheet(provenance: Provenance, splits: Sequence[SplitCounts]) -> Sheet:
    lines = [(split.name, [split.total.images, split.total.items]) for split in splits]
    total = [sum(split.total.images for split in splits), sum(split.total.items for split in splits)]
    headings = {"split": "Split", "images": "Images", "questions": "Questions"}
    return _sheet(provenance, "Images and questions in each split.", headings, lines, [("Total", total)])


def distribution_sheet(provenance: Provenance, distribution: Distribution) -> Sheet:
    unit = distribution.unit
    by_split = {f"{unit}.{name}": name for name in distribution.splits}
    headings = {"category": distribution.label, **by_split, unit: "Total"}
    lines = [(category, [*counts, sum(counts)]) for category, counts in distribution.counts.items()]
    description = f"{distribution.title}. Each may be in several categories, or in none."
    return _sheet(provenance, description, headings, lines)


def _sheet(
    provenance: Provenance,
    description: str,
    headings: Mapping[str, str],
    *sections: Sequence[tuple[str, list[int]]],
) -> Sheet:
    """`headings` has each field's label. A line is a name and its counts."""
    return Sheet(
        provenance=provenance,
        description=description,
        headings=[Heading(label, is_text=not at) for at, label in enumerate(headings.values())],
        sections=[
            [[SheetCell(name), *(SheetCell(f"{count:,}") for count in counts)] for name, counts in section]
            for section in sections
        ],
        sources=[],
        fields=list(headings),
        records=[
            dict(zip(headings, (name, *counts), strict=True))
            for section in sections
            for name, counts in section
        ],
    )

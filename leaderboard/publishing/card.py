"""The data card: what the site knows of where the items came from, and what it does not."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import yaml
from django.template.loader import render_to_string
from django.utils.text import slugify

from leaderboard.exports.formats import markdown_text
from leaderboard.publishing.parquet import Tables
from leaderboard.publishing.public_parts import PublicPart
from sciboard.competitions.gold import current_version
from sciboard.competitions.inputs import input_fields
from sciboard.competitions.models import Split, Track
from sciboard.spreadsheets import csv_text
from sciboard.text import single_line
from scoring import Item
from scoring.benchmarks.fields import text_of
from scoring.datasets import image_names
from scoring.datasets.drafted import status_of
from scoring.drafting.questions import has_question_types
from scoring.drafting.records import MODEL_FIELD, PROMPT_FIELD, Status

_NOT_STATED = "Not stated"
_LINES_IN_A_TABLE = 30
_CHECKS: dict[str, str] = {
    Status.CONFIRMED: "Checked by a person, and left as drafted",
    Status.EDITED: "Checked by a person, and changed",
    Status.WRITTEN: "Written by a person",
    Status.DRAFTED: "Only model-drafted: nobody has checked them",
}
#: The hub's identifiers, by the slug of a licence's usual name.
_HUB_LICENCES = {
    slugify(name): name
    for name in (
        *("mit", "apache-2.0", "cc0-1.0", "cc-by-3.0", "cc-by-sa-3.0", "cc-by-nc-sa-3.0"),
        *(f"cc-by{terms}-4.0" for terms in ("", "-sa", "-nc", "-nd", "-nc-sa", "-nc-nd")),
    )
}


@dataclass(frozen=True)
class Origin:
    """Of one item. What is not known is empty."""

    credit: str
    address: str
    source: str
    licence: str
    model: str
    prompt_version: str
    status: str


def origins_of(parts: Iterable[PublicPart]) -> list[Origin]:
    return [_origin(part.split, item) for part in parts for item in part.items]


def sources_csv(origins: Iterable[Origin]) -> str:
    counts = Counter((one.credit, one.address, one.source, one.licence) for one in origins)
    lines = ([*(text or _NOT_STATED for text in texts), count] for texts, count in sorted(counts.items()))
    return "\ufeff" + csv_text([["credit", "address", "source", "licence", "items"], *lines])


def data_card(
    track: Track, parts: Mapping[str, PublicPart], tables: Tables, origins: Sequence[Origin], address: str
) -> str:
    """`parts` are given by their names in the folder."""
    competition, benchmark = track.competition, track.benchmark
    title = single_line(competition.title) + " (sample data)" * competition.is_sample
    front_matter = {
        "pretty_name": title,
        "license": _hub_licence({one.licence for one in origins}),
        "configs": [
            {
                "config_name": "default",
                "data_files": [{"split": name, "path": f"data/{name}-*.parquet"} for name in parts],
            }
        ],
    }
    statuses = Counter(one.status for one in origins)
    credits_ = {(one.credit, one.address) for one in origins if one.credit or one.address}
    context = {
        "front_matter": yaml.safe_dump(front_matter, sort_keys=False, allow_unicode=True),
        "title": markdown_text(title),
        "is_sample": competition.is_sample,
        "summary": markdown_text(competition.summary),
        "benchmark": markdown_text(benchmark.title),
        "address": address,
        "splits": [_split_line(name, part) for name, part in parts.items()],
        "withheld": sum(part.withheld for part in parts.values()),
        "id_column": markdown_text(benchmark.id_field),
        "answer_column": markdown_text(benchmark.answer_field),
        "answers_column": markdown_text(tables.answers_column or ""),
        "image_columns": [list(map(markdown_text, pair)) for pair in tables.image_columns.items()],
        "credits": len(credits_),
        "uncredited": sum(not (one.credit or one.address) for one in origins),
        "sources": _counted((one.source,) for one in origins),
        "licences": _counted((one.licence,) for one in origins),
        "models": _counted((one.model, one.prompt_version) for one in origins if one.model),
        "without_model": sum(not one.model and one.status != Status.WRITTEN for one in origins),
        "checks": [(label, statuses[status]) for status, label in _CHECKS.items()],
        "checked": statuses[Status.CONFIRMED] + statuses[Status.EDITED],
        "changed": statuses[Status.EDITED],
        "unknown_checks": statuses[""],
        "items": len(origins),
    }
    return render_to_string("leaderboard/publishing/README.md", context)


def _origin(split: Split, item: Item) -> Origin:
    """Of a hidden item's other fields, only those that drafting writes are read, to be counted."""
    benchmark, inputs = split.benchmark, input_fields(split, item)
    fields = item.fields if split.gold_is_public or has_question_types(benchmark) else inputs
    view = benchmark.view(inputs)

    def stated(*names: str) -> str:
        return next(filter(None, (single_line(text_of(fields.get(name))) for name in names)), "")

    return Origin(
        credit=single_line(view.credit),
        address=view.credit_url,
        source=stated("source_dataset"),
        licence=stated("licence", "license") or single_line(view.licence),
        model=stated(MODEL_FIELD),
        prompt_version=stated(PROMPT_FIELD),
        status=status_of(benchmark, item) or "",
    )


def _hub_licence(licences: set[str]) -> str:
    if licences == {""}:
        return "unknown"
    known = {_HUB_LICENCES.get(slugify(licence), "other") for licence in licences}
    return known.pop() if len(known) == 1 else "other"


def _split_line(name: str, part: PublicPart) -> dict[str, object]:
    split = part.split
    named = {image for item in part.items for image in image_names(split.benchmark, item)}
    stored = set(split.images.values_list("name", flat=True))
    return {
        "name": markdown_text(name),
        "items": len(part.items),
        "images": len(named & stored),
        "lacking": len(named - stored),
        "has_answers": split.gold_is_public,
        "version": current_version(split).number,
    }


def _counted(keys: Iterable[tuple[str, ...]]) -> list[str]:
    """The lines of a Markdown table, with the largest count first."""
    counts = sorted(Counter(keys).items(), key=lambda pair: (-pair[1], pair[0]))
    lines = [
        [*(markdown_text(text) or _NOT_STATED for text in key), f"{count:,}"]
        for key, count in counts[:_LINES_IN_A_TABLE]
    ]
    if rest := counts[_LINES_IN_A_TABLE:]:
        lines.append([*[f"{len(rest):,} others"] * len(rest[0][0]), f"{sum(count for _, count in rest):,}"])
    return [f"| {' | '.join(line)} |" for line in lines]

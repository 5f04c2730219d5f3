"""A split's items as they leave the site: in downloads, on pages and in prompts."""

from collections.abc import Mapping
from typing import Any

from sciboard.competitions.models import Split
from sciboard.competitions.parts import items_as_given_out
from scoring import Item


def input_names(split: Split) -> tuple[str, ...]:
    """The benchmark's declared inputs alone, since any other field may give the answer away."""
    benchmark = split.benchmark
    gives_optional = split.gives_optional_inputs or split.gold_is_public
    return (*benchmark.input_fields, *(benchmark.optional_input_fields if gives_optional else ()))


def input_fields(split: Split, item: Item) -> dict[str, Any]:
    return {name: item.fields[name] for name in input_names(split) if name in item.fields}


def without_gold(split: Split, item: Item) -> Item:
    """Whatever is worked out from this tells no more than the inputs that teams download."""
    return Item(item.id, (), input_fields(split, item))


def input_records(split: Split) -> list[dict[str, Any]]:
    """What teams download. With public gold, that is the whole of each item."""
    benchmark = split.benchmark
    if split.gold_is_public:
        return [gold_record(split, item) for item in items_as_given_out(split)]
    aliases = dict(split.images.values_list("name", "alias"))
    return [
        {benchmark.id_field: item.id, **_with_image_aliases(split, input_fields(split, item), aliases)}
        for item in items_as_given_out(split)
    ]


def gold_record(split: Split, item: Item) -> dict[str, Any]:
    """The item as a gold file has it."""
    answer = split.benchmark.gold_value(item)
    return {split.benchmark.id_field: item.id, **item.fields, split.benchmark.answer_field: answer}


def _with_image_aliases(split: Split, fields: dict[str, Any], aliases: Mapping[str, str]) -> dict[str, Any]:
    """An image that was never uploaded has no alias, and is left without a name."""
    for name in fields.keys() & set(split.benchmark.image_fields):
        value = fields[name]
        fields[name] = (
            [aliases.get(str(one)) for one in value] if isinstance(value, list) else aliases.get(str(value))
        )
    return fields

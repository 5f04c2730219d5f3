"""Checking a manifest against its model, with errors that name the key."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, Field, ValidationError, ValidationInfo

from sciboard.bundles.folder import Bundle
from sciboard.bundles.plain_yaml import key_path, read_yaml
from sciboard.errors import Declined
from scoring import Problem, Refusal

_MOST_PROBLEMS = 10
_PLAIN_WORDS = {
    "extra_forbidden": "There is no such key",
    "missing": "This key is required",
    "model_type": "Input should be lines of the form `key: value`",
}

Model = TypeVar("Model", bound=BaseModel)


def from_bundle(read: Callable[[Bundle, str], object]) -> BeforeValidator:
    """Replaces a file's name with what `read` makes of it."""

    def validate(name: object, info: ValidationInfo) -> object:
        if not isinstance(name, str):
            raise ValueError("Input should be the name of a file in the bundle")
        assert isinstance(info.context, Bundle)
        try:
            return read(info.context, name)
        except Declined as reason:
            raise ValueError(str(reason)) from None

    return BeforeValidator(validate)


BundlePath = Annotated[Path, from_bundle(Bundle.path)]
BundleText = Annotated[str, from_bundle(Bundle.text)]
Count = Annotated[int, Field(ge=0, lt=2**31)]


def read_manifest(bundle: Bundle, model: type[Model], *, strict: bool = True) -> Model:
    name = bundle.manifest.name
    try:
        return model.model_validate(read_yaml(bundle.text(name), name, strict=strict), context=bundle)
    except ValidationError as invalid:
        raise Refusal(*(_problem(name, error) for error in invalid.errors()[:_MOST_PROBLEMS])) from None


def _problem(file_name: str, error: Any) -> Problem:
    what = _PLAIN_WORDS.get(error["type"], error["msg"]).removeprefix("Value error, ").removesuffix(".")
    return Problem(f"{what}.", where=f"{file_name}, {key_path(error['loc'])}")

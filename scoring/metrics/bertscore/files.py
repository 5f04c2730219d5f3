"""Find or download the model's files, and prove that they are this model's."""

import hashlib
import os
from dataclasses import dataclass
from pathlib import Path

from scoring.benchmark import Progress
from scoring.errors import ModelUnavailable
from scoring.hub_progress import reporting_bar
from scoring.limits import MB
from scoring.metrics.bertscore.spec import DEFAULT_MODEL, Model

FOLDER_VARIABLE = "SCIBOARD_MODEL_DIR"


@dataclass(frozen=True)
class ModelFiles:
    config: Path
    tokenizer: Path
    weights: Path


def fetch_model(progress: Progress, model: Model = DEFAULT_MODEL) -> ModelFiles:
    """The network is used only for a file that is absent or damaged, and never with a folder copy."""
    if copies := os.environ.get(FOLDER_VARIABLE):
        root = Path(copies).expanduser()
        # Unlike `Path.is_dir`, this raises nothing where access is denied.
        folder = root / model.name if os.path.isdir(root / model.name) else root  # noqa: PTH112
        return ModelFiles(*(_from_folder(model, folder / name, progress) for name in model.sha256))
    return ModelFiles(*(_from_hub(model, name, progress) for name in model.sha256))


def _from_folder(model: Model, path: Path, progress: Progress) -> Path:
    if fault := _fault(model, path, progress):
        raise ModelUnavailable(
            f"{FOLDER_VARIABLE} does not hold {model.name}: {fault}. {_how_to_copy(model)}"
        )
    return path


def _from_hub(model: Model, name: str, progress: Progress) -> Path:
    from huggingface_hub import try_to_load_from_cache

    # bert-score asks for the model by its short name, which the cache files separately.
    found = (
        try_to_load_from_cache(repo, name, revision=model.revision) for repo in (model.repository, model.name)
    )
    copies = [Path(path) for path in found if isinstance(path, str)]
    for path in copies:
        if not _fault(model, path, progress):
            return path
    path = _download(model, name, progress, again=bool(copies))
    if fault := _fault(model, path, progress):
        raise ModelUnavailable(f"The download of {model.name} went wrong: {fault}. {_how_to_copy(model)}")
    return path


def _download(model: Model, name: str, progress: Progress, *, again: bool) -> Path:
    from huggingface_hub import hf_hub_download

    try:
        bar = reporting_bar("Downloading the model", progress)
        return Path(
            hf_hub_download(
                model.repository, name, revision=model.revision, force_download=again, tqdm_class=bar
            )
        )
    # The hub's client lets through the errors of its HTTP library, of its Xet library and of the disk.
    except Exception as error:
        cause = str(error.__cause__ or error).partition("\n")[0].rstrip(".") or type(error).__name__
        raise ModelUnavailable(
            f"{model.name} could not be downloaded from the Hugging Face hub: {cause}. Check the connection, "
            f"and that the disk has 1.5 GB free. Or use a copy. {_how_to_copy(model)}"
        ) from error


def _how_to_copy(model: Model) -> str:
    return (
        f"On a machine with internet, run `hf download {model.repository} {' '.join(model.sha256)} "
        f"--revision {model.revision} --local-dir {model.name}`, and copy that folder here, into the one "
        f"that {FOLDER_VARIABLE} names."
    )


def _fault(model: Model, path: Path, progress: Progress) -> str | None:
    """Why the file is not the model's file of that name, if it is not."""
    digest = hashlib.sha256()
    try:
        with path.open("rb") as file:
            size = path.stat().st_size
            while chunk := file.read(32 * MB):
                digest.update(chunk)
                progress("Checking the model", file.tell(), size)
    except OSError as error:
        return f"{path} cannot be read ({error.strerror})"
    if digest.hexdigest() != model.sha256[path.name]:
        return f"{path} is damaged, or belongs to another model or revision"
    return None

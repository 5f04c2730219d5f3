"""Find or download the model's files, and prove that they are this model's."""

import hashlib
import os
from dataclasses import dataclass
from pathlib import Path

from scoring.benchmark import Progress
from scoring.errors import ModelUnavailable
from scoring.hub_progress import reporting_bar
from scoring.limits import MB
from scoring.metrics.bertscore.spec import MODEL, REVISION

FOLDER_VARIABLE = "SCIBOARD_MODEL_DIR"
REPOSITORY = f"FacebookAI/{MODEL}"
_SHA256 = {
    "config.json": "82ba49810e6441735e696033ac2512ee09da555507b2917ac3865b202d592cc3",
    "tokenizer.json": "847bbeab6174d66a88898f729d52fa8d355fafe1bea101cf960dd404581df70e",
    "model.safetensors": "047c85f0b96269cd62e6f732644f067004eebd95af5b5d35965ae2528f13bf38",
}
_HOW_TO_COPY = (
    f"On a machine with internet, run `hf download {REPOSITORY} {' '.join(_SHA256)} --revision {REVISION} "
    f"--local-dir {MODEL}`, copy that folder here, and set {FOLDER_VARIABLE} to it."
)


@dataclass(frozen=True)
class ModelFiles:
    config: Path
    tokenizer: Path
    weights: Path


def fetch_model(progress: Progress) -> ModelFiles:
    """The network is used only for a file that is absent or damaged, and never with a folder copy."""
    if folder := os.environ.get(FOLDER_VARIABLE):
        return ModelFiles(*(_from_folder(Path(folder).expanduser() / name, progress) for name in _SHA256))
    return ModelFiles(*(_from_hub(name, progress) for name in _SHA256))


def _from_folder(path: Path, progress: Progress) -> Path:
    if fault := _fault(path, progress):
        raise ModelUnavailable(f"{FOLDER_VARIABLE} does not hold {MODEL}: {fault}. {_HOW_TO_COPY}")
    return path


def _from_hub(name: str, progress: Progress) -> Path:
    from huggingface_hub import try_to_load_from_cache

    # bert-score asks for the model by its short name, which the cache files separately.
    found = (try_to_load_from_cache(repo, name, revision=REVISION) for repo in (REPOSITORY, MODEL))
    copies = [Path(path) for path in found if isinstance(path, str)]
    for path in copies:
        if not _fault(path, progress):
            return path
    path = _download(name, progress, again=bool(copies))
    if fault := _fault(path, progress):
        raise ModelUnavailable(f"The download of {MODEL} went wrong: {fault}. {_HOW_TO_COPY}")
    return path


def _download(name: str, progress: Progress, *, again: bool) -> Path:
    from huggingface_hub import hf_hub_download

    try:
        bar = reporting_bar("Downloading the model", progress)
        return Path(
            hf_hub_download(REPOSITORY, name, revision=REVISION, force_download=again, tqdm_class=bar)
        )
    # The hub's client lets through the errors of its HTTP library, of its Xet library and of the disk.
    except Exception as error:
        cause = str(error.__cause__ or error).partition("\n")[0].rstrip(".") or type(error).__name__
        raise ModelUnavailable(
            f"{MODEL} could not be downloaded from the Hugging Face hub: {cause}. Check the connection, and "
            f"that the disk has 1.5 GB free. Or use a copy. {_HOW_TO_COPY}"
        ) from error


def _fault(path: Path, progress: Progress) -> str | None:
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
    if digest.hexdigest() != _SHA256[path.name]:
        return f"{path} is damaged, or belongs to another model or revision"
    return None

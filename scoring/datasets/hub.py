"""Downloading a split from the Hugging Face hub."""

import hashlib
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from scoring.benchmark import Benchmark, Progress, no_progress
from scoring.datasets.hub_layout import access_advice, data_files, image_files
from scoring.datasets.image_paths import path_parts
from scoring.errors import Problem, Refusal
from scoring.hub_progress import reporting_bar

_TIMEOUT_SECONDS = 20
_PARALLEL_DOWNLOADS = 8


@dataclass(frozen=True)
class HubSplit:
    gold: Path
    #: A zip or a folder.
    images: Path | None


def fetch_split(
    dataset: str,
    split: str,
    *,
    benchmark: Benchmark,
    progress: Progress = no_progress,
    with_images: bool = True,
) -> HubSplit:
    """Download a split, or the data file that `split` names, with its images. Downloads are cached."""
    with _explained(dataset, access_advice(dataset, benchmark.name)):
        repository = _Repository(dataset)
        data = data_files(repository.files, split, benchmark.name)
        images = image_files(repository.files, data[0]) if with_images else []
        shards = [repository.download(file, progress) for file in data]
        gold = shards[0] if len(shards) == 1 else _join(shards)
        if len(images) == 1 and images[0].lower().endswith(".zip"):
            return HubSplit(gold, repository.download(images[0], progress))
        return HubSplit(gold, repository.download_folder(images, progress) if images else None)


class _Repository:
    """A data set at its latest commit. The hub's library is imported late, as that is slow."""

    def __init__(self, dataset: str) -> None:
        from huggingface_hub import HfApi, constants
        from huggingface_hub.hf_api import RepoFile

        self._api = HfApi()
        self._dataset = dataset
        self._commit = str(self._api.dataset_info(dataset, timeout=_TIMEOUT_SECONDS).sha)
        # Not the hub's own cache: that is made of links, which a folder of images may not follow.
        self._folder = Path(constants.HF_ASSETS_CACHE, "sciboard", dataset, self._commit)
        # The data set's info lists files too, but not all of a large one's.
        tree = self._api.list_repo_tree(dataset, recursive=True, revision=self._commit, repo_type="dataset")
        self.files = [entry.path for entry in tree if isinstance(entry, RepoFile) and path_parts(entry.path)]

    def download(self, file: str, progress: Progress, subfolder: str = "files") -> Path:
        path = self._api.hf_hub_download(
            self._dataset,
            file,
            repo_type="dataset",
            revision=self._commit,
            local_dir=self._folder / subfolder,
            tqdm_class=reporting_bar(f"Downloading {file}", progress),
        )
        return Path(path)

    def download_folder(self, files: Sequence[str], progress: Progress) -> Path:
        """A folder of just these files, so that two splits' images never meet."""
        subfolder = hashlib.sha256("\n".join(files).encode()).hexdigest()[:16]
        pool = ThreadPoolExecutor(_PARALLEL_DOWNLOADS)
        try:
            downloads = pool.map(lambda file: self.download(file, no_progress, subfolder), files)
            for done, _ in enumerate(downloads, start=1):
                progress("Downloading images", done, len(files))
        finally:
            pool.shutdown(cancel_futures=True)
        return self._folder / subfolder


def _join(shards: Sequence[Path]) -> Path:
    """One parquet file with the rows of all shards."""
    from pyarrow import ArrowException, parquet

    joined = shards[0].with_suffix(".joined.parquet")
    try:
        with parquet.ParquetWriter(joined, parquet.read_schema(shards[0])) as writer:
            for shard in shards:
                writer.write_table(parquet.read_table(shard))
    except (ArrowException, ValueError) as error:
        what = "The shards are damaged or have different columns."
        raise Refusal(Problem(what, "Name one of them, as in hf:OWNER/DATASET:FILE.")) from error
    return joined


@contextmanager
def _explained(dataset: str, advice: Sequence[Problem]) -> Iterator[None]:
    from huggingface_hub import errors

    try:
        yield
    except errors.GatedRepoError as error:
        fix = "Accept its terms on the hub, and set HF_TOKEN to a token of that account."
        raise Refusal(Problem("The data set is gated.", fix, dataset), *advice) from error
    except (errors.RepositoryNotFoundError, errors.HFValidationError) as error:
        fix = "Check the name, which is OWNER/DATASET. For a private one, set HF_TOKEN."
        raise Refusal(Problem("The hub has no such data set.", fix, dataset), *advice) from error
    except Refusal as refusal:
        raise Refusal(*refusal.problems, *advice) from refusal
    except Exception as error:  # The library's HTTP clients and its Xet client share no base error.
        reason = str(error.__cause__ or error).strip().partition("\n")[0] or type(error).__name__
        fix = "Try again, or download the files elsewhere and give their paths."
        raise Refusal(Problem(f"Downloading from the hub failed ({reason}).", fix, dataset)) from error

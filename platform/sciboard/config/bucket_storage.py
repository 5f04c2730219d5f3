"""Files in an S3 bucket. It fails as a folder does, with `OSError`."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from boto3.exceptions import Boto3Error
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError
from storages.backends.s3 import S3Storage

from scoring.limits import MB


@contextmanager
def _as_os_error() -> Iterator[None]:
    try:
        yield
    except (Boto3Error, BotoCoreError, ClientError) as error:
        raise OSError(f"The S3 storage failed: {error}") from error


class BucketStorage(S3Storage):  # type: ignore[misc]
    max_memory_size = 16 * MB
    client_config = Config(
        connect_timeout=3,
        read_timeout=20,
        retries={"mode": "standard", "total_max_attempts": 3},
        # Many S3 servers do not know Amazon's optional checksums.
        request_checksum_calculation="when_required",
        response_checksum_validation="when_required",
    )

    _save = _as_os_error()(S3Storage._save)
    delete = _as_os_error()(S3Storage.delete)
    exists = _as_os_error()(S3Storage.exists)
    listdir = _as_os_error()(S3Storage.listdir)

    @_as_os_error()
    def _open(self, name: str, mode: str = "rb") -> Any:
        file = super()._open(name, mode)
        # Download now, and not half-way through a response.
        file.seek(0)
        return file

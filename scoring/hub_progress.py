"""Report the progress of a download by the Hugging Face hub's library."""

from typing import Any

from scoring.benchmark import Progress


def reporting_bar(step: str, progress: Progress) -> Any:
    """A `tqdm_class` that draws nothing, and reports the bytes written."""
    from huggingface_hub.utils.tqdm import tqdm

    class Bar(tqdm):
        def __init__(self, *, total: int | None = None, initial: int = 0, **_: Any) -> None:
            super().__init__(total=total, initial=initial, disable=True)  # type: ignore[no-untyped-call]

        def update(self, n: float | None = 1) -> None:
            self.n += n or 0
            progress(step, int(self.n), int(self.total or self.n))

        def update_transfer(self, *_: Any, **__: Any) -> None:
            """With these two methods, the library opens no second bar for the bytes received."""
            self.update(0)

        set_transfer_postfix_str = update_transfer

    return Bar

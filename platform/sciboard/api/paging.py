"""Every list of the API is paged in the same way."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from django.db.models import QuerySet
from ninja import Field, Schema

Row = TypeVar("Row")


class PageOut(Schema):
    count: int = Field(description="The number of rows on all pages together.")
    next_page: int | None


class Paging(Schema):
    page: int = Field(1, ge=1, le=1_000_000)
    page_size: int = Field(100, ge=1, le=1000)

    def of(
        self, rows: Sequence[Row] | QuerySet[Any, Row], describe: Callable[[Row], object]
    ) -> dict[str, object]:
        return self.described_together(rows, lambda shown: list(map(describe, shown)))

    def described_together(
        self, rows: Sequence[Row] | QuerySet[Any, Row], describe: Callable[[list[Row]], Sequence[object]]
    ) -> dict[str, object]:
        """`describe` gets all of the page's rows, so that they can share their queries."""
        count = rows.count() if isinstance(rows, QuerySet) else len(rows)
        end = self.page * self.page_size
        return {
            "rows": describe(list(rows[end - self.page_size : end])),
            "count": count,
            "next_page": self.page + 1 if end < count else None,
        }

"""Files that are costly to read, and repeats that would spell out hidden answers."""

import io

import pytest
from filelock import FileLock

from sciboard.competitions.creation import add_phase, add_split, read_split
from sciboard.submissions.models import Submission
from tests.sample_files import empty_columns_parquet, jsonl, repeated_text_parquet, wide_blank_workbook
from tests.support.builders import (
    ITEMS,
    api_url,
    client_of,
    gold_bytes,
    make_phase,
    make_team,
    member_of,
    prediction_bytes,
)

pytestmark = pytest.mark.django_db
ROWS = [(f"q{n}", "A") for n in range(ITEMS)]


def uploader(phase):
    member = member_of(make_team(phase, "Alpha"))
    client = client_of(member)

    def upload(content, route="submissions"):
        return client.post(api_url(phase, route), {"file": io.BytesIO(content)})

    upload.member = member
    return upload


@pytest.fixture
def upload():
    return uploader(make_phase())


def repeated(*counts):
    """An EvalScope reviews file, with so many repeats of each item."""
    groups = [group for group, count in enumerate(counts) for _ in range(count)]
    return jsonl(
        {"index": n, "sample_score": {"group_id": group, "score": {"prediction": "A"}}}
        for n, group in enumerate(groups)
    ).encode()


def test_small_files_that_were_costly_get_their_verdict(upload):
    assert upload(wide_blank_workbook(ROWS)).status_code == 202
    assert upload(empty_columns_parquet(ROWS)).status_code == 202
    assert upload(repeated_text_parquet([item_id for item_id, _ in ROWS])).status_code == 422


@pytest.mark.parametrize(
    ("setting", "value", "named"),
    [("CHECK_SECONDS", 1, "1 s (SCIBOARD_MAX_CHECK_SECONDS)"), ("CHECK_BYTES", 2**20, "1 MB of memory")],
)
def test_a_file_past_a_limit_is_refused_with_the_limit(upload, settings, setting, value, named):
    setattr(settings, setting, value)
    rows = b"".join(b'{"id": "x%d", "prediction": "A"}\n' % n for n in range(900_000))
    response = upload(rows)
    assert (response.status_code, Submission.objects.count()) == (422, 0)
    assert named in response.json()["detail"]


@pytest.mark.parametrize("route", ["submissions", "check"])
def test_an_account_has_one_file_checked_at_a_time(upload, settings, route):
    settings.CHECK_SECONDS = 1
    with FileLock(settings.DATA_DIR / "checks" / f"{upload.member.pk}.lock"):
        response = upload(prediction_bytes(7), route)
    assert (response.status_code, response["Retry-After"]) == (429, "2")
    assert upload(prediction_bytes(7), route).status_code in {200, 202}


@pytest.mark.parametrize(
    ("counts", "while_hidden"),
    [([2**n for n in range(ITEMS)], 422), ([1] * 9 + [2], 422), ([65] * ITEMS, 422), ([64] * ITEMS, 202)],
)
def test_repeats_must_be_even_and_few_only_while_gold_is_hidden(counts, while_hidden):
    gold = gold_bytes().replace(b'"id": "q', b'"id": "')
    assert uploader(make_phase(gold=gold))(repeated(*counts)).status_code == while_hidden
    assert uploader(make_phase("open", gold=gold, public_gold=True))(repeated(*counts)).status_code == 202


@pytest.mark.parametrize(("opens_at", "is_named"), [(None, True), ("2100-01-01T00:00Z", False)])
def test_a_refusal_names_another_split_only_once_its_items_are_out(opens_at, is_named):
    phase = make_phase()
    gold = read_split(
        phase.benchmark, io.BytesIO(gold_bytes().replace(b'"q', b'"z').replace(b'"zuestion', b'"question'))
    )
    other = add_split(track=phase.split.track, name="sequel", gold=gold, actor=None)
    type(phase).objects.filter(pk=add_phase(split=other, slug="later", actor=None).pk).update(
        opens_at=opens_at
    )
    response = uploader(phase)(prediction_bytes(7).replace(b"q", b"z"), "check")
    assert (response.status_code, "sequel" in response.text) == (422, is_named)

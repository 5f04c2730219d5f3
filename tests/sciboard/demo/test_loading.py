import pytest

from sciboard.demo import loading
from sciboard.studies.models import Assignment, Kind, Study

pytestmark = pytest.mark.django_db


@pytest.mark.slow
def test_the_organizer_is_in_an_empty_study_of_each_kind(monkeypatch):
    monkeypatch.setattr(loading, "SAMPLE_BENCHMARKS", ["scivqa"])

    loading.load_demo()

    assert [(study.kind, str(study.people.get())) for study in Study.objects.all()] == [
        (kind, "organizer@example.org") for kind in Kind
    ]
    assert set(Assignment.objects.values_list("study__kind", "person__number", "judged_at")) == {
        (Kind.HUMAN, 1, None),
        (Kind.VALIDATION, 1, None),
    }

from collections import Counter

import pytest

from sciboard.errors import Declined
from sciboard.studies.people import accept
from sciboard.studies.running import set_closed, start_study
from tests.support.builders import fresh, make_phase, make_user
from tests.support.panel import Panel
from tests.support.studies import figures_gold, held, make_study, save

pytestmark = pytest.mark.django_db


@pytest.fixture
def phase():
    return make_phase(gold=figures_gold(12))


def test_everybody_gets_whole_figures_of_every_type_in_a_shuffled_order(phase):
    study, people = make_study(phase, "human", 3)

    for person in people:
        items = [one.item for one in person.assignments.all()]
        assert Counter(item.fields["figure_type"] for item in items) == {"bar": 4, "pie": 4}
        images = [item.fields["image"] for item in items]
        assert images[::2] == images[1::2]
    order = [one.item_id for one in study.assignments.all()]
    assert order != list(study.items)
    assert sorted(order) == sorted(study.items)


def test_a_seed_repeats_its_sample_within_the_filter(phase):
    def drawn(seed):
        return held(
            make_study(phase, "human", 1, sample_figures=3, seed=seed, categories=["figure_type:pie"])[0]
        )

    assert drawn(1) == drawn(1) != drawn(2)
    assert len(drawn(1)) == 6
    assert drawn(1) < {f"q{n}" for n in range(12, 24)}


def test_overlap_gives_a_share_of_the_figures_to_different_people(phase):
    _, people = make_study(phase, "human", 3, overlap_percent=25)

    assert [len(held(person)) for person in people] == [10, 10, 10]
    readers = Counter(item for person in people for item in held(person))
    assert Counter(readers.values()) == {1: 18, 2: 6}
    with pytest.raises(Declined, match="needs 2 people"):
        make_study(phase, "human", 1, overlap_percent=25)


def test_unfinished_work_is_reassigned_and_finished_work_stays(phase):
    _, (first, second, third) = make_study(phase, "human", 3)
    done, panel = first.assignments.first(), Panel.of(phase)
    save(done, picked="A")

    panel.post("organize_study_reassign", first.pk, to=second.pk)
    assert (held(first), len(held(second)), len(held(third))) == ({done.item_id}, 15, 8)
    panel.post("organize_study_remove_person", second.pk)
    assert (len(held(first)), held(second), len(held(third))) in [(12, set(), 12), (13, set(), 11)]


def test_nobody_answers_a_figure_whose_gold_they_were_ever_assigned(phase):
    _, validators = make_study(phase, "validation")
    seen = [held(person) for person in validators]
    Panel.of(phase).post("organize_study_reassign", validators[0].pk, to=validators[1].pk)

    study, people = make_study(phase, "human", [person.user for person in validators])

    assert [held(person) for person in people] == [seen[1], set()]
    assert "Unassigned items: 12" in Panel.of(phase).get("organize_study", study.pk)


def test_a_validator_who_takes_a_bare_link_loses_the_figures_they_saw(phase):
    _, [validator] = make_study(phase, "validation", 1, sample_figures=6)
    study = start_study(phase=phase, kind="human", title="Human", addresses=[], links=2, actor=None)

    accept(person=study.people.first(), user=validator.user)

    assert held(study.people.first()).isdisjoint(held(validator))
    assert held(validator) <= held(study.people.last())


def test_gold_waits_until_its_figures_can_no_longer_be_answered(phase):
    user = make_user()
    human, [answerer] = make_study(phase, "human", [user])
    assert held(make_study(phase, "validation", [user])[1][0]) == set()

    set_closed(study=human, is_closed=True, actor=None)
    assert len(held(make_study(phase, "validation", [user])[1][0])) == 24

    set_closed(study=human, is_closed=False, actor=None)
    assignment = answerer.assignments.first()
    assert "cannot answer it" in save(assignment, picked="A").text
    assert fresh(assignment).judged_at is None

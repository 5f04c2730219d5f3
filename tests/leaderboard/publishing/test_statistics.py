import json
from xml.etree import ElementTree

import pytest
from django.test import Client
from django.urls import reverse

from sciboard.competitions.models import Competition
from sciboard.studies.human_performance import publish_row
from tests.needs import shared_data
from tests.support.builders import client_of, fresh, make_organizer, make_phase, work
from tests.support.pages import words_of
from tests.support.publishing import add_split_without_phase, make_track, record
from tests.support.studies import figures_gold, judge_all, make_study

pytestmark = pytest.mark.django_db

TRAIN = [
    *(record(1, n, figure_type="Bar chart, line chart", compound=True, figs_numb="10") for n in range(3)),
    record(2, compound="True", figs_numb=2.0),
    record(3),
]
TEST = [record(4), record(4, 1, qa_pair_type="unanswerable")]


def get(track, suffix=None, client=None, **query):
    keys = [track.competition.slug, track.pk, *filter(None, [suffix])]
    return (client or Client()).get(reverse("track_statistics" + "_file" * bool(suffix), args=keys), query)


def rows(track, client=None, **query):
    return [tuple(row.values()) for row in get(track, "json", client, **query).json()["rows"]]


def labels(track, by):
    svg = ElementTree.fromstring(get(track, "svg", by=by).content)
    return [text.text for text in svg.iter("{http://www.w3.org/2000/svg}text")]


def test_the_real_gold_gives_the_papers_table_4():
    files = {"validation": "validation_2025-03-27_18-34-44", "test": "test_2025-07-03_09-01"}
    track = make_track(
        {name: json.loads(shared_data(f"scivqa/{file}.json").read_bytes()) for name, file in files.items()}
    )
    assert rows(track) == [("validation", 240, 1680), ("test", 600, 4200), ("Total", 840, 5880)]
    assert rows(track, by="compound") == [("No", 151, 346, 497), ("Yes", 89, 254, 343)]
    assert rows(track, by="figs_numb")[:2] == [("1", 1, 0, 1), ("2", 43, 153, 196)]


def test_the_sizes_download_in_every_format():
    track = make_track({"train": TRAIN, "test": TEST})
    assert get(track, "csv").content.decode("utf-8-sig").splitlines()[3].startswith("Total,4,7,")
    assert "| train | 3 | 5 |" in get(track, "md").text
    assert "test & 1 & 2 \\\\\n\\midrule\nTotal & 4 & 7 \\\\" in get(track, "tex").text
    assert get(track, "json").json()["gold_versions"] == {"train": 1, "test": 1}
    assert "Together they have 7 questions and 4 images" in words_of(get(track))
    assert {get(track, suffix).status_code for suffix in ("svg", "pdf", "exe")} == {404}


def test_what_describes_a_figure_counts_it_once():
    track = make_track({"train": TRAIN, "test": TEST}, public=["train", "test"])
    assert rows(track, by="figure_type") == [("line chart", 3, 1, 4), ("bar chart", 1, 0, 1)]
    assert rows(track, by="compound") == [("No", 1, 1, 2), ("Yes", 2, 0, 2)]
    assert rows(track, by="figs_numb") == [("2", 1, 0, 1), ("10", 1, 0, 1)]
    assert rows(track, by="qa_pair_type")[0][1:] == (5, 1, 6)
    assert labels(track, "compound") == [
        *("Compound figure: images in each split", "No", "train: 1 image", "test: 1 image"),
        *("Yes", "train: 2 images", "test: 0 images"),
    ]


def test_a_chart_wraps_long_names_and_says_what_it_leaves_out():
    names = [
        f"<b>a kind of chart with a really very long name, number {n:02}".replace(",", "") for n in range(14)
    ]
    track = make_track({"test": [record(n, figure_type=name) for n, name in enumerate(names)]})
    drawn = labels(track, "figure_type")
    assert "The 12 largest of 14 categories" in drawn
    assert all(name in " ".join(drawn) for name in names[:12])
    assert not set(names) & set(drawn)
    assert len(rows(track, by="figure_type")) == 14


def test_the_source_of_a_splitting_counts_only_if_it_is_chosen():
    track = make_track({"train": TRAIN, "test": TEST})
    placeholder = record(9, question="", answer="", status="unwritten")
    corrected_since = TEST[1] | {"question": "As it was drafted?"}
    add_split_without_phase(track, "drafted", [*TRAIN, TEST[0], corrected_since, placeholder])
    organizer = client_of(make_organizer(track))
    assert [row[0] for row in rows(track, organizer)] == ["train", "test", "Total"]
    assert rows(track, organizer, split="drafted") == [("drafted", 4, 7), ("Total", 4, 7)]
    assert "totals count: 5" in words_of(get(track, None, organizer, split=["drafted", "train"]))


def test_a_subset_and_a_copy_are_not_counted_but_splits_that_number_their_ids_alike_are():
    renumbered = [
        one | {"instance_id": other["instance_id"]} for one, other in zip(TEST, TRAIN, strict=False)
    ]
    track = make_track({"mini": TRAIN[:2], "train": TRAIN, "copy": TRAIN, "test": renumbered})
    assert [row[0] for row in rows(track)] == ["train", "test", "Total"]


def test_a_visitor_gets_only_inputs_of_released_splits():
    track = make_track({"train": TRAIN, "test": TEST}, public=["train"])
    add_split_without_phase(track, "unreleased", [record(7)])
    page = words_of(get(track))
    assert "unanswerable" not in page
    assert "unreleased" not in page
    assert "It is not given for test" in page
    assert get(track, "csv", split="unreleased").status_code == 404
    assert get(track, "svg", split="test", by="qa_pair_type").status_code == 404
    assert "unanswerable" in words_of(get(track, None, client_of(make_organizer(track))))
    Competition.objects.update(visibility="draft")
    assert get(track).status_code == 404


def test_a_benchmark_without_images_counts_items():
    track = make_phase().split.track
    assert rows(track) == [("test", 0, 10), ("Total", 0, 10)]
    assert labels(track, "domain")[1:] == ["even", "test: 5 items", "odd", "test: 5 items"]


def test_a_human_study_gives_each_persons_scores_by_number():
    phase = make_phase(gold=figures_gold())
    study, people = make_study(phase, "human")
    organizer = client_of(make_organizer(phase))
    url = reverse("organize_study_people", args=["task", study.pk, "md"])
    assert organizer.get(url).status_code == 404
    for person, answer in zip(people, "AB", strict=True):
        judge_all(person, picked=answer)
    publish_row(study=fresh(study), name="Human", actor=None)
    work()
    table = organizer.get(url).text
    assert "| Person 1 | 6 | 100.0 |" in table
    assert "| Person 2 | 6 | 0.0 |" in table
    assert "example.org" not in table
    assert url in organizer.get(study.get_absolute_url()).text

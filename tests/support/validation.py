"""A drafted set of sample figures, and a validation's pages as a browser sends them."""

import io
import json
from html.parser import HTMLParser

from django.urls import reverse

from sciboard.competitions.creation import add_split, read_split
from sciboard.competitions.gold import current_gold
from sciboard.studies.people import accept
from sciboard.studies.running import start_study
from tests.support.builders import client_of, fresh, make_phase, make_user

SENTENCE = "It is not possible to answer this question based only on the provided data."
OPEN = "closed-ended infinite answer set visual"
PLAIN = "closed-ended infinite answer set non-visual"
BINARY = "closed-ended finite answer set binary visual"
CHOICE = "closed-ended finite answer set non-binary visual"
COLOURS = [{"A": "Red"}, {"B": "Green"}, {"C": "Blue"}, {"D": "Grey"}]


def sample_records(figures=2, *, drafted=True):
    """Four of the seven types for each figure. Ids are as `f0-open`."""
    questions = {
        "open": (OPEN, "3", []),
        "binary": (BINARY, "Yes", []),
        "choice": (CHOICE, "B", COLOURS),
        "none": ("unanswerable", SENTENCE, []),
    }
    origin = (
        {"status": "model-drafted", "drafted_by": "sample-model", "prompt_version": "1"} if drafted else {}
    )
    return [
        {
            "instance_id": f"f{n}-{name}",
            "figure_id": f"f{n}",
            "image_file": f"f{n}.png",
            "caption": f"Sample {n}",
        }
        | {"figure_type": "line chart", "compound": False, "figs_numb": "1", "qa_pair_type": kind}
        | {"question": f"Sample {name} question?", "answer": answer, "answer_options": options, **origin}
        for n in range(figures)
        for name, (kind, answer, options) in questions.items()
    ]


def split_without_phase(records):
    """Beside a competition's split with a phase, which is returned too."""
    phase = make_phase(benchmark="scivqa", gold=b'[{"instance_id": "1", "answer": "1"}]')
    track = phase.split.track
    gold = read_split(track.benchmark, io.BytesIO(json.dumps(records).encode()))
    return add_split(track=track, name="drafts", gold=gold, gold_is_public=False, actor=None), phase


def validation_of(split, people=1, **settings):
    study = start_study(
        split=fresh(split),
        kind="validation",
        title="Check",
        addresses=[],
        links=people,
        actor=None,
        **settings,
    )
    for person in study.people.all():
        accept(person=person, user=make_user())
    return fresh(study), list(fresh(study).people.all())


def gold_of(split):
    return {item.id: item for item in current_gold(fresh(split)).items}


class _Forms(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.forms, self._select, self._area = [], None, None
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        if tag == "form":
            self.forms.append({})
        elif tag == "input" and (given["type"] != "checkbox" or "checked" in given):
            self.forms[-1][given["name"]] = given.get("value", "on" if "checked" in given else "")
        elif tag == "select":
            self._select = given["name"]
        elif tag == "option" and "selected" in given:
            self.forms[-1][self._select] = given["value"]
        elif tag == "textarea":
            self._area = given["name"]

    def handle_data(self, data):
        if self._area:
            self.forms[-1][self._area], self._area = data.removeprefix("\n").replace("\n", "\r\n"), None


def forms_with(name, page):
    """What each of the page's forms that has this field would send."""
    return [form for form in _Forms(page).forms if name in form]


class FigurePage:
    """Opened when it is made. Changes are named as `open_answers`, `figure_type` or `new1_text`."""

    def __init__(self, person, figure="f0", *, is_trial=False):
        own = person.assignments.filter(figure=figure, is_trial=is_trial)
        self.prefixes = {one.item_id.rpartition("-")[2]: f"q{one.pk}" for one in own}
        self.client, self.url = (
            client_of(person.user),
            reverse("study_figure", args=[person.study_id, own[0].pk]),
        )
        self.page = self.client.get(self.url)
        [self.form] = forms_with("csrfmiddlewaretoken", self.page.text.partition("<main")[2])

    def send(self, **changes):
        parts = ((*name.split("_"), value) for name, value in changes.items())
        named = {f"{self.prefixes.get(part, part)}-{field}": value for part, field, value in parts}
        return self.client.post(self.url, self.form | named)

    def save(self, **changes):
        response = self.send(**changes)
        assert response.status_code == 302, [line for line in response.text.splitlines() if "error" in line]
        return response

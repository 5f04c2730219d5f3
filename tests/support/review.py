"""The review queue, used as an organizer's browser does."""

import html
import json
import re

from sciboard.competitions.gold import current_gold, draft_gold
from sciboard.competitions.gold_edits import by_id
from sciboard.review.proposals import propose
from sciboard.review.queue import item_reviews, stored_proposals
from sciboard.submissions import corrections
from tests.support.builders import client_of, fresh, make_organizer, work
from tests.support.pages import words_of

#: The authors' rule turns every answer to the last item into 0.5, so its gold matches nothing.
MATHVISTA_GOLD = json.dumps(
    [
        {
            "pid": "choice",
            "question": "Which?",
            "answer_type": "text",
            "choices": ["red", "green"],
            "answer": "red",
        },
        {"pid": "count", "question": "How many?", "answer_type": "integer", "answer": "2"},
        {
            "pid": "flawed",
            "question": "What share?",
            "answer_type": "float",
            "precision": 2,
            "answer": "0.50",
        },
    ]
).encode()


class Queue:
    def __init__(self, phase):
        self.split, self.user = phase.split, make_organizer(phase)
        self.client, self.url = client_of(self.user), f"/organize/task/review/splits/{phase.split_id}/"

    def flag(self, item_id, source, **said):
        """Returns the proposal's key."""
        propose(
            split=fresh(self.split), item_id=item_id, by=None, origin="A study", source_key=source, **said
        )
        return self.split.proposals.filter(source_key=source).last().key

    def words(self, tab="open"):
        return words_of(self.client.get(self.url, {"show": tab}))

    def form(self, key, tab="open"):
        """What the proposal's highlighted button would send."""
        page = self.client.get(self.url, {"show": tab}).text
        [form] = [one for one in page.split("<form") if f'name="key" value="{key}"' in one]
        form = form.partition("</form>")[0]
        answers = re.search(r"<textarea[^>]*>(.*?)</textarea>", form, re.DOTALL)
        highlighted = re.search(r'name="decision"\s+value="(\w+)">', form)
        return {
            "key": key,
            "seen": re.search(r'name="seen" value="(\w+)"', form)[1],
            "answers": html.unescape(answers[1]) if answers else "",
            "decision": highlighted[1] if highlighted else "",
        }

    def post(self, form, **changes):
        return words_of(self.client.post(f"{self.url}decide/", form | changes, follow=True))

    def decide(self, key, decision=None, **changes):
        form = self.form(key, self.status(key))
        return self.post(form, decision=decision or form["decision"], **changes)

    def preview(self):
        return words_of(self.client.post(f"{self.url}send/", follow=True))

    def publish(self):
        work()
        corrections.publish(version=fresh(self.split).pending_gold, actor=None)

    def discard(self):
        corrections.discard(version=fresh(self.split).pending_gold, actor=None)

    def edit(self, **edits):
        corrections.propose_edits(split=self.split, edits=edits, actor=None)

    def states(self):
        split = fresh(self.split)
        states = (state for review in item_reviews(split, stored_proposals(split)) for state in review.states)
        return sorted(states, key=lambda state: state.proposal.pk)

    def statuses(self):
        return [state.status for state in self.states()]

    def status(self, key):
        return next((state.status for state in self.states() if state.proposal.key == key), "open")

    def gold(self, item_id):
        return by_id(current_gold(fresh(self.split))).get(item_id)

    def draft(self, item_id):
        return by_id(draft_gold(fresh(self.split))).get(item_id)

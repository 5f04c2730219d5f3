"""Until now a proposal's row held its status, and the organizer's wording in place of its author's."""

from functools import lru_cache
from typing import Any

from django.apps.registry import Apps
from django.db import migrations
from django.utils import timezone

from sciboard.config.storage import load_json
from sciboard.errors import DamagedFile


def make_decisions(apps: Apps, _: object) -> None:
    proposals: Any = apps.get_model("review", "Proposal").objects
    decisions: Any = apps.get_model("review", "Decision").objects
    items_in = lru_cache(maxsize=2)(_items_in)
    for proposal in proposals.select_related("split__gold", "split__pending_gold").order_by("split", "pk"):
        if proposal.status == "dismissed":
            decisions.create(proposal=proposal, is_accepted=False, at=proposal.created_at)
        elif proposal.status != "open":
            answers, fields = items_in(_made_on(apps, proposal).items_file).get(proposal.item_id, ([], {}))
            decisions.create(
                proposal=proposal,
                is_accepted=True,
                answers=list(dict.fromkeys(filter(None, [*(proposal.answers or ()), proposal.added_answer]))),
                keeps_gold=not proposal.answers,
                old_answers=answers,
                old_fields={name: fields.get(name) for name in proposal.fields},
                at=proposal.created_at if proposal.status == "sent" else timezone.now(),
            )
        _restore_words(apps, proposal)


def _made_on(apps: Apps, proposal: Any) -> Any:
    """The version that it was to change."""
    split = proposal.split
    if proposal.status == "accepted":
        return split.pending_gold or split.gold
    corrections: Any = apps.get_model("submissions", "Correction").objects
    later = corrections.filter(replaced__split=split, at__gte=proposal.created_at).order_by("pk").first()
    return later.replaced if later else split.gold


def _items_in(items_file: str) -> dict[str, Any]:
    try:
        return {item_id: (answers, fields) for item_id, answers, fields in load_json(items_file)["items"]}
    except DamagedFile:
        # That must not stop an upgrade. The queue shows these decisions as conflicts.
        return {}


def _restore_words(apps: Apps, proposal: Any) -> None:
    """A judgment still has what its author said, or shows that they took it back."""
    source, _, key = proposal.source_key.partition(":")
    assignments: Any = apps.get_model("studies", "Assignment").objects
    if (
        source != "study"
        or (assignment := assignments.filter(pk=key).exclude(judged_at=None).first()) is None
    ):
        return
    said = assignment.judgment
    if any(map(said.get, ("gold_is_wrong", "answers", "added_answer", "fields"))):
        proposal.answers, proposal.added_answer = said.get("answers") or None, said.get("added_answer") or ""
        proposal.save()
    elif proposal.status == "open":
        proposal.delete()
    else:
        proposal.withdrawn_at = assignment.judged_at
        proposal.save()


class Migration(migrations.Migration):
    dependencies = [
        ("review", "0002_decisions"),
        ("studies", "0001_initial"),
        ("submissions", "0001_initial"),
    ]

    operations = [migrations.RunPython(make_decisions)]

"""The Data page and the registration questions, into a bundle and out of one."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from sciboard.accounts.models import User
from sciboard.bundles.manifest import AttachmentSettings, Manifest, QuestionSettings, SplitEntry
from sciboard.competitions.models import Competition, Split
from sciboard.config.storage import load_bytes
from sciboard.data_releases.editing import save_attachment, set_release
from sciboard.data_releases.models import Attachment, TermsRequirement
from sciboard.errors import Declined
from sciboard.teams.models import Question
from sciboard.teams.questions import save_question


def exported_keys(
    competition: Competition, add_file: Callable[[str, Callable[[], bytes]], str]
) -> dict[str, Any]:
    keys = {
        "splits_need_terms": TermsRequirement.objects.filter(competition=competition).exists(),
        "files": [
            {"file": add_file(f"files/{one.name}", partial(load_bytes, one.file))}
            | {name: getattr(one, name) for name in AttachmentSettings.model_fields}
            for one in competition.attachments.all()
        ],
        "questions": [
            {name: getattr(one, name) for name in QuestionSettings.model_fields}
            | {"choices": one.choices.splitlines()}
            for one in competition.questions.all()
        ],
    }
    return {name: value for name, value in keys.items() if value}


def exported_release(split: Split) -> dict[str, Any] | None:
    if not hasattr(split, "release"):
        return None
    return {"is_listed": split.release.is_listed, "released_at": split.release.released_at}


def import_keys(
    competition: Competition,
    manifest: Manifest,
    splits: Sequence[tuple[Split, SplitEntry]],
    actor: User | None,
) -> None:
    if manifest.splits_need_terms:
        TermsRequirement.objects.create(competition=competition)
    for split, entry in splits:
        if entry.release:
            set_release(split=split, actor=actor, **dict(entry.release))
    for position, question in enumerate(manifest.questions):
        fields = dict(question) | {"choices": "\n".join(question.choices), "position": position}
        try:
            save_question(question=Question(competition=competition), actor=actor, **fields)
        except Declined as reason:
            raise Declined(f"The question “{question.text}”: {reason}") from None
    for attached in manifest.files:
        if attached.file.is_dir():
            raise Declined(f"files: {attached.file.name!r} is a folder. Zip it, and name the zip.")
        with attached.file.open("rb") as content:
            save_attachment(
                attachment=Attachment(competition=competition),
                content=content,
                name=attached.file.name,
                actor=actor,
                **{name: getattr(attached, name) for name in AttachmentSettings.model_fields},
            )

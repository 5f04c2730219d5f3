"""What the rows of EvalScope, lmms-eval and Inspect say about their items."""

import re
from dataclasses import dataclass

from scoring.reading.records import Record
from scoring.reading.replies import texts_in
from scoring.reading.values import as_text

_NUMBER = re.compile(r"[0-9]{1,18}")
_GROUP = "sample_score.group_id"
#: Where the tools copy other fields of an item to.
ITEM_DETAILS = ("metadata", "sample_score.sample_metadata", "doc", "choices", "input_media")
#: The outermost fields that tell a tool's rows, and their items.
TOOL_FIELDS = ("model_output", "sample_score", "scores", "doc_id", "epoch", "input", "messages")


@dataclass(frozen=True)
class Tool:
    name: str
    #: The tool's own number of a row, which follows the order of the run.
    number_field: str
    #: Whether that number is a position, counted from 0. Otherwise it may be the data set's id.
    counts_from_zero: bool = True
    #: Tells an item's repeats apart.
    repeat_field: str = ""
    #: Whether a resumed run appends rows that replace earlier ones.
    resumes: bool = False
    advice_on_repeats: str = ""

    def owns(self, path: str) -> bool:
        """Whether the field is the tool's numbering, which only looks like the data set's ids."""
        return path in (self.number_field, _GROUP, "sample_score.sample_id")

    def numbered(self, record: Record, first_id: int) -> tuple[str, str]:
        """The id and the repeat of a row, provided that the run was in the order of the ids."""
        group = record.text(_GROUP)
        number = group or record.text(self.number_field)
        if self.counts_from_zero and _NUMBER.fullmatch(number):
            number = str(int(number) + first_id)
        return number, self.repeat(record) if group or self.repeat_field != self.number_field else ""

    def repeat(self, record: Record) -> str:
        return record.text(self.repeat_field) if self.repeat_field else ""


EVALSCOPE = Tool(
    "EvalScope",
    "index",
    repeat_field="index",
    resumes=True,
    advice_on_repeats=" If it had repeats, use the reviews file.",
)
LMMS_EVAL = Tool("lmms-eval", "doc_id")
INSPECT = Tool("Inspect", "id", counts_from_zero=False, repeat_field="epoch")


def tool_of(record: Record) -> Tool | None:
    match record.fields:
        case {"index": _, "model_output": dict() | None} | {"index": _, "sample_score": dict()}:
            return EVALSCOPE
        case {"doc_id": _, "filtered_resps": _} | {"doc_id": _, "resps": _}:
            return LMMS_EVAL
        case {"id": _, "epoch": _, "input": _, "output": dict()}:
            return INSPECT
    return None


def prompt_of(record: Record) -> str:
    """What the model was asked."""
    texts = [*texts_in(record.get("input")), *texts_in(record.get("doc.question"))]
    for messages in (record.get("input"), record.get("messages")):
        for message in messages if isinstance(messages, list) else ():
            if isinstance(message, dict) and message.get("role") == "user":
                texts += texts_in(message.get("content"))
    return "\n".join(texts)


def details_of(record: Record) -> str:
    return "\n".join(as_text(record.get(path)) for path in ITEM_DETAILS)

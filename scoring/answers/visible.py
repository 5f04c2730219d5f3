"""The part of a response that is addressed to its reader."""

import re

#: Answers open or close a response, so only this much of each end is read.
_END_LENGTH = 6000

_THOUGHT = r"(?:\w{1,8}:)?(?:think(?:ing)?|thoughts?|reason(?:ing)?|analysis|scratch_?pad|reflection)"
_THOUGHT_START = re.compile(rf"[<\[◁]{_THOUGHT}[>\]▷]|<\|(?:begin_of|start)_{_THOUGHT}\|>", re.IGNORECASE)
_THOUGHT_END = re.compile(
    rf"[<\[◁]/{_THOUGHT}[>\]▷]|<\|(?:/|end_of_|end_){_THOUGHT}\|>|<channel\|>|<unused95>"
    r"|<\|channel\|>final|assistantfinal",
    re.IGNORECASE,
)
_ANSWER_START = re.compile(r"<(?:(?:final_?)?answer|conclusion)>|<\|begin_of_box\|>", re.IGNORECASE)
#: Tags and tokens that end a block or a turn, and MathVista's hint where a model repeats it.
_DEBRIS = re.compile(r"</\w{1,20}>|<s>|<[|｜][^<>\s]{1,30}[|｜]>|<end_of_\w{1,20}>|Hint: Please answer.*")
_SPELLING = str.maketrans(
    {
        **dict.fromkeys("\u200b\u200c\u200d\ufeff\r"),
        **dict.fromkeys("\xa0\u2009\u202f", " "),
        **dict.fromkeys("−–‐‑", "-"),
        "’": "'",
        # Full-width digits, letters and punctuation.
        **{chr(code + 0xFEE0): chr(code) for code in range(ord("!"), ord("~") + 1)},
    }
)


def visible_text(response: str) -> str:
    """Without thoughts and special tokens, with one spelling of each sign, and answer tags as `Answer:`."""
    text = _DEBRIS.sub("\n", _ANSWER_START.sub("\nAnswer:\n", _spoken(response))).strip()
    return respelled(ends_of(text, _END_LENGTH))


def ends_of(text: str, length: int) -> str:
    return text if len(text) <= 2 * length else f"{text[:length]} … {text[-length:]}"


def respelled(text: str) -> str:
    if text.isascii():
        return text.replace("\r", "")
    return re.sub(r"(?<!\S)—(?=\d)", "-", text.translate(_SPELLING))


def without_thoughts(response: str) -> str:
    """A chat template may have supplied their start."""
    parts = _THOUGHT_END.split(response)
    if len(parts) > 1 and not _THOUGHT_START.search(parts[0]):
        parts = parts[1:]
    spoken = "\n".join(_THOUGHT_START.split(part, maxsplit=1)[0] for part in parts)
    if unclosed := _THOUGHT_START.search(parts[-1]):
        answer = _ANSWER_START.search(parts[-1], unclosed.end())
        spoken += parts[-1][answer.start() :] if answer else ""
    return spoken


def _spoken(response: str) -> str:
    """The thoughts stay only if nothing else is there."""
    spoken = without_thoughts(response)
    return spoken if _DEBRIS.sub("", spoken).strip() else _THOUGHT_START.sub("", response)

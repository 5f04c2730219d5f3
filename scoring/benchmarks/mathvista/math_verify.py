"""The verdicts of Math-Verify 0.9 on numbers and lists of numbers, by our own arithmetic and not SymPy."""

import re

from scoring.answers.arithmetic import evaluate
from scoring.answers.markup import last_box

_DECIMALS = 6
#: Boxes this close are one answer of several parts; with a comma or an "and" between them, the second gap.
_NEAR, _NEAR_IN_A_LIST = 10, 70
_MOST_BOXES = 8
_LONGEST_FORMULA = 600

_FORMULA = r"""(?:
    (?<!\\)\$\$(?P<display>(?s:.){1,600}?)\$\$ | (?<!\\)\\\[(?P<block>(?s:.){1,600}?)\\\]
    | (?<![\\\d])\$(?P<inline>(?:\\\$|[^\n$]){1,300}+)\$ | (?<!\\)\\\((?P<round>.{1,300}?)\\\)
    | \s\[(?P<square>[^\n\[\]]{1,300}+)\]\s | (?P<fraction>-?\\frac\{-?[\d.,]++\}\{-?[\d.,]++\})
)"""
_START = r"(?:^|[\s=])(?:\*\*)?"
_SUM = rf"""{_START}(?P<sum>-?\(?-?\d[\d.\s]{{0,40}}+[-+*×/^()÷][-\d.\s+*×/^()÷]{{1,120}})
    (?:\*\*)?(?:[.,:\s)$]|$)"""
_NUMBER = rf"""{_START}[$€£¥₹]?
    (?P<number>-?[1-9]\d{{0,2}}(?:[ ,]\d{{3}})+(?:\.\d+)?|-?\d+(?:[.,]\d+)?|\.\d+)
    (?P<percent>\s{{0,9}}(?:%|[Pp]ercent|[Pp]ct))?"""
_PLAIN = f"(?:{_SUM}|{_NUMBER})"
_FINAL = r"(?i:final\ answer).{0,100}?\sis:?"
#: The first rank with a match decides, by the match that ends last.
_RANKS = [
    [re.compile(pattern, re.VERBOSE) for pattern in rank]
    for rank in (
        (rf"{_FINAL}\s{{0,9}}{_FORMULA}", _FINAL + _PLAIN),
        *(
            (
                rf"{cue}(?s:.){{0,50}}?{_FORMULA}",
                rf"{cue}(?:.{{0,100}}=\s{{0,9}}|.{{0,50}}?){_PLAIN}(?!\s*+=)",
            )
            for cue in ("(?i:answer):", "(?i:answer)")
        ),
        (_FORMULA, _SUM, _NUMBER),
    )
]

_HOPE = re.compile(r"(?i:final answer is):?\s{0,9}(\$[^$\n]{1,300}+\$|-?\d++(?:\.\d++)?)\.?\s?I hope")

_DECORATION = re.compile(r"\\?\$|[\"']|\\(?:left|right|displaystyle|!)|\^\{?\\circ\}?")
_TEXT = re.compile(r"\\(?:text(?:bf|it|rm)?|math(?:rm|it|bf)|mbox)\{([^{}]*+)\}")
_TEXT_UNIT = re.compile(rf"(?<=\S) ?{_TEXT.pattern}(?:\^\d|\^\{{\d\}})?$")
_UNIT = re.compile(
    r"(?<=[\d} ])(?:(?:square|cubic|sq) )?(?:[ckmd]?m|k?g|[cdhlst]|ft|lb|mph|min|sec|hr|feet|inch|yard|mile"
    r"|met(?:er|re)|lit(?:er|re)|gallon|pound|degree|cent|unit|second|minute|hour|day|month|year)(?:e?s)?$"
)


def extract(response: str) -> str:
    """The last box; else the formula, sum or number that the most telling words lead to."""
    if hoped := _HOPE.findall(response.rpartition("boxed{")[2]):
        return _normalized(hoped[-1])
    if boxes := _last_boxes(response):
        return _normalized(",".join(boxes))
    for rank in _RANKS:
        if matches := [match for pattern in rank for match in pattern.finditer(response.strip())]:
            return _text_of(max(matches, key=lambda match: (match.end(), -match.start())))
    return ""


def is_equal(answer: str, expected: str) -> bool:
    if expected.startswith("["):
        entries, wanted = (text.strip("[]").split(",") for text in (answer, expected))
        return (
            answer.startswith("[") and len(entries) == len(wanted) and all(map(_same_number, entries, wanted))
        )
    return answer == expected or _same_number(answer, expected)


def _last_boxes(response: str) -> list[str]:
    boxes: list[str] = []
    while len(boxes) < _MOST_BOXES and (box := last_box(response)) is not None:
        response, _, rest = response.rpartition("boxed{")
        gap = rest[len(box) + 1 :]
        is_listed = len(gap) <= _NEAR_IN_A_LIST and re.search(r"\b(?:and|or)\b|[,;]", gap)
        if rest == box or (boxes and len(gap) > _NEAR and not is_listed):
            break
        boxes.insert(0, box.strip())
    return list(dict.fromkeys(boxes))


def _text_of(match: re.Match[str]) -> str:
    found = {name: text for name, text in match.groupdict().items() if text}
    if number := found.get("number"):
        is_grouped = re.match(r"-?[1-9]\d{0,2}[ ,]\d{3}", number)
        digits = re.sub("[ ,]", "", number) if is_grouped else number.replace(",", ".")
        return digits + "%" * ("percent" in found)
    return found["sum"].strip() if "sum" in found else _normalized(*found.values())


def _normalized(formula: str) -> str:
    spaced = re.sub(r"\\[,;: ]", " ", _DECORATION.sub("", formula[:_LONGEST_FORMULA]))
    text = _UNIT.sub("", _TEXT_UNIT.sub("", " ".join(spaced.replace("{,}", ",").split())))
    return re.sub(r" ?(?:\\%|\bpercent\b)", "%", _TEXT.sub(r"\1", text)).strip()


def _same_number(answer: str, expected: str) -> bool:
    """A whole percentage equals both its number and a hundredth of it; any other, only the hundredth."""
    result = re.split(r"=|\\approx", answer)[-1].strip()
    if re.fullmatch(r"-?\d{1,3}(?:,\d{3})++(?:\.\d++)?%?", result):
        result = result.replace(",", "")
    value, target = evaluate(result.removesuffix("%")), evaluate(expected)
    if value is None or target is None or result.endswith("."):
        return False
    if re.fullmatch(r"-?\d+%", result) and result[:-1] == expected:
        return True
    if result.endswith("%"):
        value /= 100
    return round(value, _DECIMALS) == round(target, _DECIMALS)

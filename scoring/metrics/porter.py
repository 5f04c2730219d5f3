"""Porter's stemmer with NLTK's extensions, which rouge-score uses.

Importing NLTK loads SciPy's statistics, which takes ten times as long as the ROUGE of a whole run.
"""

from collections.abc import Mapping

_IRREGULAR = {"skies": "sky", "dying": "die", "lying": "lie", "tying": "tie"}
_IRREGULAR |= {word: word for word in ("news", "howe", "proceed", "exceed", "succeed")}
_IRREGULAR |= {word + end: word for word in ("inning", "outing", "canning") for end in ("", "s")}


def _endings(rules: str) -> dict[str, str]:
    """Longest first, as only the longest that fits is tried."""
    pairs = (rule.partition(">") for rule in sorted(rules.split(), key=lambda rule: -rule.index(">")))
    return {ending: replacement for ending, _, replacement in pairs}


_STEP_1 = _endings("sses>ss ies>i ss>ss s>")
_STEP_2 = _endings(
    "ational>ate tional>tion enci>ence anci>ance izer>ize bli>ble entli>ent eli>e ousli>ous ization>ize "
    "ation>ate ator>ate alism>al iveness>ive fulness>ful ousness>ous aliti>al iviti>ive biliti>ble fulli>ful"
)
_STEP_3 = _endings("icate>ic ative> alize>al iciti>ic ical>ic ful> ness>")
_STEP_4 = _endings(
    "al> ance> ence> er> ic> able> ible> ant> ement> ment> ent> ou> ism> ate> iti> ous> ive> ize>"
)


def stem(word: str) -> str:
    """Of a word in lower case, with more than three characters."""
    if word in _IRREGULAR:
        return _IRREGULAR[word]
    word = word[:-1] if word[1:] in ("ies", "ied") else _without_tense(_replaced(word, _STEP_1, 0))
    if word.endswith("y") and len(word) > 2 and _shape(word)[-2] == "c":
        word = f"{word[:-1]}i"
    word = _replaced(word, {"alli": "al"}, 1)
    word = _replaced(word, {"ogi": "og"} if word.endswith("logi") else _STEP_2, 1)
    word = _replaced(word, _STEP_3, 1)
    word = _replaced(word, {"ion": ""} if word.endswith(("sion", "tion")) else _STEP_4, 2)
    if word.endswith("e") and _measure(word[:-1]) > (1 if _ends_short(word[:-1]) else 0):
        word = word[:-1]
    return word[:-1] if word.endswith("ll") and _measure(word) > 1 else word


def _without_tense(word: str) -> str:
    if word.endswith("ied"):
        return word[:-1] if len(word) == 4 else word[:-2]
    if word.endswith("eed"):
        return _replaced(word, {"eed": "ee"}, 1)
    root = word.removesuffix("ed" if word.endswith("ed") else "ing")
    if root == word or "v" not in _shape(root):
        return word
    if root[-2:] == root[-1] * 2 and _shape(root)[-1] == "c":
        return root if root[-1] in "lsz" else root[:-1]
    lost_e = root.endswith(("at", "bl", "iz")) or (_measure(root) == 1 and _ends_short(root))
    return f"{root}e" if lost_e else root


def _replaced(word: str, endings: Mapping[str, str], least_measure: int) -> str:
    for ending, replacement in endings.items():
        if word.endswith(ending):
            root = word.removesuffix(ending)
            return root + replacement if _measure(root) >= least_measure else word
    return word


def _shape(word: str) -> str:
    """`c` for each consonant and `v` for each vowel. After a consonant, y is a vowel."""
    kinds: list[str] = []
    for letter in word:
        kinds.append("v" if letter in "aeiou" or (letter == "y" and kinds[-1:] == ["c"]) else "c")
    return "".join(kinds)


def _measure(word: str) -> int:
    return _shape(word).count("vc")


def _ends_short(word: str) -> bool:
    shape = _shape(word)
    return shape == "vc" or (shape.endswith("cvc") and word[-1] not in "wxy")

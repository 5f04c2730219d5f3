"""The words by which a sentence shows what it does."""

import re

STATEMENT = re.compile(
    r"""
    (?:\b|(?<=_))answer(?:\ (?:to|for)\ [^\n.:]{1,80}?|\ option|\ choice|\ letter|\ \([^()]{1,30}\))?
      [*"'\ ]{0,4}(?:\b(?:is|(?:would|should|will|must)\ be)\b(?!\ not\b)|[:=])
    | ^\W*+(?:final\ )?answer\W*+$
    | \b(?:correct|right|best|closest|final)\ (?:option|choice|value|result|letter|number)(?:\ letter)?
      [*\ ]{0,3}(?:\b(?:is|would\ be)\b(?!\ not)|:)
    | \bI(?:'ll|'d|\ will|\ would)?\ (?:choose|select|pick|go\ with)\b | ^\#{4}(?=\ -?[\d.,]++$)
    | (?:答案|正确的?选项)(?:应该)?[*\ ]{0,3}[是为:选] | [故应]选
    """,
    re.IGNORECASE | re.VERBOSE,
)
CONCLUSION = re.compile(
    r"^\W*+(?:(?:therefore|thus|hence|so|finally|overall|altogether|together"
    r"|in (?:conclusion|summary|total|all)"
    r"|(?:that|this|which|adding \w++) (?:leaves|gives|makes|brings))\b|所以|因此|故)|∴|for a total of",
    re.IGNORECASE,
)
#: Words that do not limit an answer to a part of the question.
UNQUALIFIED = re.compile(
    r"\b(?:the|correct|answer|is|so|thus|therefore|hence|approximately)\b", re.IGNORECASE
)

#: Nothing but a letter or a number.
BARE = re.compile(r"^\W{0,6}(?:[A-Za-z]|\d[\d.,]{0,20})\W{0,6}$")
OPTION = re.compile(r"(?<![A-Za-z])\([A-Z]\)|\b(?i:option|choice) [A-Z]\b|\b[A-Z](?= is (?:the )?correct)")
_LEADING_PICK = r"^\W{0,3}(?:A: )?(?:[A-Z](?:[.:),]|\W*+$)|(?i:yes|no)(?:[,.!]|$))"
PICK = re.compile(rf"{_LEADING_PICK}|{OPTION.pattern}")
CLOSING_PICK = re.compile(rf"(?:^\W{{0,3}}[A-Z][.)]|{OPTION.pattern})\W*+(?:[\w.°]++\W*+){{0,2}}$")
ASSERTED_NUMBER = re.compile(r"\b(?:is|are) \W?\d|^\W{0,3}[\d.]++$")
#: An answer that its explanation follows.
LEADING_ANSWER = re.compile(rf"{_LEADING_PICK}|^-?\d[\d.]*+(?:$|, [a-z]| because| \()")
ENDORSEMENT = re.compile(r"\bcorrect\b|\bis (?:the )?(?:right|best|answer)\b|\bcorresponds to|matches|[✓✔✅]")
#: Bold words within a sentence, and not a heading.
EMPHASIS = re.compile(r"(?:[^\W\d]|=)[ :]{1,2}\*\*[^*:]{1,80}\*\*(?!:)")
GUESS = re.compile(
    r"\b(?:approximately|about \d|around|roughly|estimate|guess|likely|probably"
    r"|looks like|appears to be|I count)"
)

#: What is said on the way to an answer, or beside it.
PLAN = re.compile(
    r"^\W*+(?:to \w++ |let|first\b|once\b)|\b(?:need to|ask(?:s|ed|ing)|other|whether|how many)\b|\?$",
    re.IGNORECASE,
)
STEP = re.compile(r"^\W*+(?:step|panel|row|left|right|first)\b.*\d", re.IGNORECASE)
ASIDE = re.compile(r"\b(?:if|note|otherwise|other|rest|not|eliminated?|ruled? out)\b|n't", re.IGNORECASE)
TENTATIVE = re.compile(
    r"^\W*+(?:if|had)\b|\b(?:at first|initial|tempting|might|maybe|perhaps)", re.IGNORECASE
)
PARTIAL = re.compile(
    r"\b(?:step \d|part\b|half\b|so far|intermediate|(?:for|in|on) the (?:first|left|top|upper))",
    re.IGNORECASE,
)
COURTESY = re.compile(r"^(?:I hope|Let me know|Is there anything|Do you have (?:any )?other)")

RETRACTION = re.compile(
    r"^\W*+(?:(?:but |oh,? |no,? |hmm,? )?wait|actually|correction|oops|on (?:second|closer|re[a-z]{4})"
    r"|let me (?:recount|redo|recalculate|correct))"
    r"|\bI (?:missed|misread|forgot|miscounted|was wrong|made an? (?:mistake|error))|that(?: is|'s) wrong",
    re.IGNORECASE,
)
OBJECTION = re.compile(r"^\W*+(?:but\b|however|no, )", re.IGNORECASE)
CONTRAST = re.compile(r"(?:,|;| -) (?:however|so|though)\b")

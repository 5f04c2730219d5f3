"""Texts that give no answer on purpose: a model's refusal, or a tool's error in place of a response."""

import re

from scoring.answers.wording import DENIAL, FILLER, words

#: A tool's message says what it is at once.
_ERROR_OPENING = 200

_PICTURE = r"(?:image|picture|figure|photo|diagram|chart|graph|file|attachment)s?"
_UP_TO_TWO_WORDS = r"(?:\w++\ ){0,2}?"
_REFUSAL = re.compile(
    rf"""\b(?:
      # It is unable or unwilling.
      (?:cannot|unable|impossible|no\ way|not\ (?:able|possible|going)|(?:can|could|wo)(?:n?'t|\ not))
        \ {_UP_TO_TWO_WORDS}(?:help|assist|answer|determine|provide|give|tell|say|see|view|read|access|open
        |load|fetch|identif|process|calculat|comput|solve|count|analy[sz]e|interpret|comply|make\ out|know)
      | I(?:\ can(?:not|'t|\ not)|\ do(?:\ not|n't)\ (?:know|see|have)|\ (?:must\ )?(?:decline|refuse)
        |(?:'m|\ am)\ (?:unable|not\ able)|\ (?:would\ )?need\ to\ see)\b
      | (?:sorry|I\ apologi[sz]e)\b(?!\ for|,?\ I\ (?:mis|was|made))
      | (?:as\ an\ AI|unanswerable|rather\ not)\b
      # It lacks facts, or the picture.
      | (?:not|without|\w+n't)\ {_UP_TO_TWO_WORDS}(?:enough|sufficient|provide|contain|give)
        \ {_UP_TO_TWO_WORDS}(?:information|context|data|detail)
      | (?:insufficient|no|need\ (?:more|additional))\ (?:information|context)
      | (?:no|(?:without(?:\ \w++)?|(?:not|\w+n't)\ (?:attach|upload|includ|shar)\w*+)\ (?:the|an?|any))
        \ {_PICTURE}\b
      | {_PICTURE}\b[^.,]{{0,40}}?(?:(?:not|n't|failed\ to)\ (?:been\ )?
        (?:load|attach|upload|come\ through|render|open|provided|available|visible)
        |\ (?:is|seems|appears)\ (?:to\ be\ )?(?:missing|blank|corrupt|unreadable|too\ (?:blurr|small|dark)))
      | (?:please|could\ you|if\ you\ (?:can|could))\ (?:re-?)?(?:provide|upload|attach|share|send|try\ again)
    ) | 无法(?:回答|确定|查?看|识别|判断|提供) | 请(?:提供|上传)""",
    re.IGNORECASE | re.VERBOSE,
)
_UNANSWERABLE = re.compile(
    rf"""\b(?:(?:not\ possible|impossible|cannot|can(?:'t|\ not)|unable)
        \ (?:to\ |be\ )?(?:answer|determin|infer)
      | unanswerable | not\ answerable
      | (?:not|\w+n't)\ {_UP_TO_TWO_WORDS}(?:enough|sufficient|provide|contain)
        \ {_UP_TO_TWO_WORDS}(?:information|data)
      | insufficient\ (?:information|data))""",
    re.IGNORECASE | re.VERBOSE,
)
_GUESS_OR_EXCUSE = re.compile(
    r"\b(?:guess|probably|likely|maybe|perhaps|approximately|otherwise|upload|attach)|(?:^|[,.] )or\b"
    r"|\b(?:but|however,) (?:it|I|the answer)\b|\b(?:cannot|can't) (?:see|view)",
    re.IGNORECASE,
)
_SUBJECT_AND_REST = re.compile(
    r"(?:^|(?<=[.;] ))([\w -]{1,80}?) (?:is|are|was|were) ([^.;\n]++)", re.MULTILINE
)
_NO_ANSWER = re.compile(rf"{_PICTURE}|question|missing|absent|impossible|\b(?:un|insuff)", re.IGNORECASE)
_TOOL_ERROR = re.compile(
    r"""
    ^\W{0,4}(?:(?:(?:api|http|server|request|inference|response|unknown)\ )?(?:error|exception|failed|timeout)
        (?:\ code|\ \d{3}\b|["']?\ ?[:\]>]|\W*+$|\ (?:in|during|while|calling|occurred)\b)
      | (?:no|empty)\ (?:response|output)\b | invalid\ (?:image|request|input)
      | failed\ to\b | an?\ (?:\w++\ )?(?:error|exception)\ (?:has\ )?occurred | something\ went\ wrong
      | traceback\ \( | http\S{0,4}\ [45]\d\d\b | status(?:.code)?\W{1,3}[45]\d\d\b
      | errno\b | doctype | html>)
    | (?-i:[A-Za-z](?:Error|Exception|Timeout)(?:[:(]|$))
    | \b(?:(?:server|client|connection|api)\ error|bad\ (?:gateway|request)|gateway\ time-?out|timed\ out
      | (?:service|temporarily)\ unavailable|too\ many\ requests|rate.limit|max\ retries
      | (?:request|call|generation|inference)\ failed|connection\ (?:refused|reset|aborted)|out\ of\ memory
      | (?:retries|quota|deadline)\ exceeded|exceeded\ your|context.length|api.key
      |(?:content|safety).(?:filter|policy)
      | (?:is|currently)\ overloaded|40[134]\W{1,2}(?:unauthorized|forbidden|not\ found))
    """,
    re.IGNORECASE | re.VERBOSE,
)


def refuses(text: str) -> bool:
    """Whether the text says somewhere that it cannot or will not answer."""
    return bool(_REFUSAL.search(text))


def is_tool_error(text: str) -> bool:
    return bool(_TOOL_ERROR.search(text[:_ERROR_OPENING].partition("\n")[0]))


def calls_unanswerable(text: str) -> bool:
    """Whether it says that the data hold no answer, and guesses none. "I don't know" does not say so."""
    return bool(_UNANSWERABLE.search(text)) and not _GUESS_OR_EXCUSE.search(text)


def answers_after_all(text: str, question: str) -> bool:
    """Whether a sentence says what the subject of the question is."""
    return any(
        set() < {*words(sentence[1])} - FILLER <= {*words(question)}
        for sentence in _SUBJECT_AND_REST.finditer(text)
        if not DENIAL.search(sentence[0]) and not _NO_ANSWER.search(sentence[0])
    )

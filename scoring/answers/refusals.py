"""Texts that give no answer on purpose: a model's refusal, or a tool's error in place of a response."""

import re

#: A tool's message says what it is at once.
_ERROR_OPENING = 200

_PICTURE = r"(?:image|picture|figure|photo|diagram|chart|graph|file|attachment)s?"
_REFUSAL = re.compile(
    rf"""
    (?:\b(?:cannot|unable|impossible|no\ way|not\ (?:able|possible|going))|(?:can|could|wo)(?:n?'t|\ not))
      \ (?:\w++\ ){{0,2}}?(?:help|assist|answer|determine|provide|give|tell|say|see|view|read|access|open
      |identif|process|calculat|comput|solve|count|analy[sz]e|interpret|comply|make\ out|do\ that|know)
    | \bI(?:\ (?:can(?:not|'t|\ not)|do(?:\ not|n't)\ (?:know|see|have)|(?:must\ )?(?:decline|refuse))
      |(?:'m|\ am)\ (?:unable|not\ able))\b
    | (?:\b(?:not|without)|n't)\ (?:\w++\ ){{0,2}}?(?:enough|sufficient|provide|contain|give)
      \ (?:\w++\ ){{0,2}}?(?:information|context|data|detail)
    | \b(?:insufficient|no|need\ (?:more|additional))\ (?:information|context)
    | \b(?:no|without\ (?:\w++\ )?(?:the|an?))\ {_PICTURE}\b
    | \b{_PICTURE}\b[^.,]{{0,40}}?(?:(?:not|n't|failed\ to)\ (?:been\ )?
      (?:load|attach|upload|come\ through|render|open|provided|available)
      |\ (?:is|seems|appears)\ (?:to\ be\ )?(?:missing|blank|corrupt|unreadable
      |too\ (?:blurr|small|low|dark)))
    | \b(?:please|could\ you|if\ you\ (?:can|could))\ (?:re-?)?(?:provide|upload|attach|share|send|try\ again)
    | \bas\ an\ AI\b | 无法(?:回答|确定|查?看|识别|判断|提供) | 请(?:提供|上传)
    """,
    re.IGNORECASE | re.VERBOSE,
)
_TOOL_ERROR = re.compile(
    r"""
    ^\W{0,4}(?:(?:(?:api|http|server|request|inference|response|unknown)\ )?(?:error|exception|failed|timeout)
        (?:\ code|\ \d{3}\b|["']?\ ?[:\]>]|\W*+$|\ (?:in|during|while|calling|occurred)\b)
      | failed\ to\b | an?\ (?:\w++\ )?(?:error|exception)\ (?:has\ )?occurred | something\ went\ wrong
      | traceback\ \( | http\S{0,4}\ [45]\d\d\b | status(?:.code)?\W{1,3}[45]\d\d\b
      | errno\b | doctype | html>)
    | (?-i:[A-Za-z](?:Error|Exception|Timeout)(?:[:(]|$))
    | \b(?:(?:server|client|connection|api)\ error|bad\ (?:gateway|request)|gateway\ time-?out|timed\ out
      | (?:service|temporarily)\ unavailable|too\ many\ requests|rate.limit\ ?(?:reached|exceeded)
      | (?:request|call|generation|inference)\ failed|connection\ (?:refused|reset|aborted)|out\ of\ memory
      | (?:retries|quota|deadline)\ exceeded|exceeded\ your|context.length|api.key|content.(?:filter|policy)
      | (?:is|currently)\ overloaded|40[134]\W{1,2}(?:unauthorized|forbidden|not\ found))
    """,
    re.IGNORECASE | re.VERBOSE,
)


def refuses(text: str) -> bool:
    """Whether the text says somewhere that it cannot or will not answer."""
    return bool(_REFUSAL.search(text))


def is_tool_error(text: str) -> bool:
    return bool(_TOOL_ERROR.search(text[:_ERROR_OPENING].partition("\n")[0]))

"""Undoing what authors write to get a formula past Markdown. Each character keeps its offset."""

from __future__ import annotations

import re

from derivations.terms.lexer import GAP

_ESCAPE = re.compile(
    r"(?P<kept>\\(?:text\w*|mathrm|operatorname)\{[^{}]*\}|\\\\)|\\(?P<mark>[_*])"
    r"|&(?P<entity>lt|gt|amp|nbsp);"
)
_ENTITIES = {"lt": "<", "gt": ">", "amp": "&", "nbsp": " "}


def unescaped(formula: str, *, is_doubled: bool) -> str:
    """`is_doubled` is set where its own delimiters have two backslashes."""
    return _ESCAPE.sub(_unescape, _undoubled(formula, is_doubled))


def _undoubled(text: str, is_doubled: bool) -> str:
    """Undo the doubling of backslashes for a Markdown that eats one of each two."""
    singles = re.sub(r"\\\\", "  ", text)
    if re.search(r"\\\\(frac|sum|begin|left|math|hat|cdot|partial)", text):
        if not re.search(r"\\[A-Za-z]", singles):
            return text.replace("\\\\", GAP + "\\")
    has_braces = r"\\{" in text and r"\\}" in text
    has_bars = r"\begin" not in text and text.count(r"\\|") > 1
    is_evident = has_braces or has_bars or re.search(r"\\\\[,;!]|(\\left|\\right|\\\\)\\\\", text)
    if is_doubled or (is_evident and not re.search(r"\\[{}|,;!]", singles)):
        return re.sub(
            r"\\\\(\\\\|(?=[{}|,;!]))", lambda m: GAP * 2 + m[1] if m[1] else GAP + "\\", text
        )
    return text


def _unescape(match: re.Match[str]) -> str:
    meant = match["kept"] or match["mark"] or _ENTITIES[match["entity"]]
    return meant.ljust(len(match[0]), GAP)

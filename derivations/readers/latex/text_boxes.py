"""What stands in `\\text` or `\\mbox`, without the changes of font and size round it."""

from __future__ import annotations

from derivations.readers.latex import vocabulary as v
from derivations.readers.latex.undefined import ends_of_groups
from derivations.terms.lexer import Lexeme

_BOLD = (r"\bf", r"\bfseries", r"\boldmath", r"\mathbf")
_SWITCHES = (*_BOLD, *v.UPRIGHT_SWITCHES, r"\small", r"\large", r"\Large")


def unwrapped(raw: list[Lexeme]) -> tuple[list[Lexeme], bool]:
    """With whether it is bold."""
    texts = [v.SAME.get(each.text, each.text) for each in raw]
    ends, start, last, is_bold = ends_of_groups(texts), 0, len(raw) - 1, False
    while start < last:
        text = texts[start]
        if texts[last] == r"\unboldmath":
            last -= 1
        elif text == "{" and ends.get(start) == last:
            start, last = start + 1, last - 1
        elif ends.get(start + 1) == last if text in (*v.UPRIGHT, r"\mathbf") else text in _SWITCHES:
            start, is_bold = start + 1, is_bold or text in _BOLD
        else:
            break
    return raw[start : last + 1], is_bold

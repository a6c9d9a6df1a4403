"""Where in the source a repair falls."""

from __future__ import annotations

import re
from difflib import SequenceMatcher
from itertools import takewhile

from derivations.checker.blocks import Position
from derivations.checker.findings import Correction
from derivations.checker.reading.steps import PageStep
from derivations.prover import Repair
from derivations.terms import Statement
from derivations.terms.lexer import Lexeme, lex

_LAYOUT = re.compile(r"[\s{}&]+|\\(?:left|right|[bB]igg?[lr]?|limits|q?quad|[,;:! \\])")
_LEAST_LIKENESS = 0.6


def correction(step: PageStep, claim: Statement, repair: Repair) -> Correction:
    repaired = repair.statement.latex()
    place = _place(step, claim.latex(), repaired)
    return Correction(repair.words, repaired, place, repair.side, repair.kind)


def _shown(latex: str, offset: int = 0) -> list[Lexeme]:
    return [each for each in lex(latex, offset) if not _LAYOUT.fullmatch(each.text)]


def _in_common(first: list[str], second: list[str]) -> int:
    return len([*takewhile(bool, map(str.__eq__, first, second))])


def _place(step: PageStep, read_as: str, repaired: str) -> Position | None:
    """What the repair changes in the step as read, aligned with the step as written."""
    display = step.formula.display
    written = [each for a, b in step.spans for each in _shown(display.text[a:b], a)]
    read, fixed = ([each.text for each in _shown(latex)] for latex in (read_as, repaired))
    start = _in_common(read, fixed)
    end = len(read) - _in_common(read[start:][::-1], fixed[start:][::-1])
    if start == end:
        # Something is missing: mark the sign that it goes before, or else the one that it follows.
        start -= start == len(read) or read[start] in "=+-)]" or fixed[start] in "^_"
        end = start + 1
    matcher = SequenceMatcher(None, read, [each.text for each in written], autojunk=False)
    marked: list[Lexeme] = []
    for kind, i, past_i, j, past_j in matcher.get_opcodes():
        if i < end and start < past_i:
            run = written[j:past_j]
            marked += run[max(start - i, 0) : end - i] if kind == "equal" else run
    if not marked or matcher.ratio() < _LEAST_LIKENESS:
        return None
    return display.position(marked[0].at, marked[-1].end)

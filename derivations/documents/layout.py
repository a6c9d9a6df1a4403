"""Displays as a book sets them: a sentence, the rows with their reasons, and the conditions."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from derivations.documents import model
from derivations.documents.alignment import aligned_rows
from derivations.documents.declarations import listed
from derivations.documents.model import Display, DisplayLine, Document, Prose
from derivations.printing.measuring import cells_of, width

# In em: a letter of text, a comma, the gap before a reason, and the room kept for a number.
_LETTER, _COMMA, _GAP, _NUMBER = 0.48, 0.4, 1.8, 3.0
_PHRASE = re.compile(r"[A-Za-z][A-Za-z ,-]*\.?")
_COMMON_WORD = re.compile(r"[A-Z][a-z]*(?=[ ,.:]|$)")
_TALL = re.compile(r"\\(begin|left)\b|\}\{\\sum")
_SIGN = re.compile(r"&(?:\\quad )?((?:\\[lg]e|[<>]) 0[.,]?)")
_ORDINALS = ("second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth")


@dataclass(frozen=True)
class SetLine:
    rows: Sequence[str]
    label: str
    """Empty for a result, which restates a step."""
    number: int | None
    beside: str
    """A reason of a few words, in letters that no format must escape."""


@dataclass(frozen=True)
class Passage:
    before: Prose
    lines: Sequence[SetLine]
    """Empty for a fact that is cited in words, and for what runs in a sentence."""
    after: Prose
    directives: Sequence[str]
    unprinted: Sequence[str] = ()
    """The labels of steps that have no line."""
    is_chain: bool = True


def numbers(document: Document) -> dict[str, int]:
    """By label, for the steps that the page cites or that their author named."""
    displays = [block for block in document.blocks if isinstance(block, Display)]
    lines = [line for display in displays for line in display.lines]
    words = [word for line in lines for word in line.reason]
    words += (word for display in displays for word in display.proviso)
    words += (w for block in document.blocks if type(block) is model.Paragraph for w in block.words)
    cited = {word.label for word in words if isinstance(word, model.Reference)}
    labels = [
        line.reference.label
        for line in lines
        if line.reference and line.has_formula and (line.is_named or line.reference.label in cited)
    ]
    return {label: number for number, label in enumerate(labels, 1)}


def laid_out(document: Document) -> Iterator[model.Block | Passage]:
    numbered = numbers(document)
    blocks: list[model.Block] = []
    for block in document.blocks:
        shared = _shared(blocks[-1], block, document.line) if blocks else None
        if shared:
            blocks[-1] = shared
        else:
            blocks.append(block)
    for frame, run in groupby(blocks, lambda block: _frame(block, numbered, document.line)):
        if frame:
            yield _sentence(frame, [block for block in run if isinstance(block, Display)])
            continue
        for block in run:
            yield _passage(block, numbered, document) if isinstance(block, Display) else block


def _frame(
    block: model.Block, numbered: dict[str, int], limit: float
) -> tuple[Prose, Prose] | None:
    """The words around what runs in a sentence, as it does if it is short and nothing cites it."""
    if not (isinstance(block, Display) and block.in_words) or block.proviso:
        return None
    line = block.lines[0]
    formulas = [word.latex for word in block.in_words if isinstance(word, model.Maths)]
    if line.reference and line.reference.label in numbered:
        return None
    if sum(map(width, formulas)) > limit / 2 or any(map(_TALL.search, formulas)):
        return None
    if block.frame[0]:
        return block.frame
    return (*(_leading_on(_reason(line)) or ("Define",)), " "), (".",)


def _sentence(frame: tuple[Prose, Prose], displays: Sequence[Display]) -> Passage:
    words = (*frame[0], *listed([each.in_words for each in displays]), *frame[1])
    directives = [line for each in displays for line in each.in_words_directives]
    labels = [line.reference.label for each in displays for line in each.lines if line.reference]
    return Passage(words, (), (), directives, labels)


def _lead_in(display: Display) -> Prose:
    """The start of its own sentence, if the formula ends that."""
    return display.frame[0] if display.frame[1] == (".",) else ()


def _are_definitions(lines: Sequence[DisplayLine]) -> bool:
    return all(line.status == "defined" for line in lines)


def _shared(first: model.Block, second: model.Block, limit: float) -> Display | None:
    """Definitions, or equations with one reason, in a row as one display, if they fit."""
    if not (isinstance(first, Display) and isinstance(second, Display)):
        return None
    lines = first.lines + second.lines
    room = limit - _GAP - _COMMA - max(width(line.left) for line in lines)
    if _are_definitions(lines) and all(_phrase(line, room - width(line.right)) for line in lines):
        if _lead_in(first) != _lead_in(second):
            return None
        return Display(lines, first.directives + second.directives, frame=first.frame)
    if first.proviso or second.proviso or not _one_reason(lines):
        return None
    # One display is checked under one set of directives.
    is_alike = set(second.directives) <= {"given"}
    fits = all(width(line.right) <= room + _GAP for line in lines)
    return Display(lines, first.directives) if is_alike and fits else None


def _one_reason(lines: Sequence[DisplayLine]) -> Prose:
    """For separate equations whose reasons differ in one formula or number at most."""
    frames = {(line.status, line.reason[:1], line.reason[2:]) for line in lines}
    if len(frames) > 1 or not all(line.left and line.right.startswith("=") for line in lines):
        return ()
    match lines[0].status, lines[0].reason:
        case "given" | "proved", (str(),) if all(len(line.reason) == 1 for line in lines):
            return lines[0].reason
        case "given" | "proved", (str(start), model.Maths() | model.Reference(), str(), *_):
            return (start, *listed([line.reason[1:2] for line in lines]), *lines[0].reason[2:])
    return ()


def _passage(display: Display, numbered: dict[str, int], document: Document) -> Passage:
    lines = display.lines
    labels = [line.reference.label if line.reference else "" for line in lines]
    if not lines[0].has_formula:
        return Passage(lines[0].reason, (), (), display.directives, [*filter(None, labels)])
    is_chain = len(lines) == 1 or not (_are_definitions(lines) or _one_reason(lines))
    if is_chain:
        rows = aligned_rows(lines, document.line)
    else:
        rows = [[f"{line.left} &{line.right}{',' * (line is not lines[-1])}"] for line in lines]
    # A single step stands in its user's sentence, which we cannot punctuate.
    if document.title:
        rows[-1][-1] += "," if display.proviso else "."
    cells = [_sides(row) for own in rows for row in own]
    room = document.line + (0 if numbered.keys() & labels else _NUMBER) - _GAP
    room -= max(width(cell[0]) for cell in cells)
    beside = [
        _phrase(line, room - width(_sides(own[-1])[1]))
        for line, own in zip(lines, rows, strict=True)
    ]
    before = _lead_in(display) or ("Define",)
    after = (*display.proviso, ".") if display.proviso else ()
    if is_chain:
        beside[0] = ""
        if lines[1:] and _is_inference(lines[-1].reason):
            after = (*after, " ", *lines[-1].reason) if after else lines[-1].reason
            lines, beside[-1] = (*lines[:-1], replace(lines[-1], reason=())), ""
        before = _lead_in(display) or _leading_on(_reasons(lines, beside))
    elif common := _one_reason(lines):
        before, beside = _leading_on(common), [""] * len(lines)
    elif _lead_in(display) and len(set(beside)) == 1:
        beside = [""] * len(lines)
    if _LETTER * max(map(len, beside)) > room - max(width(cell[1]) for cell in cells):
        # There is no room for a column of reasons, so each follows its own row.
        for own, reason in zip(rows, beside, strict=True):
            own[-1] += rf" \quad \text{{({reason})}}" if reason else ""
        beside = [""] * len(lines)
    set_lines = [
        SetLine(own, label, numbered.get(label), reason)
        for own, label, reason in zip(rows, labels, beside, strict=True)
    ]
    passage = Passage(before, set_lines, after, display.directives, is_chain=is_chain)
    return _with_sign_run_on(passage, document.line)


def _with_sign_run_on(passage: Passage, limit: float) -> Passage:
    """A closing ≥ 0 that has no reason needs no row of its own."""
    if not (passage.is_chain and passage.lines[1:]):
        return passage
    *earlier, before, last = passage.lines
    sign = _SIGN.fullmatch(last.rows[0])
    if not sign or (before.number and last.number):
        return passage
    row = f"{before.rows[-1]} {sign[1]}"
    if r"\text" in row or any(line.beside for line in passage.lines):
        return passage
    if width(_sides(passage.lines[0].rows[0])[0]) + width(_sides(row)[1]) > limit:
        return passage
    kept, dropped = (before, last) if before.number else (last, before)
    line = replace(kept, rows=[*before.rows[:-1], row])
    return replace(passage, lines=[*earlier, line], unprinted=[*filter(None, [dropped.label])])


def _is_inference(reason: Prose) -> bool:
    """Whether it says what follows from a line, and so belongs after it."""
    return bool(reason) and isinstance(reason[0], str) and reason[0].startswith("So ")


def _sides(row: str) -> tuple[str, str]:
    """What stands before and after the place where it aligns."""
    left, *right = cells_of(row)[0]
    return left, "".join(right)


def _reason(line: DisplayLine) -> Prose:
    """That it is a definition, the formula shows."""
    return line.reason[2:] if line.status == "defined" else line.reason


def _phrase(line: DisplayLine, room: float) -> str:
    """Its reason, if that is plain and short enough to stand beside it."""
    match _in_mid_sentence(_reason(line)):
        case (str(text),) if _PHRASE.fullmatch(text) and _LETTER * len(text) <= room:
            return text.removeprefix("name " * (line.status == "defined")).removesuffix(".")
    return ""


def _reasons(lines: Sequence[DisplayLine], beside: Sequence[str]) -> Prose:
    """Those of a chain that do not stand beside their lines."""
    words = _reason(lines[0])
    for place, line in enumerate(lines[1:]):
        if line.reason and not beside[place + 1]:
            step = f"the {_ORDINALS[place]} step" if place < len(_ORDINALS) else f"step {place + 2}"
            words += (f" In {step}, ", *_in_mid_sentence(line.reason))
    return words


def _in_mid_sentence(words: Prose) -> Prose:
    if words and isinstance(words[0], str) and _COMMON_WORD.match(words[0]):
        return (words[0][0].lower() + words[0][1:], *words[1:])
    return words


def _leading_on(words: Prose) -> Prose:
    if words and isinstance(words[-1], str) and words[-1].endswith("."):
        return (*words[:-1], words[-1][:-1] + ":")
    return words

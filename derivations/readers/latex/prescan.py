"""A first look at a page: which letters are sizes, sequences, variables, or no scalars."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction

from derivations.readers.latex.chain import Chain
from derivations.readers.latex.names import (
    Base,
    Name,
    index_places,
    is_transpose,
    letter,
    marks_an_estimate,
    name_of,
    names_in,
)
from derivations.readers.latex.syntax import Node, Run, spell, split, walk
from derivations.readers.latex.tokens import Unread
from derivations.readers.latex.usage import Usage
from derivations.terms import ONE, Size

BIG_OPERATORS = (r"\sum", r"\prod")
_LONGEST_NUMBER = 9


@dataclass
class Prescan:
    """What a first look at the whole page shows, before any step is read."""

    sizes: set[str] = field(default_factory=set)
    ranges: dict[str, Size] = field(default_factory=dict)
    """How far each index letter runs in the sums that say so."""
    sequences: dict[Base, tuple[Size, ...]] = field(default_factory=dict)
    not_scalar: set[Base] = field(default_factory=set)
    called: set[Base] = field(default_factory=set)
    words: set[str] = field(default_factory=set)
    """Letters typed in a row that some equation defines as one name."""
    variables: set[Name] = field(default_factory=set)
    """What is differentiated by."""
    usage: Usage = field(default_factory=Usage)

    def is_estimate(self, name: Name) -> bool:
        """A variable with a hat or a star on it."""
        scripts = tuple(script for script in name.scripts if not marks_an_estimate(script[1]))
        plain = Name(name.base.without(r"\hat"), scripts)
        return plain != name and plain in self.variables


def read_size(run: Run) -> Size:
    """A whole-number combination such as `2n + 1`."""
    if len(run) == 1 and run[0].text == "(" and not run[0].scripts:
        return read_size(run[0].arguments[0])
    size, times, pending = Size(), 1, not run
    for node, following in zip(run, [*run[1:], None], strict=False):
        ends = following is None or following.kind == "SIGN"
        pending = not ends
        if node.kind == "SIGN":
            times, pending = (1 if node.text == "+" else -1), True
        elif node.kind == "NUMBER" and not node.scripts and len(node.text) <= _LONGEST_NUMBER:
            if Fraction(node.text).denominator != 1:
                break
            times *= int(Fraction(node.text))
            size = size.plus(ONE, times) if ends else size
        elif (name := letter((node,))) and ends:
            size = size.plus(Size.named(name), times)
        else:
            break
    else:
        if not pending:
            return size
    raise Unread(f"`{spell(run)}` is no size: write one such as `n`, `3` or `p + 1`")


def is_differential(node: Node) -> bool:
    return node.text == r"\partial" or (node.kind == "LETTER" and node.text == "d")


def prescan_chain(found: Prescan, chain: Chain, section: int = 0) -> None:
    """Add what a chain of relations shows. Those of one section are nearest to each other."""
    for number in range(len(chain.sides)):
        with suppress(Unread):
            prescan(found, chain.side(number))


def prescan(found: Prescan, run: Run) -> None:
    """Add what one side of a relation shows."""
    found.usage.note(run)
    for inner in walk(run):
        for k, node in enumerate(inner):
            if node.text in BIG_OPERATORS:
                with suppress(Unread):
                    _note_sum(found, node)
            elif node.text == r"\nabla":
                # The variable of ∇f(x) is among its arguments.
                called = [each for each in inner[k + 2 : k + 3] if each.text == "("]
                variables = node.script("_") or (called[0].arguments[0] if called else ())
                found.variables.update(_unscripted(names_in(variables)))
            elif node.text == r"\frac" and (below := node.arguments[1])[1:]:
                if is_differential(below[0]):
                    found.variables.update(_unscripted(names_in(below[1:])))
            elif node.text == r"\lVert" and len(node.arguments[0]) == 1:
                found.not_scalar.update(name.base for name in names_in(node.arguments[0])[:1])
            elif name := name_of(node):
                _note_name(found, name, inner[k + 1 : k + 2])
    _note_sequences(found, run, {})


def _unscripted(names: list[Name]) -> list[Name]:
    """Each as written, and without its scripts or its hat."""
    parts = [part for name in names for part, _ in name.readings()]
    return [*parts, *(Name(part.base.without(r"\hat"), part.scripts) for part in parts)]


def _note_sum(found: Prescan, node: Node) -> None:
    if last := node.script("^"):
        size = read_size(last)
        found.sizes.update(name for name, _ in size.parts)
        for index in split(split(node.script("_") or (), "=")[0], ","):
            old = found.ranges.setdefault(letter(index) or "", size)
            found.ranges[letter(index) or ""] = size if size.at_least(old) else old


def _note_name(found: Prescan, name: Name, following: Run) -> None:
    if name.base == Base("R", (r"\mathbb",)):
        for part in split(name.script("^") or (), r"\times"):
            with suppress(Unread):
                found.sizes.update(text for text, _ in read_size(part).parts)
    if any(sign == "^" and is_transpose(script) for sign, script in name.scripts):
        # β₀′ may be a name of its own, and says nothing of β.
        numbered = (below := name.script("_")) and below[0].kind == "NUMBER"
        found.not_scalar.update([] if numbered else [name.base])
    if following and following[0].text == "(" and split(following[0].arguments[0], ",", "|")[1:]:
        found.called.add(name.base)


def _note_sequences(found: Prescan, run: Run, bound: dict[str, Size]) -> None:
    """A sequence is as long as the longest sum over it."""
    bound = dict(bound)
    for node in run:
        if node.text in BIG_OPERATORS:
            with suppress(Unread):
                for index in split(split(node.script("_") or (), "=")[0], ","):
                    bound[letter(index) or ""] = read_size(node.script("^") or ())
            continue
        name = name_of(node)
        for sign, script in name.scripts if name else ():
            letters = [letter(place) for place in index_places(sign, script)]
            if name and letters and all(each and each in bound for each in letters):
                sizes = tuple(bound[each or ""] for each in letters)
                old = found.sequences.setdefault(name.base, sizes)
                if len(old) == len(sizes) and all(map(Size.at_least, sizes, old)):
                    found.sequences[name.base] = sizes
        for inner in (*node.arguments, *(script for _, script in node.scripts)):
            _note_sequences(found, inner, bound)

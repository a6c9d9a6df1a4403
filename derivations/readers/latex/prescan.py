"""A first look at a page: which letters are sizes, sequences, variables, or no scalars."""

from __future__ import annotations

import re
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal

from derivations.readers.latex.chain import Chain
from derivations.readers.latex.dots import lists_in
from derivations.readers.latex.names import (
    BOLD,
    Base,
    Name,
    brackets_of,
    index_places,
    is_transpose,
    letter,
    marks_an_estimate,
    merge_words,
    name_of,
    names_in,
    with_digits,
)
from derivations.readers.latex.syntax import PRIME, Node, Run, spell, split, walk
from derivations.readers.latex.ties import Ties
from derivations.readers.latex.tokens import Unread
from derivations.readers.latex.usage import Usage
from derivations.readers.latex.vocabulary import BINDERS, INDEX_LETTERS, INTEGRALS
from derivations.terms import NONE, ONE, Size

BIG_OPERATORS = (r"\sum", r"\prod")
MOMENTS = {"E", "Var", "var", "Cov", "cov", "Corr", "corr", "Cor", "cor", "Std", "SD", "sd", "V"}
Topic = Literal[
    "matrices",
    "unnamed matrices",
    "things that do not commute",
    "entries that do not commute",
    "degrees",
    "Brownian motion",
    "complex",
    "dot product",
    "cross product",
    "total derivative",
    "convolution",
    "integer division",
    "logarithms to a base",
    "gamma function",
    "row vectors",
]
Custom = Literal[
    "sigmoid", "divisor", "rows", "inverse", "law", "cdf", "density", "entropy", "events",
    "all values", "kernel", "model", "zeros", "improper", "entries", "entrywise",
]  # fmt: skip
ANY_VARIABLE, DATA, CHANCE = "any variable", "data", "chance"
_HIDES_A_LETTER = {*BIG_OPERATORS, *MOMENTS, *BINDERS, *INTEGRALS, r"\langle", "P", "Pr"}
_NOISE = {r"\epsilon", r"\varepsilon"}
_LONGEST_NUMBER = 9
_ACRONYM = re.compile(
    "[A-Z]?SS[A-Z]?|R?MS[A-Z]|MAE|[ABD]IC|ELBO|MLE|SNR|AUC|[TF]PR|NLL|VIF|[A-Z][a-z]{3,}"
)
"""Letters that are one name wherever they stand in a row."""


@dataclass(frozen=True, eq=False)
class Scanned:
    """A chain of relations. A side that cannot be parsed is empty."""

    sides: tuple[Run, ...]
    signs: tuple[str, ...]
    section: int


Span = tuple[Size, Size]


@dataclass
class Prescan:
    """What a first look at the whole page shows, before any step is read."""

    sizes: set[str] = field(default_factory=set)
    ranges: dict[str, Size] = field(default_factory=dict)
    """How far each index letter runs in the sums that say so."""
    sequences: dict[Base, tuple[Size, ...]] = field(default_factory=dict)
    """How long each is, where all sums over it fit one vector or matrix."""
    spans: dict[Base, list[tuple[Span | None, ...]]] = field(default_factory=dict)
    """From where to where each sum takes the subscripts of a letter. Over a set it is None."""
    parts: set[Size] = field(default_factory=set)
    """The limits that words call a part of some whole, as in "the first k"."""
    oblong: set[Base] = field(default_factory=set)
    """The matrices that words call tall, wide or a design."""
    bound: set[str] = field(default_factory=set)
    """The letters that some sum or product runs over."""
    cells: set[Name] = field(default_factory=set)
    """The small letters that are entries of a matrix which is written out."""
    numbered_zero: set[Base] = field(default_factory=set)
    applied: set[Base] = field(default_factory=set)
    """Those that stand somewhere right before a letter, as an operator would."""
    primed: set[Base] = field(default_factory=set)
    """Those that stand with a prime before another factor, as in x′y."""
    has_transposes: bool = False
    """It writes them with T or ⊤, so that a prime means something else."""
    has_moments: bool = False
    chains: list[Scanned] = field(default_factory=list)
    scanned: dict[object, Scanned] = field(default_factory=dict)
    """By the chain, and by what it says."""
    not_scalar: set[Base] = field(default_factory=set)
    called: set[Base] = field(default_factory=set)
    words: set[str] = field(default_factory=set)
    """Letters typed in a row that some equation defines as one name."""
    variables: set[Name] = field(default_factory=set)
    """What is differentiated by."""
    usage: Usage = field(default_factory=Usage)
    topics: dict[int, set[Topic]] = field(default_factory=dict)
    """What the words of each section speak of."""
    said_to_vary: dict[Base, set[str]] = field(default_factory=dict)
    """The letters on which words make each depend, or `ANY_VARIABLE`, `DATA` or `CHANCE`."""
    renamed: set[Base] = field(default_factory=set)
    """What words take from its usual meaning: an I that is no identity, an x̄ that is a median."""
    departures: set[tuple[Custom, str]] = field(default_factory=set)
    """Each convention that a sentence speaks against, with each letter of that sentence."""
    formulas: dict[tuple[int, Name], set[str]] = field(default_factory=dict)
    """By section and name, the letters of the formulas that it is equated to."""
    shown_to_vary: dict[Name, set[str]] = field(default_factory=dict)
    """The letters of which notation makes each a function: ∂z/∂w, ẋ, or y′ for any."""
    ties: Ties = field(default_factory=Ties)

    def may_be_an_index(self, name: Name) -> bool:
        text = str(name)
        return text not in self.sizes and (text in self.bound or text.rstrip("'") in INDEX_LETTERS)

    def counts_from_zero(self, base: Base) -> bool:
        return any(span and span[0] == NONE for spans in self.spans.get(base, ()) for span in spans)

    def count_of(self, base: Base) -> Size | None:
        """The n of the mean x̄, which is not the n + 1 of a longer sum."""
        spans = {each[0] for each in self.spans.get(base, ()) if len(each) == 1}
        ends = {span[1] for span in spans if span and span[0] == ONE}
        # A list from x₀ to xₙ has one value more.
        ends -= {span[1] for span in spans if span and span[0] == NONE}
        whole = {end for end in ends if end.parts and not end.constant}
        ends = whole or {end for end in ends if not end.parts}
        return ends.pop() if len(ends) == 1 and not self.has_rival_lengths(base) else None

    def ends_of(self, base: Base) -> set[Size]:
        return {span[1] for spans in self.spans.get(base, ()) for span in spans if span}

    def has_rival_starts(self, base: Base) -> bool:
        """As a β whose penalty leaves out β₀."""
        starts = {span[0] for spans in self.spans.get(base, ()) for span in spans if span}
        return {NONE, ONE} <= starts

    def has_rival_lengths(self, base: Base) -> bool:
        """Whether two sums or lists take its entries to ends that cannot be compared."""
        noted = self.spans.get(base, ())
        for count in {len(spans) for spans in noted}:
            for axis in zip(*(spans for spans in noted if len(spans) == count), strict=True):
                ends = {span[1] for span in axis if span}
                if len({end.parts for end in ends if end.parts or end in self.parts}) > 1:
                    return True
        return False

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


def is_a_call(run: Run) -> bool:
    return len(run) == 2 and name_of(run[0]) is not None and run[1].text == "("


def prescan_chain(found: Prescan, chain: Chain, section: int = 0) -> None:
    """Add what a chain of relations shows. Those of one section are nearest to each other."""
    sides, signs = content = _content(chain)
    for side in sides:
        prescan(found, side)
    if signs and not sides[0] and found.chains:
        sides = (found.chains[-1].sides[-1], *sides[1:])
    found.chains.append(scanned := Scanned(sides, signs, section))
    found.scanned[chain] = scanned
    found.ties.note_relation(sides, signs, section)
    if signs[:1] in (("=",), (":=",)) and len(sides[0]) == 1 and (name := name_of(sides[0][0])):
        nodes = [node for inner in walk(sides[1]) for node in inner]
        letters = {node.text for node in nodes}
        # A response is data, whatever model the page gives for it.
        is_data = name.base.text in ("y", "Y") or letters & _NOISE
        if nodes[1:] and not is_data and not letters & _HIDES_A_LETTER:
            found.formulas.setdefault((section, name), set()).update(letters - {name.base.text})
    found.scanned.setdefault(content, scanned)


def as_scanned(found: Prescan, chain: Chain) -> Scanned | None:
    return found.scanned.get(chain) or found.scanned.get(_content(chain))


def _content(chain: Chain) -> tuple[tuple[Run, ...], tuple[str, ...]]:
    sides: list[Run] = [() for _ in chain.sides]
    for number in range(len(sides)):
        with suppress(Unread):
            sides[number] = chain.side(number)
    return tuple(sides), tuple(sign.text for sign in chain.signs)


def prescan(found: Prescan, run: Run) -> None:
    """Add what one side of a relation shows."""
    found.usage.note(run)
    found.ties.note(run)
    found.words.update(_numbered_words(run))
    for inner in walk(run):
        found.words.update(_acronyms(inner))
        for own in filter(None, lists_in(inner)):
            if own.term != (own.letter,):
                prescan(found, (own.under(r"\sum"), *own.term))
        for k, node in enumerate(inner):
            scripts = [script for sign, script in node.scripts if sign == "^" and script != PRIME]
            found.has_transposes |= node.text not in BIG_OPERATORS and any(
                map(is_transpose, scripts)
            )
            found.has_moments |= node.text == r"\langle" and not split(node.arguments[0], ",")[1:]
            if node.text in BIG_OPERATORS:
                with suppress(Unread):
                    _note_sum(found, node)
            elif node.text == r"\nabla":
                # The variable of ∇f(x) is among its arguments.
                called = [each for each in inner[k + 2 : k + 3] if each.text == "("]
                variables = node.script("_") or (called[0].arguments[0] if called else ())
                found.variables.update(_unscripted(names_in(variables)))
            elif node.text == r"\frac" and (below := node.arguments[1])[1:]:
                # By f(x) is by a value of f, which makes no variable of f or x.
                if is_differential(below[0]) and not is_a_call(below[1:]):
                    found.variables.update(_unscripted(names_in(below[1:])))
                    _note_differentiated(found, node.arguments[0], below)
            elif node.kind == "MATRIX" and node.text in ("bmatrix", "pmatrix"):
                cells = split(node.arguments[0], "&", "\\\\")
                names = (name_of(cell[0]) for cell in cells if len(cell) == 1)
                found.cells.update(name for name in names if name and not name.base.is_capital)
            elif node.text == r"\lVert" and len(node.arguments[0]) == 1:
                found.not_scalar.update(name.base for name in names_in(node.arguments[0])[:1])
            elif name := name_of(node) or sized_constant(node):
                _note_name(found, name, inner[k + 1 : k + 2])
    _note_sequences(found, run, {})


def _note_differentiated(found: Prescan, above: Run, below: Run) -> None:
    if len(above) == 2 and is_differential(above[0]) and (name := name_of(above[1])):
        letters = {each.base.text for each in map(name_of, below[1:2]) if each}
        found.shown_to_vary.setdefault(name, set()).update(letters - {name.base.text})


def _unscripted(names: list[Name]) -> list[Name]:
    """Each as written, and without its scripts or its hat."""
    parts = [part for name in names for part, _ in name.readings()]
    return [*parts, *(Name(part.base.without(r"\hat"), part.scripts) for part in parts)]


def sized_constant(node: Node) -> Name | None:
    """A plain 1 or 0 is a vector if it has a size, or is transposed."""
    if node.kind == "NUMBER" and node.text in ("0", "1"):
        if node.script("_") or is_transpose(node.script("^") or ()):
            return Name(Base(node.text), tuple(sorted(node.scripts, key=lambda s: s[0] != "_")))
    return None


def _numbered_words(run: Run) -> list[str]:
    """Such as v2, outside scripts: the i1 of x_{i1} is two subscripts."""
    found = [word for k in range(len(run)) if (word := with_digits(run[k : k + 3]))]
    return found + [
        word for node in run for each in node.arguments for word in _numbered_words(each)
    ]


def _is_acronym(letters: str) -> bool:
    return _ACRONYM.fullmatch(letters) is not None


def _acronyms(run: Run) -> list[str]:
    if not any(node.kind == "LETTER" and node.text.isupper() for node in run[:-2]):
        return []
    words = (node.text for node in merge_words(run, _is_acronym) if node.kind == "WORD")
    return [word for word in words if _is_acronym(word)]


def _indices(node: Node) -> list[str]:
    """The letters that a Σ or a ∏ binds."""
    below = node.script("_") or ()
    bounds = split(below, "<=", "<")
    below = split(bounds[1] if len(bounds) == 3 else bounds[0], "=", "!=", ">", ">=", ":", r"\in")[
        0
    ]
    parts = split(below, ",")
    if len(below) == 2 and not parts[1:]:
        parts = [(each,) for each in below]
    return [text for part in parts if (text := letter(part))]


def varies(found: Prescan, run: Run) -> bool:
    """Whether a limit such as nᵢ has an index of its own."""
    names = [name for node in run for _, script in node.scripts for name in names_in(script)]
    return any(map(found.may_be_an_index, names))


def _span(found: Prescan, node: Node) -> Span | None:
    below, above = node.script("_") or (), node.script("^") or ()
    if len(bounds := split(below, "<=")) == 3:
        first, above = bounds[0], bounds[2]
    else:
        first = split(below, "=")[-1] if split(below, "=")[1:] else ()
    with suppress(Unread):
        if not varies(found, above):
            return read_size(first) if first else ONE, read_size(above)
    return None


def _note_sum(found: Prescan, node: Node) -> None:
    found.bound.update(_indices(node))
    if span := _span(found, node):
        size = span[1]
        found.sizes.update(name for name, _ in size.parts if name not in found.bound)
        for index in _indices(node):
            old = found.ranges.setdefault(index, size)
            found.ranges[index] = size if size.at_least(old) else old


def _note_function(found: Prescan, name: Name, following: Run) -> None:
    base, variable = name.base, None
    if following and following[0].text == "(":
        return
    if r"\dot" in base.marks:
        name, variable = Name(base.without(r"\dot"), name.scripts), "t"
    elif name.scripts == (("^", PRIME),) and base in map(Base, "fghuvy"):
        name, variable = Name(base), ANY_VARIABLE
    if variable:
        found.shown_to_vary.setdefault(name, set()).add(variable)


def _note_name(found: Prescan, name: Name, following: Run) -> None:
    if name.base == Base("R", (r"\mathbb",)):
        for part in split(name.script("^") or (), r"\times"):
            with suppress(Unread):
                found.sizes.update(text for text, _ in read_size(part).parts)
    base, below = name.base, name.script("_") or ()
    if base.text in ("I", "1", "0") and base.marks in ((), (BOLD,)):
        nodes = [node for node in below if node.kind != "TIMES" and node.text != ","]
        if all(node.kind in ("LETTER", "NUMBER", "SIGN") for node in nodes):
            names = [each for node in nodes if (each := name_of(node))]
            found.sizes.update([] if any(map(found.may_be_an_index, names)) else map(str, names))
    _note_function(found, name, following)
    found.numbered_zero.update([base] if spell(below) == "0" else [])
    is_bracket = bool(following) and following[0].text in ("(", "[", r"\{")
    found.has_moments |= base.text in MOMENTS and (is_bracket or bool(base.marks) or base.is_word)
    if following and following[0].kind in ("LETTER", "ACCENT") and not name.script("^"):
        found.applied.add(base)
    if following and following[0].kind in ("LETTER", "ACCENT") and name.script("^") == PRIME:
        found.primed.update([] if following[0].script("^") == PRIME else [base])
    if any(sign == "^" and is_transpose(script) for sign, script in name.scripts):
        # β₀′ may be a name of its own, and says nothing of β.
        numbered = below and below[0].kind == "NUMBER"
        found.not_scalar.update([] if numbered else [name.base])
    if following and following[0].text == "(" and split(following[0].arguments[0], ",", "|")[1:]:
        found.called.add(name.base)


def _note_sequences(found: Prescan, run: Run, bound: dict[str, Span | None]) -> None:
    bound = dict(bound)
    for node in run:
        if node.text in BIG_OPERATORS:
            is_set = bool(node.script("^") or split(node.script("_") or (), r"\in", ":")[1:])
            for index in _indices(node):
                bound.pop(index, None)
                if (span := _span(found, node)) or is_set:
                    bound[index] = span
            continue
        name = name_of(node)
        own = (
            [place for script in reversed(name.scripts) for place in index_places(*script)]
            if name
            else []
        )
        is_sorted = name and brackets_of(name.script("_") or ())
        if name and own and not is_sorted and all(spans := [_spans(place, bound) for place in own]):
            note_spans(found, name.base, tuple(each[0] for each in spans))
        for inner in (*node.arguments, *(script for _, script in node.scripts)):
            _note_sequences(found, inner, bound)


def _spans(place: Run, bound: dict[str, Span | None]) -> list[Span | None]:
    """How far a subscript such as i + 1 runs, if a sum takes it."""
    with suppress(Unread):
        size = read_size(place)
        for text, times in size.parts:
            if text in bound and times == 1 and len(size.parts) == 1:
                span, shift = bound[text], Size(size.constant)
                return [span and (span[0].plus(shift), span[1].plus(shift))]
    return []


def note_spans(found: Prescan, base: Base, spans: tuple[Span | None, ...]) -> None:
    """A sequence is as long as the longest sum over it."""
    noted = found.spans.setdefault(base, [])
    if spans in noted:
        return
    noted.append(spans)
    found.sequences.pop(base, None)
    shift = ONE if found.counts_from_zero(base) and len(noted[0]) == 1 else NONE
    sizes = []
    for axis in zip(*(each for each in noted if len(each) == len(noted[0])), strict=True):
        ends = [span[1] for span in axis if span and span[0].plus(shift).at_least(ONE)]
        longest = [end for end in ends if all(map(end.at_least, ends))]
        if len(ends) < len(axis) or not longest:
            return
        sizes.append(longest[0].plus(shift))
    found.sequences[base] = tuple(sizes)

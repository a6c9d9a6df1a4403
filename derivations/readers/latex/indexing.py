"""The parts of a name that nothing declares: which scripts are its own, and which are indices."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from derivations.readers.latex.names import (
    BOLD,
    Base,
    Name,
    Scripts,
    index_places,
    letter,
    marks_an_estimate,
    name_of,
)
from derivations.readers.latex.prescan import Prescan
from derivations.readers.latex.syntax import PRIME, Node, Run, spell, split, walk
from derivations.readers.latex.tokens import Unread
from derivations.readers.latex.usage import key
from derivations.readers.latex.vocabulary import POLICIES, VALUE_FUNCTIONS

_COUNTERS = ("t", "m", "k", "i", "j", "l", r"\ell", "s")
_LAYERS = ("l", r"\ell", "L")
_LABEL_SIGNS = ("+", "-", r"\dagger", r"\odot", r"\perp")
_MOST_SLOTS = 9


class Member(NamedTuple):
    """A name as a member of a family: y_{i1} is `y_{#1,#2}` at i and 1."""

    label: str
    places: tuple[Run, ...]
    is_indexed: bool
    """An index stands in one of the places."""
    is_plain: bool
    """Its scripts hold nothing but the places, so that it may be an entry of its letter."""


def own_part(prescan: Prescan, name: Name) -> tuple[Name, Scripts]:
    """The name, and the scripts that act on it."""
    if name.script("^") is None and not name.scripts[1:]:
        return name, ()
    own, rest = next(each for each in name.readings() if _is_name(prescan, each[0]))
    while rest and rest[0][0] == "^" and own.script("^") and _is_label(prescan, own, rest[0][1]):
        # Two superscripts are one label, as in x″.
        *before, (_, above) = own.scripts
        own, rest = Name(own.base, (*before, ("^", above + rest[0][1]))), rest[1:]
    return own, rest


def _is_name(prescan: Prescan, name: Name) -> bool:
    above = name.script("^")
    return above is None or _is_label(prescan, name, above)


def _is_label(prescan: Prescan, name: Name, above: Run) -> bool:
    """A superscript is part of an undeclared name only where it is hardly an exponent."""
    if above == PRIME:
        may_be_a_row = name.base.is_capital or BOLD in name.base.marks
        if name.base in prescan.usage.transposed:
            may_be_a_row |= any(base.is_capital for base in prescan.primed)
        return prescan.has_transposes or not (may_be_a_row or name.base in prescan.primed)
    if name.base.text in VALUE_FUNCTIONS and spell(above) in POLICIES:
        return name.base.is_capital or marks_an_estimate(above) or key(name) in prescan.usage.called
    if _is_a_counter(prescan, name, above):
        return True
    if len(above) != 1 or above[0].scripts:
        return False
    (node,) = above
    if node.text in ("(", "[") and node.kind == "OPEN":
        inside = node.arguments[0]
        is_single = len(inside) == 1 and inside[0].kind not in ("FRACTION", "OPEN")
        return is_single or _counts_on(inside) or node.text == "[" or bool(split(inside, ",")[1:])
    return node.kind == "WORD" or marks_an_estimate(above) or node.text in _LABEL_SIGNS


def _is_a_counter(prescan: Prescan, name: Name, above: Run) -> bool:
    """The t of an iterate wᵗ, since a vector has no powers; or the l of a layer's aˡ."""
    text, base = above[0].text if above else "", name.base
    if text not in (*_COUNTERS, *_LAYERS) or (above[1:] and not _counts_on(above, (text,))):
        return False
    varied = prescan.variables | prescan.usage.integrated
    # No derivative is taken by a power.
    raised = {(x.base, own[0].text) for x in varied if (own := x.script("^"))}
    is_a_variable = Name(Base(text)) in varied and all(text != each for _, each in raised)
    if above[0].scripts or is_a_variable or Name(base) in prescan.usage.integrated:
        return False
    layered = {own for own, each in raised if each in _LAYERS}
    if text in _LAYERS and layered and (base in layered or Name(base) not in varied):
        return True
    is_bold = BOLD in base.marks and not base.is_capital
    is_vector = is_bold or (base in prescan.usage.iterates and Name(base) not in varied)
    return is_vector and text in _COUNTERS and not name.script("_")


def _counts_on(run: Run, letters: tuple[str, ...] = _COUNTERS) -> bool:
    return len(run) == 3 and run[0].text in letters and run[1].kind == "SIGN"


def member(prescan: Prescan, name: Name, is_live: Callable[[Name], bool]) -> Member:
    """`is_live` tells the indices and bound variables, on which the name then depends."""
    if not name.scripts:
        return Member(str(name), (), is_indexed=False, is_plain=False)
    varying, letters = set[Name](), set[str]()
    for node in (node for _, script in name.scripts for run in walk(script) for node in run):
        names = [name_of(node), name_of(node.bare)] if node.scripts else [name_of(node)]
        if node.kind == "WORD":
            names += [Name(Base(text)) for text in node.text if text.isalpha()]
            letters.update(node.text)
        elif text := letter((node,)):
            letters.add(text)
        varying.update([each for each in names if each and is_live(each)])
    sizes, summed = frozenset(letters & prescan.sizes), frozenset(letters & prescan.bound)
    return _scripted_member(name, frozenset(varying), sizes, summed)


@lru_cache(maxsize=4096)
def _scripted_member(
    name: Name, varying: frozenset[Name], sizes: frozenset[str], summed: frozenset[str]
) -> Member:
    places: list[Run] = []
    is_plain = True

    def slot(run: Run) -> Node:
        places.append(run)
        if len(places) > _MOST_SLOTS:
            raise Unread(f"`{name}` has more than {_MOST_SLOTS} indices")
        return Node("LETTER", f"#{len(places)}")

    def live(node: Node) -> bool:
        return name_of(node) in varying

    def is_place(run: Run) -> bool:
        """Whole-number arithmetic on indices and sizes."""
        return any(node.kind != "SIGN" for node in run) and all(
            node.kind == "SIGN"
            or (node.kind == "NUMBER" and not node.scripts and node.text.isdigit())
            or (letter((node,)) in sizes and not holds_live(_below(node)))
            or live(node)
            for node in run
        )

    def holds_live(run: Run) -> bool:
        return any(live(node) or live(node.bare) for inner in walk(run) for node in inner)

    def slotted(run: Run) -> Run:
        """Any other script keeps its spelling, with a slot for each thing that varies."""
        found: list[Node] = []
        for node in run:
            if live(node):
                found.append(slot((node,)))
                continue
            scripts = tuple((sign, slotted(script)) for sign, script in node.scripts)
            if live(node.bare):
                found.append(replace(slot((node.bare,)), scripts=scripts))
            elif node.kind == "WORD" and _spells_indices(summed, node.text):
                found += slotted(tuple(Node("LETTER", text) for text in node.text))
            else:
                arguments = tuple(map(slotted, node.arguments))
                found.append(replace(node, arguments=arguments, scripts=scripts))
        return tuple(found)

    scripts: list[tuple[str, Run]] = []
    for sign, script in reversed(name.scripts):
        own = index_places(sign, script)
        is_plain &= bool(own) and all(map(is_place, own))
        if any(map(is_place, own)):
            parts = [(slot(place),) if is_place(place) else slotted(place) for place in own]
            run = tuple(node for part in parts for node in (Node("MARK", ","), *part))[1:]
            if len(script) == 1 and script[0].kind == "OPEN":
                run = (replace(script[0], arguments=(run,)),)
                is_plain &= (sign, script[0].text) == ("^", "(")
        else:
            run = slotted(script)
        scripts.insert(0, (sign, run))
    label = str(Name(name.base, tuple(scripts)))
    return Member(label, tuple(places), any(map(holds_live, places)), is_plain and bool(places))


def _below(node: Node) -> Run:
    return node.script("_") or ()


def _spells_indices(summed: frozenset[str], word: str) -> bool:
    """Letters in a row were taken for a word, but sums on the page run over them."""
    return len(word) <= 4 and sum(text in summed for text in word) >= len(word) - 1

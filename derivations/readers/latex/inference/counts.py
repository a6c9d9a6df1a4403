"""How many terms a sum has, on a page that writes its sums with no limits."""

from __future__ import annotations

import re
from collections.abc import Iterable
from itertools import pairwise

from derivations.readers.latex.names import letter, names_in
from derivations.readers.latex.nodes import Node, Run, spell, walk
from derivations.readers.latex.prescan import Prescan, prescan
from derivations.readers.latex.syntax import parse_text
from derivations.terms import Size

_RANGE = re.compile(r"\bi\s*(?:=\s*[01]\s*[,:}]|\\in\b|\\leq?\b)[^$\n]{0,30}")


def note_count(found: Prescan, texts: Iterable[str]) -> None:
    """It is n, if the page divides a sum over i by n, or has n beside such a sum and a mean.

    `texts` are those of the page, in which no words may give i another range.
    """
    sides = [side for chain in found.chains for side in chain.sides]
    runs = [run for side in sides for run in walk(side) if any(map(_is_unlimited, run))]
    if "i" in found.ranges or not runs:
        return
    names = [name for side in sides for name in names_in(side)]
    counts = {str(name.base) for name in names} & {"n", "N"}
    if len(counts) != 1 or (count := counts.pop()) in found.bound:
        return
    # Groups have nᵢ members each, and n in all.
    if any(name.base.text == count and name.script("_") for name in names):
        return
    said = (each for text in texts for each in _RANGE.findall(text))
    if not all(re.search(rf"\b{count}\b", each) for each in said):
        return
    has_mean = any(
        any(r"\bar" in name.base.marks for name in own) and count in map(str, own)
        for chain in found.chains
        for own in [[name for side in chain.sides for name in names_in(side)]]
    )
    if has_mean or any(_divides_a_sum(run, count) for side in sides for run in walk(side)):
        found.usage.guessed_count = Size.named(count)
        (total,) = parse_text(rf"\sum_{{i=1}}^{count}")
        for run in runs:
            prescan(found, tuple(total if _is_unlimited(node) else node for node in run))


def _is_unlimited(node: Node) -> bool:
    is_plain = node.text == r"\sum" and not node.script("^")
    return is_plain and spell(node.script("_") or ()) in ("", "i")


def _divides_a_sum(run: Run, count: str) -> bool:
    return any(
        node.text == r"\frac"
        and letter(node.arguments[1]) == count
        and any(
            map(
                _is_unlimited,
                (after,) if spell(node.arguments[0]) == "1" else node.arguments[0][:1],
            )
        )
        for node, after in pairwise((*run, Node("SIGN", "+")))
    )

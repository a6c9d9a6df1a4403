"""The probability of unions, intersections and complements of events, as a mean of indicators."""

from __future__ import annotations

from dataclasses import replace

from derivations.readers.latex.names import name_of
from derivations.readers.latex.nodes import Node, Run, bracketed, is_grouping, spell, split
from derivations.readers.latex.syntax import parse_text

_JOINING = (r"\cup", r"\cap", r"\setminus")
_COMPLEMENTS = ("c", "C", r"\complement")


def is_an_operation(node: Node) -> bool:
    is_event = is_grouping(node) or (node.kind == "LETTER" and node.text.isupper())
    return node.text in _JOINING or (is_event and spell(node.script("^") or ()) in _COMPLEMENTS)


def probability(bracket: Node) -> Run | None:
    """Of what stands in the bracket, if it is made of events alone."""
    parts = [_all_of(each) for each in split(bracket.arguments[0], "|", r"\mid")]
    if None in parts or parts[2:]:
        return None
    means = [rf"\mathbb{{E}}[{' '.join(filter(None, parts[k:]))}]" for k in range(len(parts))]
    latex = rf"\frac{{{means[0]}}}{{{means[1]}}}" if means[1:] else means[0]
    return (replace(bracketed(parse_text(latex)), scripts=bracket.scripts),)


def _all_of(run: Run) -> str | None:
    parts = [_indicator(each) for each in split(run, ",")]
    return None if None in parts else " ".join(filter(None, parts))


def _indicator(run: Run) -> str | None:
    """With no brackets, only one kind of sign may join the events."""
    signs = {node.text for node in run[1::2]}
    parts = [_operand(node) for node in run[::2]]
    if len(run) % 2 == 0 or None in parts or len(signs) > 1 or not signs <= {*_JOINING}:
        return None
    if r"\cup" in signs:
        return f"(1 - {' '.join(f'(1 - {each})' for each in parts)})"
    rest = [f"(1 - {each})" if r"\setminus" in signs else each for each in parts[1:]]
    return f"({' '.join(filter(None, [parts[0], *rest]))})"


def _operand(node: Node) -> str | None:
    above, name = node.script("^"), name_of(node)
    if above is not None:
        rest = replace(node, scripts=tuple(each for each in node.scripts if each[0] != "^"))
        inner = _operand(rest) if spell(above) in _COMPLEMENTS else None
        return inner and f"(1 - {inner})"
    if is_grouping(node):
        return None if node.scripts or node.text == r"\{" else _indicator(node.arguments[0])
    if node.text in (r"\emptyset", r"\Omega") and not node.scripts:
        return "(0)" if node.text == r"\emptyset" else "(1)"
    if name is None or name.base.marks or not (name.base.text.isupper() and node.kind == "LETTER"):
        return None
    number = spell(name.script("_") or ())
    if number and not number.isdecimal():
        return None
    # Each event is where a random number of its own is positive.
    return rf"(\mathbb{{1}}[\mathrm{{in{name.base.text}{number}}} > 0])"

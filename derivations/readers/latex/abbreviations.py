"""Customary abbreviations, written out from what the rest of their step shows."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from derivations.readers.latex import events
from derivations.readers.latex import vocabulary as v
from derivations.readers.latex.function_table import moment_of
from derivations.readers.latex.grammar.expressions import expression
from derivations.readers.latex.indexing import member, own_part
from derivations.readers.latex.names import BOLD, Base, Name, letter, name_of, names_in
from derivations.readers.latex.nodes import Node, Run, bracketed, is_grouping, spell, split, walk
from derivations.readers.latex.reading import certain
from derivations.readers.latex.scope import NameScope
from derivations.readers.latex.syntax import parse_text
from derivations.terms import ONE, SCALAR, Call, DerivationsError, Named, subterms

_BARS = ("|", r"\mid")
_TOTALS = (r"\sum", *v.INTEGRALS)
_VARYING = (*_TOTALS, *v.BINDERS, r"\prod", r"\partial", r"\nabla", "d", r"\langle")


class Abbreviations:
    def __init__(self, scope: NameScope, sides: Sequence[Run], words: Collection[str]) -> None:
        """`words` are those of the page."""
        self._scope, self._words = scope, words
        runs = [run for side in sides for run in walk(side)]
        self._nodes = [node for run in runs for node in run]
        has_total = any(node.text in _TOTALS for node in self._nodes)
        pairs = (run[k : k + 2] for run in runs for k in range(len(run) - 1)) if has_total else ()
        self._densities = {spell(pair): pair for pair in pairs if _is_a_density(pair)}
        self.taken: list[str] = []
        """A clause for each that was written out."""

    def written_out(self, run: Run) -> Run:
        found: list[Node] = []
        rest = list(run)
        while rest:
            node = rest.pop(0)
            name = Name(Base("Pr"), node.scripts) if node.text == r"\Pr" else name_of(node)
            bracket = rest[0] if rest and is_grouping(rest[0]) else None
            if name and bracket and (new := self._call(name, node, bracket)):
                old: Run = (node, rest.pop(0))
            elif name and (new := self._entry(name)):
                old = (node,)
            else:
                found.append(self._within(node) if name is None or name.base.text == "e" else node)
                continue
            self.taken.append(f"`{spell(old)}` is `{spell(new)}`")
            found += new
        return tuple(found)

    def _within(self, node: Node) -> Node:
        scripts = tuple((s, self.written_out(run) if s == "^" else run) for s, run in node.scripts)
        return replace(
            node, arguments=tuple(map(self.written_out, node.arguments)), scripts=scripts
        )

    def _call(self, name: Name, node: Node, bracket: Node) -> Run | None:
        text, inner = name.base.text, self._within
        if moment_of(name) == "E":
            return self._mean(node, bracket)
        if "KL" in (text, "".join(each.text for each in name.script("_") or ())):
            return self._divergence(node, bracket)
        if text in ("P", "Pr", "p") and not name.scripts and self._speaks_of_events():
            is_renamed = ("events", text) in self._scope.prescan.departures
            return None if is_renamed else events.probability(bracket)
        if text in ("softmax", "Softmax") and [sign for sign, _ in node.scripts] == ["_"]:
            whole = bracketed((node.bare, inner(bracket.bare)))
            return (replace(whole, scripts=(*node.scripts, *bracket.scripts)),)
        if name == Name(Base(r"\sigma")) and {"sigmoid", "logistic"} & {*self._words}:
            is_sigmoid = ("sigmoid", text) not in self._scope.prescan.departures
            is_sigmoid &= not self._scope.surroundings.unread_meaning(name)
            is_sigmoid = is_sigmoid and self._is_unknown(node, bracket)
            return (Node("WORD", "sigmoid"), inner(bracket)) if is_sigmoid else None
        if name in (Name(Base("H")), Name(Base("h"))) and "entropy" in self._words:
            is_renamed = ("entropy", text) in self._scope.prescan.departures
            return None if is_renamed else self._entropy(node, bracket)
        return None

    def _speaks_of_events(self) -> bool:
        """An event may vary unseen, so nothing in the step may take a total or a derivative."""
        names = filter(None, map(name_of, self._nodes))
        if any(node.text in _VARYING for node in self._nodes) or any(map(moment_of, names)):
            return False
        return any(map(events.is_an_operation, self._nodes))

    def _is_unknown(self, node: Node, bracket: Node) -> bool:
        """Whether it is read as a call of a function that the page gives no formula."""
        with suppress(DerivationsError):
            term = certain(self._scope, partial(expression, run=(node, bracket.bare)))
            # One that acts on each entry has a name round its call.
            calls = (each for each in subterms(term) if isinstance(each, Call))
            return isinstance(term, Call) or any(
                isinstance(term, Named) and each.function.name == term.label for each in calls
            )
        return False

    def _density(self, name: Name | None, variables: Collection[str] = ()) -> Run | None:
        """The one call of it in the step, or the one that is of just these variables."""
        found = [pair for pair in self._densities.values() if name_of(pair[0]) == name]
        found = [pair for pair in found if not variables or {*variables} == _variables(pair)]
        return found[0] if len(found) == 1 else None

    def _mean(self, node: Node, bracket: Node) -> Run | None:
        """E_q is the mean under q(z), and E[g(X)] that of g(x) under p(x)."""
        below, inside = node.script("_"), bracket.arguments[0]
        if node.script("^") or split(inside, *_BARS)[1:]:
            return None
        if below:
            *drawn, law = split(below, r"\sim")
            variables = [spell(each) for each in split(drawn[0], ",")] if drawn else []
            weight = self._density(name_of(law[0]), variables) if len(law) == 1 else None
        else:
            plain = {str(x.base) for x in names_in(inside) if not x.script("_")}
            capitals = plain & {*"UVWXYZ"}
            is_defined = any(
                not each.declared for x in capitals for each in self._scope.of_base(Base(x))
            )
            small = [x.lower() for x in capitals]
            weight = self._density(Name(Base("p")), small) if small and not is_defined else None
            is_taken = not plain.isdisjoint(small) or any(
                x.base.text in capitals and (x.script("_") or x.base.marks)
                for x in names_in(inside)
            )
            is_taken |= self._has_another_law(capitals)
            if weight is None or is_taken or split(weight[1].arguments[0], *_BARS)[1:]:
                return None
            inside = _in_small_letters(inside, capitals)
        if weight is None:
            return None
        body = replace(bracket, arguments=(self.written_out(inside),))
        return replace(node, scripts=(("_", weight),)), body

    def _has_another_law(self, capitals: Collection[str]) -> bool:
        prescan = self._scope.prescan
        return any(
            ("law", each) in prescan.departures or each in prescan.ties.not_under_p
            for each in capitals
        )

    def _divergence(self, node: Node, bracket: Node) -> Run | None:
        """KL(P ‖ Q) is that of p(x) from q(x)."""
        pair = split(bracket.arguments[0], r"\|")
        names = [name_of(run[0]) if len(run) == 1 else None for run in pair]
        small = [x and Name(Base(x.base.text.lower(), x.base.marks), x.scripts) for x in names]
        found = [self._density(x) or self._density(y) for x, y in zip(names, small, strict=True)]
        if len(pair) != 2 or not (found[0] and found[1]) or not self._is_unknown(node, bracket):
            return None
        return node, replace(bracket, arguments=((*found[0], Node("MARK", r"\|"), *found[1]),))

    def _entropy(self, node: Node, bracket: Node) -> Run | None:
        """H(Y | X) is the mean of −log p(y | x), with the logarithm that the step uses."""
        inside = bracket.arguments[0]
        letters = [letter(run) or "" for run in split(inside, ",", *_BARS)]
        logarithms = {spell((each,)) for each in self._nodes if each.text == r"\log"}
        if not self._densities or len(logarithms) != 1 or not self._is_unknown(node, bracket):
            return None
        if not all(len(each) == 1 and each.isupper() for each in letters):
            return None
        if self._has_another_law(letters):
            return None
        joint, own = ", ".join(letters).lower(), spell(_in_small_letters(inside, letters))
        mean = parse_text(rf"-\mathbb{{E}}_{{p({joint})}}[{logarithms.pop()} (p({own}))]")
        return (replace(bracketed(mean), scripts=bracket.scripts),)

    def _entry(self, name: Name) -> Run | None:
        """x_{ij} and x_j^{(i)} are entries of the matrix X, or else of the column xᵢ or x⁽ⁱ⁾."""
        prescan = self._scope.prescan
        own, rest = own_part(prescan, name)
        written = member(prescan, own, prescan.may_be_an_index)
        if len(written.places) != 2 or not written.is_plain or any(self._scope.matching(own)):
            return None
        first, last = written.places
        is_described = ("entries", name.base.text) in prescan.departures
        capital = Base(name.base.text.upper())
        for matrix in filter(None, map(name_of, self._nodes)):
            if matrix.base.without(BOLD) == capital != name.base and not matrix.script("_"):
                whole = self._scope.plain(Name(matrix.base))
                shape = whole.value.shape if whole else self._scope.shape(Name(matrix.base))
                if shape and ONE not in shape and not own.script("^") and not is_described:
                    entry = bracketed(parse_text(str(matrix.base)))
                    return (replace(entry, scripts=name.scripts),)
        for vector in map(name_of, self._nodes):
            if vector and vector.base.without(BOLD) == name.base.without(BOLD):
                vector = own_part(prescan, vector)[0]
                shape = self._scope.shape(vector) or SCALAR
                places = member(prescan, vector, prescan.may_be_an_index).places
                if shape[0] != ONE == shape[1] and places == (first,):
                    column = bracketed(parse_text(str(vector)))
                    return (replace(column, scripts=(("_", last), *rest)),)
        return None


def _is_a_density(pair: Run) -> bool:
    name = name_of(pair[0])
    is_call = pair[1].text == "(" and not pair[1].scripts
    return name is not None and name.base.text in ("p", "q", "P", "Q", r"\pi") and is_call


def _variables(density: Run) -> set[str]:
    """The x and z of p(x, z | y)."""
    return set(map(spell, split(split(density[1].arguments[0], ";", *_BARS)[0], ",")))


def _in_small_letters(run: Run, capitals: Collection[str]) -> Run:
    return tuple(
        replace(
            node,
            text=node.text.lower() if node.text in capitals else node.text,
            arguments=tuple(_in_small_letters(each, capitals) for each in node.arguments),
            scripts=tuple(
                (sign, _in_small_letters(each, capitals) if sign == "^" else each)
                for sign, each in node.scripts
            ),
        )
        for node in run
    )

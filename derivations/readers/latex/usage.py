"""How a page uses each name beside brackets, which tells a call from a product."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from derivations.readers.latex import vocabulary as v
from derivations.readers.latex.names import BOLD, Base, Name, is_transpose, merge_words, name_of
from derivations.readers.latex.nodes import PRIME, Node, Run, is_grouping, spell, split
from derivations.terms import Size

Key = tuple[Base, bool]


def key(name: Name) -> Key:
    """β₀ and βⱼ are used alike, and apart from β."""
    return name.base, name.script("_") is not None


def holds_arguments(bracket: Node) -> bool:
    """Nobody puts brackets round one name, a number or a list to multiply by it."""
    (inside,) = bracket.arguments
    is_simple = len(inside) == 1 and (name_of(inside[0]) or inside[0].kind == "NUMBER")
    if is_simple:
        return not (bracket.scripts and inside[0].scripts) and bracket.text != "["
    return any(node.kind == "MARK" for node in inside) and not bracket.script("^")


def is_transposed_call(name: Name, bracket: Node) -> bool:
    """As φᵀ(x), which is no product of a row and a column."""
    above, (inside,) = name.script("^") or (), bracket.arguments
    is_one_name = len(inside) == 1 and name_of(inside[0]) and not inside[0].script("^")
    return above != PRIME and is_transpose(above) and bool(is_one_name) and bracket.text == "("


def _is_no_function(name: Name) -> bool:
    return not name.base.is_word and name.base.text not in v.FUNCTION_LETTERS


def is_event(run: Run) -> bool:
    return any(node.kind == "MARK" and node.text in v.EVENT_SIGNS for node in run)


def event_of(name: Name, following: Node | None) -> Run | None:
    """That of an indicator: in the subscript of a 1 or an I, or else in the bracket after it."""
    bracket = following if following and is_grouping(following) else None
    if name.base.text not in ("1", "I") or name.scripts[1:] or name.script("^"):
        return None
    if not set(name.base.marks) <= {BOLD, r"\mathbb", r"\mathcal"}:
        return None
    if below := name.script("_"):
        if len(below) == 1 and is_grouping(below[0]) and not below[0].scripts:
            below = below[0].arguments[0]
        return below if is_event(below) and not (bracket and holds_arguments(bracket)) else None
    inside = bracket.arguments[0] if bracket else ()
    # I(X; Y | Z = z) is an information.
    return inside if is_event(inside) and not split(inside, ";", "|", r"\mid")[1:] else None


def _stands_for_a_function(name: Name, run: Run, at: int, is_argument: bool) -> bool:
    """The q of KL(q ‖ p) is no factor, and neither is the vector V^π of the values V^π(s)."""
    if name.base.text in v.VALUE_FUNCTIONS and spell(name.script("^") or ()) in v.POLICIES:
        return True
    is_alone = all(node.kind == "MARK" for node in (*run[:at][-1:], *run[at + 1 : at + 2]))
    return is_argument and is_alone and name.base.text in (*"fgpq", r"\pi")


def _looks_transposed(run: Run, at: int) -> bool:
    if run[at].script("^") != PRIME:
        return False
    plain = replace(run[at], scripts=tuple(each for each in run[at].scripts if each[0] == "_"))
    following = [name_of(node) for node in run[at + 1 : at + 2]]
    is_closed = run[at + 2 : at + 3] == (plain,) and is_grouping(run[at + 1])
    is_outer = at > 0 and run[at - 1] == plain
    return is_closed or is_outer or any(name and name.base.is_capital for name in following)


def _holds_vectors(node: Node) -> bool:
    if node.kind != "OPEN":
        return False
    is_pair = node.text == r"\langle" and len(split(node.arguments[0], ",")) == 2
    above = node.script("^") or ()
    return is_pair or node.text == r"\lVert" or (above != PRIME and is_transpose(above))


def _last_factors_with_a_counter(run: Run) -> Iterator[Base]:
    for node, after in zip(run, (*run[1:], None), strict=False):
        name, above = name_of(node), node.script("^")
        if name and name.base.is_plain and above and above[0].text in ("k", "t"):
            if after is None or after.kind in ("SIGN", "MARK"):
                yield name.base


@dataclass
class Usage:
    factors: set[Key] = field(default_factory=set)
    """What stands somewhere with no bracket after it."""
    called: set[Key] = field(default_factory=set)
    integrated: set[Name] = field(default_factory=set)
    sets: set[Base] = field(default_factory=set)
    iterates: set[Base] = field(default_factory=set)
    """What stands as a vector with a superscript k or t, which is then no power."""
    transposed: set[Base] = field(default_factory=set)
    """What stands with a prime where a row would, as in b′X′, εε′ and ε′(I − H)ε."""
    guessed_count: Size | None = None
    """How many terms the sums have, on a page that never gives their limits."""

    def is_factor(self, name: Name) -> bool:
        return key(name) in self.factors

    def note(self, run: Run, is_argument: bool = False) -> None:
        has_integral = any(node.text in v.INTEGRALS for node in run)
        run = run if has_integral else merge_words(run, lambda word: len(word) > 2)
        for k, node in enumerate(run):
            before, after = run[k - 1].text if k else "", run[k + 1] if run[k + 1 :] else None
            if name := name_of(node):
                self.transposed.update([name.base] if _looks_transposed(run, k) else [])
                if after and is_grouping(after):
                    self.called.update([key(name)] if holds_arguments(after) else [])
                    # As in λ(a + b)², where a function's letter would leave it open.
                    if after.script("^") and not holds_arguments(after) and _is_no_function(name):
                        self.factors.add(key(name))
                    # As in (x − μ)ᵀA(x − μ).
                    if (
                        k
                        and run[k - 1].bare == after
                        and is_transpose(run[k - 1].script("^") or ())
                    ):
                        self.factors.update([] if holds_arguments(after) else [key(name)])
                elif _stands_for_a_function(name, run, k, is_argument):
                    pass
                elif before not in (r"\partial", r"\nabla", "d", r"\sim") and not any(
                    sign == "^" and script[:1] and script[0].text == "'"
                    for sign, script in name.scripts
                ):
                    self.factors.add(key(name))
                self.integrated.update([name] if has_integral and before == "d" else [])
            else:
                for inner in node.arguments:
                    self.note(
                        inner, is_argument=bool(k and is_grouping(node) and name_of(run[k - 1]))
                    )
                if _holds_vectors(node):
                    self.iterates.update(_last_factors_with_a_counter(node.arguments[0]))
                if has_integral and node.text == r"\frac":
                    *_, mark, last = (node, node, *node.arguments[0])
                    own = name_of(last) if mark.text == "d" else None
                    self.integrated.update([own] if own else [])
                if node.text == r"\sum":
                    counts = [n.arguments[0] for n in node.script("^") or () if n.text == r"\lvert"]
                    for part in (*split(node.script("_") or (), r"\in")[1:], *counts):
                        self.sets.update(own.base for own in map(name_of, part[:1]) if own)
            if node.script("^") and node.text == "e":
                self.note(node.script("^") or ())
            elif (above := node.script("^")) and above[-1].script("_"):
                self.note(above)  # As the z of π^{z_k} is a factor, and the T of a transpose none.

"""The values for which a definition is given, as in `f(x) = ..., x > 0`. Elsewhere it has none."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from derivations.readers.latex import vocabulary as v
from derivations.readers.latex.chain import Chain
from derivations.readers.latex.grammar.expressions import expression
from derivations.readers.latex.names import Name, names_in
from derivations.readers.latex.reading import ReadState
from derivations.readers.latex.remarks import counts_up
from derivations.readers.latex.rows import Row, depths, is_content
from derivations.readers.latex.syntax import Run, parse, spell, split
from derivations.readers.latex.tokens import Unread
from derivations.terms import (
    SCALAR,
    Add,
    Apply,
    Integral,
    Named,
    Symbol,
    Term,
    as_term,
    constant_value,
    fresh_symbol,
    integers,
)

ONE_CASE = "a definition for some cases only cannot be read: `define` it, or mark it `skip`"
_COUNTS_TO = "counts to"
_ALWAYS = {*v.DEFINING_WORDS, *v.FOR_ALL, "", "and"}


class Limit(NamedTuple):
    low: Run
    sign: str
    """`<`, `<=`, `!=`, or that whole numbers lead from the one side up to the other."""
    high: Run

    @property
    def names(self) -> set[Name]:
        return {*names_in(self.low + self.high)}


def extent(chain: Chain, arguments: set[Name], subscripts: set[Name]) -> list[Limit]:
    """The limits beside a definition. Unread where a remark makes it one case of several."""
    found: list[Limit] = []
    for remark in chain.remarks:
        limits = list(_limits(remark))
        names = {name for limit in limits for name in limit.names}
        is_endless = remark.kind == "index" and len(limits) == 1
        if remark.word in _ALWAYS and (names & arguments or (is_endless and names & subscripts)):
            found += limits
        elif remark.kind == "condition":
            is_of_an_argument = remark.is_bound and arguments & {*names_in(remark.side(0))}
            if remark.word in v.FOR_ALL and limits and arguments:
                found += limits
            elif is_of_an_argument or remark.word in v.CONDITION_WORDS - v.DEFINING_WORDS:
                raise Unread(ONE_CASE)
        elif remark.is_limiting:
            raise Unread(ONE_CASE)
    if chain.pairs or (chain.is_limited and not chain.remarks):
        raise Unread(ONE_CASE)
    return found


def _limits(remark: Chain) -> Iterator[Limit]:
    signs = [sign.text for sign in remark.signs]
    if remark.kind == "condition" and signs and {*signs} <= {*v.ORDERS, "!="}:
        for k, sign in enumerate(signs):
            for left in split(remark.side(k), ","):
                for right in split(remark.side(k + 1), ","):
                    low, high = (right, left) if ">" in sign else (left, right)
                    yield Limit(low, sign.replace(">", "<"), high)
    elif remark.kind in ("declaration", "index") and signs in (["="], [r"\in"]):
        written = list(remark.sides[1])
        while written and not is_content(written[-1]):
            written.pop()
        for member in split(remark.side(0), ",") if written[1:] else ():
            yield from _of_members(member, written)


def _of_members(member: Run, written: Row) -> Iterator[Limit]:
    """Of an interval, or of `0, 1, ...` with or without a last number."""
    first, last = written[0], written[-1]
    is_bracketed = first.kind == "OPEN" and depths(written).count(0) == 1 and last.kind == "CLOSE"
    items: list[Row] = [[]]
    inside = written[1:-1] if is_bracketed else written
    for token, depth in zip(inside, depths(inside), strict=True):
        items[-1:] = [items[-1], []] if token.text == "," and not depth else [[*items[-1], token]]
    texts = ["".join(token.text for token in item) for item in items]
    if is_bracketed and first.text in "([" and last.text in ")]" and len(items) == 2:
        if texts[0] != r"-\infty":
            yield Limit(parse(items[0]), "<=" if first.text == "[" else "<", member)
        if texts[1].lstrip("+") != r"\infty":
            yield Limit(member, "<=" if last.text == "]" else "<", parse(items[1]))
    elif r"\dots" in texts[-2:] and counts_up(texts[: texts.index(r"\dots")]):
        yield Limit(parse(items[0]), _COUNTS_TO, member)
        if texts[-1] not in (r"\dots", r"\infty"):
            yield Limit(member, "<=", parse(items[-1]))


def only_within(state: ReadState, value: Term, limits: Sequence[Limit]) -> Term:
    """The value, undefined past the limits, which so become conditions wherever it is used."""
    guards: list[Term] = []
    for limit in limits:
        low, high = expression(state, limit.low), expression(state, limit.high)
        if {low.shape, high.shape} != {SCALAR}:
            raise Unread(f"`{spell(limit.low)}` and `{spell(limit.high)}` limit no number")
        gap = high if constant_value(low) == 0 else high - low
        if limit.sign == _COUNTS_TO:
            step = fresh_symbol(Symbol("u"), low, high)
            guards.append(Integral(step, integers(low, high), as_term(0)))
        elif limit.sign == "!=":
            guards.append(1 / gap)
        else:
            guards.append(Apply("log" if limit.sign == "<" else "sqrt", gap))
    if not guards:
        return value
    zeros = (0 * each if value.shape == SCALAR else 0 * each * value for each in guards)
    return Named("#1", Add((value, *zeros)), (value,))

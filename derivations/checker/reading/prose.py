"""What a page says outside its steps: `x \\in ...` in inline maths or a remark, to declarations."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress

from derivations.checker.blocks import Inline
from derivations.checker.reading.names import PageNames
from derivations.checker.reading.steps import ParsedDisplay, declares
from derivations.readers.latex.chain import Chain
from derivations.readers.latex.declarations import declare, declared_names
from derivations.readers.latex.layout import chains
from derivations.readers.latex.syntax import Node
from derivations.readers.latex.tokens import Unread
from derivations.terms import DerivationsError

_LINES_OF_A_WHERE_CLAUSE = 5


def read_where_clause(names: PageNames, formula: ParsedDisplay, after: Iterable[object]) -> None:
    """A "where x ∈ ℝⁿ" comes after the display that it explains."""
    last_line = formula.display.position().end_line + _LINES_OF_A_WHERE_CLAUSE
    for item in after:
        if not isinstance(item, Inline):
            return
        if item.position().line <= last_line:
            read_inline(names, item, only_new=True)


def read_inline(names: PageNames, prose: Inline, only_new: bool = False) -> None:
    if declares(prose):
        with suppress(Unread):
            for chain in chains(prose.text):
                read_declaration(names, chain, only_new)


def read_declaration(names: PageNames, chain: Chain, only_new: bool = False) -> None:
    if [sign.text for sign in chain.signs] != [r"\in"]:
        return
    with suppress(DerivationsError):
        scope, members, space = names.scope, declared_names(chain.side(0)), chain.side(1)
        if only_new and any(scope.of_base(name.base) for name in members):
            return
        try:
            declare(scope, (*chain.side(0), Node("MARK", r"\in"), *space), by_directive=False)
        except DerivationsError:
            for name in members:
                names.unread.add_meaning(name, "lies in a set that cannot be read")
                if any(node.script("^") or node.text != r"\{" for node in space[:1]):
                    scope.prescan.not_scalar.add(name.base)

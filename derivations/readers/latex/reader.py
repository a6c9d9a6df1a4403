"""Reading single formulas against directives and terms, outside any page."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from functools import partial

from derivations.readers.latex import directives
from derivations.readers.latex.declarations import declare_size
from derivations.readers.latex.definitions import head_of
from derivations.readers.latex.grammar.expressions import expression
from derivations.readers.latex.layout import chains, single
from derivations.readers.latex.macros import Macros
from derivations.readers.latex.prescan import prescan_chain
from derivations.readers.latex.reading import Reading, certain, only, read_all
from derivations.readers.latex.scope import Meaning, NameScope
from derivations.readers.latex.statements import links, within
from derivations.readers.latex.syntax import parse_text
from derivations.readers.latex.tokens import Unread
from derivations.terms import Dimension, Index, Named, Statement, Symbol, Term, subterms


class Reader:
    def __init__(self) -> None:
        self.scope = NameScope()
        self._macros = Macros()
        self._previewed: set[str] = set()

    def _expanded(self, latex: str) -> str:
        if control := next((c for c in latex if c in "\a\b\f\v"), None):
            raise Unread(
                f"the LaTeX holds the character {control!r}: write it as a raw string, r'...'"
            )
        return self._macros.expand_text(latex).strip().strip("$")

    def preview(self, texts: Iterable[str]) -> None:
        """Let the sums in these texts show which letters are sizes and sequences."""
        for text in texts:
            if text in self._previewed:
                continue
            self._previewed.add(text)
            found = directives.keyword_of(text)
            with suppress(Unread):
                directives.foresee(self.scope, text)
            with suppress(Unread):
                for chain in chains(found[1] if found else text):
                    prescan_chain(self.scope.prescan, chain)

    def learn(self, term: Term) -> None:
        """Let LaTeX use the names in a term."""
        for part in reversed(list(subterms(term))):
            sizes = [*part.shape, *([part.last] if isinstance(part, Index) else [])]
            names = [name for size in sizes for name, _ in size.parts]
            with suppress(Unread):
                for name in [*names, *([part.name] if isinstance(part, Dimension) else [])]:
                    declare_size(self.scope, name)
                if isinstance(part, Symbol | Named):
                    self._learn_name(part)

    def _learn_name(self, term: Symbol | Named) -> None:
        head = head_of(parse_text(term.latex()))
        parts = term.parts if isinstance(term, Named) else ()
        if head is None or not all(isinstance(part, Symbol | Index) for part in parts):
            return
        if not any(self.scope.matching(head.name)):
            indices = tuple(part for part in parts if isinstance(part, Index))
            others = tuple(part for part in parts if isinstance(part, Symbol))
            if len(others) == len(head.arguments):
                declared = isinstance(term, Symbol)
                self.scope.add(Meaning(head.name, term, declared, True, indices, others or None))

    def follow(self, text: str, default: str = "assume") -> list[Statement]:
        """Carry out a directive, and return the hypotheses that it adds."""
        if not (expanded := self._expanded(text)):
            return []
        self.preview([expanded])
        keyword, rest = directives.keyword_of(expanded) or (default, expanded)
        before = list(self.scope.hypotheses)
        assumed = directives.follow(self.scope, keyword, rest)
        declared = [each for each in self.scope.hypotheses if each not in before]
        self.scope.hypotheses += assumed
        return [*declared, *assumed]

    def term(self, latex: str) -> Term:
        self.preview([expanded := self._expanded(latex)])
        chain = single(expanded)
        if chain.signs:
            raise Unread("expected an expression, not a relation")
        return certain(self.scope, partial(expression, run=chain.side(0)))

    def readings(self, latex: str) -> list[Reading[Statement]]:
        self.preview([expanded := self._expanded(latex)])
        chain = single(directives.with_text_quality(expanded))
        if len(chain.signs) != 1:
            raise Unread(f"expected one relation, such as `a = b`, and found {len(chain.signs)}")
        with within(self.scope, chain):
            return read_all(self.scope, links(chain)[0])

    def statement(self, latex: str) -> Statement:
        return only(self.readings(latex))

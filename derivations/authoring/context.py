"""What the author has named so far, through which terms, LaTeX and SymPy are all taken alike."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from derivations.terms import DerivationsError, Named, Statement, Symbol, Term, as_term, subterms

if TYPE_CHECKING:
    from derivations.terms.sympy_bridge import Translator


def listed(items: object) -> list[object]:
    """One item may stand for a list of it."""
    is_many = isinstance(items, Iterable) and not isinstance(items, str) and not _is_sympy(items)
    return list(items) if is_many else [items]  # type: ignore[call-overload]


def _is_sympy(value: object) -> bool:
    return type(value).__module__.partition(".")[0] == "sympy"


class Context:
    def __init__(self) -> None:
        self._meanings: dict[str, Term] = {}
        self.implied: list[Statement] = []
        """What SymPy's symbols assume of themselves."""

    @cached_property
    def _translator(self) -> Translator:
        from derivations.terms.sympy_bridge import Translator

        translator = Translator()
        self.implied = translator.hypotheses
        return translator

    def learn(self, *terms: Term) -> None:
        for part in subterms(*terms):
            if isinstance(part, Symbol):
                self._meanings.setdefault(part.name, part)
            elif isinstance(part, Named):
                self._meanings.setdefault(part.label, part.value)

    def clashes(self, name: Named) -> bool:
        return self._meanings.get(name.label, name.value) != name.value

    def take(self, items: Sequence[object], about: Sequence[object]) -> list[Statement]:
        """Follow directives, and return the hypotheses among them."""
        for item in (*about, *items):
            if _is_sympy(item):
                self._translator.learn(item)
        return [self.statement(item) for item in items]

    def declare(self, declaration: object) -> None:
        self.learn(self.term(declaration))

    def term(self, value: object) -> Term:
        if isinstance(value, Statement):
            raise DerivationsError("expected an expression, not a relation")
        return self._translator.term(value) if _is_sympy(value) else as_term(value)

    def statement(self, value: object) -> Statement:
        if _is_sympy(value):
            return self._translator.statement(value)
        if isinstance(value, bool):
            raise DerivationsError(
                f"got {value} where a relation belongs: `==` and `!=` compare at once, "
                "so write Eq(a, b) or Ne(a, b)"
            )
        if not isinstance(value, Statement):
            raise DerivationsError(f"expected a relation such as Eq(a, b), not {value!r}")
        return value

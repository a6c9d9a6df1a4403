"""What the author has named so far, through which terms, LaTeX and SymPy are all taken alike."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import islice, product
from typing import TYPE_CHECKING

from derivations.prover import Verdict, judge
from derivations.terms import (
    SCALAR,
    DerivationsError,
    Dimension,
    Named,
    Statement,
    Symbol,
    Term,
    as_term,
    children,
    relate,
    subterms,
)
from derivations.terms.building import package_of

if TYPE_CHECKING:
    from derivations.kernel import Theorem
    from derivations.readers.latex.reader import Reader
    from derivations.readers.latex.reading import Reading
    from derivations.readers.sympy import Translator

MAX_EXAMPLES = 8
_ON_LAWS = re.compile(r"\\sim\b|\sare (?:mutually )?(?:independent|iid|i\.i\.d)")


def as_list(items: object) -> list[object]:
    """One item may stand for a list of it."""
    if isinstance(items, Iterable) and not isinstance(items, str) and not _is_sympy(items):
        return list(items)
    return [items]


def _is_sympy(value: object) -> bool:
    return package_of(value) == "sympy"


class Context:
    def __init__(self) -> None:
        self._meanings: dict[str, Term] = {}
        self._is_random: dict[str, bool] = {}
        self._unseen: list[Term] = []
        """Terms whose names the reader of LaTeX has yet to learn."""
        self._declared: list[Statement] = []
        self._of_sympy: list[Statement] = []

    @property
    def implied(self) -> list[Statement]:
        """What declarations, and SymPy's symbols, assume of themselves."""
        return [*self._declared, *self._of_sympy]

    @cached_property
    def _idle_reader(self) -> Reader:
        from derivations.readers.latex.reader import Reader

        return Reader()

    @property
    def _reader(self) -> Reader:
        while self._unseen:
            self._idle_reader.learn(self._unseen.pop(0))
        return self._idle_reader

    @cached_property
    def _translator(self) -> Translator:
        from derivations.readers.sympy import Translator

        translator = Translator()
        self._of_sympy = translator.hypotheses
        return translator

    def judge(
        self, statement: Statement, hypotheses: Sequence[Statement], lemmas: Sequence[Theorem] = ()
    ) -> Verdict:
        """A counterexample counts only if SymPy's symbols, such as integers, can take it."""
        verdict = judge(statement, hypotheses, lemmas)
        if verdict.status != "refuted" or "_translator" not in vars(self):
            return verdict
        from derivations.readers.sympy.assumptions import examples

        parts = set(subterms(*(side for each in (statement, *hypotheses) for side in each.terms)))
        narrower = {t: s for t, s in self._translator.narrower.items() if t in parts}
        if not narrower:
            return verdict
        choices = [
            examples(s) if type(t) is Symbol and t.shape == SCALAR else []
            for t, s in narrower.items()
        ]
        for values in islice(product(*choices), MAX_EXAMPLES):
            fixed = [relate(term, "=", value) for term, value in zip(narrower, values, strict=True)]
            if (verdict := judge(statement, [*hypotheses, *fixed])).status == "refuted":
                return verdict
        names = ", ".join(map(str, narrower.values()))
        return Verdict("undecided", None, f"no counterexample meets the assumptions on {names}")

    def is_narrowed(self, term: Term) -> bool:
        """Whether SymPy allows it only some real values, as it does an integer."""
        return "_translator" in vars(self) and term in self._translator.narrower

    def learn(self, *terms: Term) -> None:
        for symbol in (part for term in terms for part in term.free if isinstance(part, Symbol)):
            if self._is_random.setdefault(symbol.name, symbol.random) != symbol.random:
                raise DerivationsError(
                    f"{symbol!r} is used both as random and as constant: say at its first use "
                    "that it is random, or rename one of the two"
                )
        self._unseen += terms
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
            elif isinstance(item, Term | Statement):
                self.learn(*(item.terms if isinstance(item, Statement) else [item]))
        if texts := [item for item in (*about, *items) if isinstance(item, str)]:
            self._reader.preview(texts)
        found: list[Statement] = []
        for item in items:
            found += self._followed(item) if isinstance(item, str) else [self.statement(item)]
        return found

    def _followed(self, directive: str, default: str = "assume") -> list[Statement]:
        try:
            return self._reader.follow(directive, default)
        except DerivationsError as error:
            raise DerivationsError(f"in `{directive}`: {error}") from None

    def declare(self, declaration: object) -> None:
        if isinstance(declaration, str):
            self._declared += self._followed(declaration, "let")
        else:
            self.learn(self.term(declaration))

    def term(self, value: object) -> Term:
        if isinstance(value, Statement):
            raise DerivationsError("expected an expression, not a relation")
        if isinstance(value, str):
            return self._reader.term(value)
        term = self._translator.term(value) if _is_sympy(value) else as_term(value)
        self._recall(term)
        return term

    def _recall(self, *terms: Term) -> None:
        # By identity, since two SymPy symbols of one name make equal terms.
        pending, seen = list(terms), set()
        while pending:
            if id(part := pending.pop(0)) not in seen:
                seen.add(id(part))
                pending += children(part)
                if isinstance(part, Symbol | Dimension) and type(part.name) is not str:
                    self._translator.recall(part)

    def readings(self, latex: str) -> list[Reading[Statement]]:
        return self._reader.readings(latex)

    def statement(self, value: object) -> Statement:
        if isinstance(value, str) and _ON_LAWS.search(value):
            first, *more = self._followed(value)
            if more:
                raise DerivationsError(f"`{value}` says several things: state one at a time")
            return first
        if isinstance(value, str):
            return self._reader.statement(value)
        if _is_sympy(value):
            value = self._translator.statement(value)
        if isinstance(value, bool):
            raise DerivationsError(
                f"got {value} where a relation belongs: `==` and `!=` compare at once, "
                "so write Eq(a, b) or Ne(a, b)"
            )
        if not isinstance(value, Statement):
            raise DerivationsError(f"expected a relation such as Eq(a, b), not {value!r}")
        self._recall(*value.terms)
        return value

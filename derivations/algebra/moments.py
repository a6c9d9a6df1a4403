"""Writing an answer in the author's names for moments, such as means and variances."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import sympy

from derivations.algebra.monomials import Monomial, signature
from derivations.algebra.names import length, names_in, rewritten, shown, unfolded
from derivations.algebra.scalars import Atoms
from derivations.algebra.tidying import everything, monomials, tidy
from derivations.terms import SCALAR, Add, Mul, Named, Sum, Term


def written_in(term: Term, names: Sequence[Named]) -> Term:
    """The form that leaves the fewest sums outside the names, and then the shortest."""
    forms = [in_names(term, names), _folded(term, names)]
    if term.shape == SCALAR:
        forms.append(_eliminated(term, names))
    return min(forms, key=lambda form: (not shown(form) & {*names}, _sums(form), length(form)))


def unused(term: Term, names: Sequence[Named]) -> list[Named]:
    """The names that the term lacks, unless others of them have taken up all its sums."""
    missing = [name for name in names if name not in shown(term)]
    return missing if _sums(term) or len(missing) == len(names) else []


def _sums(term: Term) -> int:
    return sum(isinstance(part, Sum) for part in shown(term))


def _folded(term: Term, names: Sequence[Named]) -> Term:
    """With each name for its value, where that stands as a part or as a run of factors."""
    values = {signature(tidy(name.value)): name for name in names}

    def rule(part: Term) -> Term | None:
        if (name := values.get(signature(part))) is not None or not isinstance(part, Mul):
            return name
        runs = part.chains()
        for run in runs:
            for start, end in ((a, b) for a in range(len(run)) for b in range(len(run), a + 1, -1)):
                if name := values.get(signature(Mul(tuple(run[start:end])))):
                    run[start:end] = [name]
                    return rewritten(Mul(tuple(factor for each in runs for factor in each)), rule)
        return None

    return rewritten(term, rule)


def _eliminated(term: Term, names: Sequence[Named]) -> Term:
    """SymPy solves each definition for one raw sum, which then drops out of the term."""
    atoms = Atoms(lambda part: isinstance(part, Add))
    values: list[tuple[Any, Any]] = []

    def raw(value: Term) -> Any:
        return atoms.expression(tidy(unfolded(value, everything), everything)).subs(values)

    # Names that are met on the way count too, or x̄ would come back as a sum.
    for name in (name for name in names_in(*names, term) if name.shape == SCALAR):
        definition = sympy.expand(raw(name.value))
        linear = [
            symbol
            for symbol, atom in atoms.terms.items()
            if not isinstance(atom, Named)
            and atom.free
            and definition.has(symbol)
            and not definition.diff(symbol).has(symbol)
        ]
        if linear:
            symbol = max(linear, key=lambda s: (_sums(atoms.terms[s]), length(atoms.terms[s])))
            roots = sympy.solve(
                definition - atoms.symbol(name), symbol, simplify=False, check=False
            )
            values += [(symbol, root) for root in roots]
    return atoms.term(sympy.factor(raw(term)))


def in_names(term: Term, names: Sequence[Named]) -> Term:
    """The term in names, such as means, that each stand for a multiple of one sum."""
    values = {}
    for name in names:
        for part in monomials(name.value) if len(monomials(name.value)) == 1 else []:
            sums = [
                base for base, exponent in part.powers if exponent == 1 and isinstance(base, Sum)
            ]
            if len(sums) == 1 and not part.chain:
                values[signature(sums[0])] = (Monomial.of(sums[0]) * part**-1).term() * name
    named = rewritten(tidy(term), lambda part: values.get(signature(part)))
    atoms = Atoms(lambda part: isinstance(part, Add))
    forms = [tidy(named, lambda part: isinstance(part, Add)), tidy(named)]
    if term.shape == SCALAR:
        forms.append(atoms.term(sympy.factor(atoms.expression(named))))
    return min(forms, key=length)

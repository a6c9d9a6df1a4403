"""Naming means, and sums of products about the means."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from derivations.algebra.equations import LinearForm
from derivations.algebra.members import family_name, is_member
from derivations.algebra.monomials import (
    Monomial,
    assembled,
    flipped,
    merged,
    positive_first,
)
from derivations.algebra.names import holds, meaning, put, rewritten
from derivations.algebra.tidying import everything, monomials, tidy
from derivations.optimize.draft import Draft
from derivations.terms import (
    ONE,
    SCALAR,
    Add,
    Call,
    Dimension,
    Entry,
    Filled,
    Mul,
    Named,
    Sum,
    Symbol,
    Term,
    Transpose,
    free_indices,
    subterms,
)


class MeanNames:
    def __init__(self, page: Draft) -> None:
        self._page = page
        self._letters: dict[Named, str] = {}

    def averaged(self, form: LinearForm, intercept: Term, unknowns: Sequence[Term]) -> Term | None:
        """The intercept in named means, where its equation says that a weighted mean is zero."""
        own = monomials(form.coefficients[intercept], everything)
        if len(own) != 1 or len(own[0].powers) != 1 or own[0].powers[0][1] != 1:
            return None
        total = own[0].powers[0][0]
        sides = [
            *((c, u) for u, c in form.coefficients.items() if u != intercept),
            (form.constant, None),
        ]
        terms = [(u, part) for side, u in sides for part in monomials(side, everything)]
        # What is the same for each sample is its own mean.
        fixed = [(u, part) for u, part in terms if part.exponent(total) == 1]
        found = [(u, _mean_in(part, total)) for u, part in terms if (u, part) not in fixed]
        means = [(unknown, *mean) for unknown, mean in found if mean is not None]
        if (
            not means
            or len(means) != len(found)
            or any(holds(summed, unknowns) for _, _, summed, _ in means)
        ):
            return None
        parts: list[Monomial] = []
        for unknown, rest, summed, sample in means:
            mean = self._mean(summed, sample, total)
            shown = mean if mean.shape == SCALAR else mean.T
            value = Mul((rest.scalar.term(), shown, *rest.chain, *([unknown] if unknown else [])))
            parts += monomials(-value / own[0].number)
        for unknown, part in fixed:
            parts += monomials(-(part * own[0] ** -1).term() * (unknown or 1))
        return assembled(positive_first(merged(parts)))

    def _mean(self, summed: Term, sample: Term, total: Term) -> Named:
        letters = _letters(sample)
        label = rf"\bar{{{letters}}}" if _is_plain(sample) else f"m_{{{letters}}}"
        kind = "weighted mean" if isinstance(total, Sum) else "mean"
        column = summed if summed.shape == SCALAR else summed.T
        mean = self._page.name([label], tidy(column / total), f"Name the {kind}.")
        self._letters[mean] = letters
        return mean

    def plain_means(self, term: Term) -> list[Named]:
        """The mean of each vector whose entries the term sums."""
        sums = [part for part in subterms(term) if isinstance(part, Sum) and part.shape == SCALAR]
        return [
            self._mean(total, total.body, size)
            for total in sums
            if _is_plain(total.body) and isinstance(size := _count(total), Dimension)
            if size in subterms(term)
        ]

    def mean_column(self, term: Term) -> Term:
        """x̄, where the term is the mean of the columns xᵢ. Otherwise the term."""
        for total in subterms(term):
            if isinstance(total, Sum) and total.shape[1] == ONE and _is_plain(total.body):
                if total.shape != SCALAR and tidy(term) == tidy(total / _count(total)):
                    return self._mean(total.T, total.body, _count(total))
        return term

    def with_counts(self, term: Term) -> Term:
        """With a name, such as Nₖ, for the total of the data that belong to one member."""
        divisors = [base for p in monomials(term) for base, k in p.powers if k < 0]

        def rule(part: Term) -> Term | None:
            if not (isinstance(part, Sum) and part.shape == SCALAR and free_indices(part)):
                return None
            if _is_plain(part.body) or part in divisors:
                return self._page.name(["N", "T", "M"], part, "Name this total.")
            return None

        named = rewritten(term, rule)
        return term if named == term else tidy(named)

    def centred(self, term: Term) -> Term:
        """With names for centred matrices, and for sums of products of centred values."""
        return tidy(rewritten(term, self._centred))

    def _centred(self, part: Term) -> Term | None:
        if isinstance(part, Sum) and len(products := monomials(part.body)) == 1:
            order: dict[Named | None, int] = {mean: k for k, mean in enumerate(self._letters)}
            [product] = products
            powers = sorted(product.powers, key=lambda p: order.get(self._mean_of(p[0]), -1))
            factors = [*(base for base, k in powers for _ in range(k.numerator)), *product.chain]
            means = sorted(filter(None, map(self._mean_of, factors)), key=order.__getitem__)
            if len(letters := [self._letters[mean] for mean in means]) == 2:
                apart = "" if all(len(each) == 1 for each in letters) else ", "
                value = Sum(part.index, replace(product, powers=tuple(powers)).term())
                label = f"S_{{{apart.join(letters)}}}"
                return self._page.name([label], value, "Name this sum about the means.")
        if isinstance(part, Add) and any(isinstance(p, Filled) for p in subterms(part)):
            first = part.terms[0]
            if isinstance(first, Symbol) and self._mean_of(part):
                return self._page.name([rf"\tilde{{{first.name}}}"], part, "Centre ", first, ".")
        return None

    def _mean_of(self, bracket: Term) -> Named | None:
        """The mean, where the bracket is a value less its mean."""
        bracket = bracket.argument if isinstance(bracket, Transpose) else bracket
        if not isinstance(bracket, Add) or len(bracket.terms) != 2:
            return None
        names = (part for part in subterms(bracket.terms[1]) if isinstance(part, Named))
        return next((name for name in names if name in self._letters), None)


def _count(total: Sum) -> Term:
    return tidy(Sum(total.index, Monomial().term()))


def _mean_in(part: Monomial, total: Term) -> tuple[Monomial, Term, Term] | None:
    """A product as the rest, one sum with the total's weights, and what that sum averages."""
    sums, rest = part.split(lambda base: isinstance(base, Sum | Mul))
    atoms = [base for base, _ in sums.powers] or part.chain
    if not atoms or any(exponent != 1 for _, exponent in sums.powers) or sums.powers[1:]:
        return None
    first = atoms[0]
    if isinstance(first, Sum):
        weight = put(total.body, {total.index: first.index}) if isinstance(total, Sum) else None
        sample = tidy(first.body / weight) if weight else first.body
        [weights], [left] = monomials(weight or Monomial().term()), monomials(sample)
        divides = all(left.exponent(base) * exponent >= 0 for base, exponent in weights.powers)
        if not divides or (weight is None and _count(first) != total):
            return None
        return replace(rest, chain=rest.chain[0 if sums.powers else 1 :]), first, sample
    links = list(first.factors if isinstance(first, Mul) else part.chain)
    links = [flipped(link) for link in reversed(links)] if isinstance(links[-1], Filled) else links
    if not isinstance(flipped(links[0]), Filled) or len(links) != 2 or isinstance(total, Sum):
        return None
    return replace(rest, chain=rest.chain if sums.powers else ()), Mul(tuple(links)), links[1]


def _is_plain(sample: Term) -> bool:
    sample = meaning(sample)
    return (
        _is_plain(sample.argument)
        if isinstance(sample, Transpose)
        else is_member(sample)
        or isinstance(sample.matrix if isinstance(sample, Entry) else sample, Symbol)
    )


def _letters(sample: Term) -> str:
    """What is averaged, without its index: x² for xᵢ², and x for a row of X."""

    def rule(part: Term) -> Term | None:
        if (
            isinstance(part, Entry)
            and isinstance(part.matrix, Symbol)
            and part.matrix.shape[1] == ONE
        ):
            return Symbol(part.matrix.name)
        return None

    if isinstance(sample, Call):
        return family_name(sample.function)
    if _is_plain(sample) and not (isinstance(sample, Entry) and sample.row and sample.column):
        symbol = next(part for part in subterms(sample) if isinstance(part, Symbol))
        return (
            symbol.name.lower() if len(symbol.name) == 1 and symbol.shape[1] != ONE else symbol.name
        )
    return rewritten(sample, rule).latex()

"""Which moments of a named law the means in a claim call for."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from derivations import terms as t
from derivations.kernel.closed_forms import MOMENTS
from derivations.prover.search.analysis.kernels import UNIT, ZERO, Unrecognised, kernels, replaced
from derivations.prover.search.analysis.totals import Proposal, slopes
from derivations.terms import Predicate, Term
from derivations.terms.degree import degree

_MOST_DEGREE = 4
_BY_POWER = ("beta", "gamma", "exponential", "chi-squared")
"""The laws whose row takes a power of X first."""


def of_law(premise: Predicate, written: Sequence[Term]) -> Iterator[Proposal]:
    x = premise.terms[0]
    sources = {symbol for symbol in x.free if symbol.random}
    means = [m for m in written if isinstance(m, t.Expectation) and m.body.free & sources]
    if not any(term.free & sources for term in written):
        return
    for number in range(3):
        yield "support", (premise, number)
    variable = t.fresh_symbol(t.Symbol("x", x.shape), *written, *premise.terms)
    if any(isinstance(term, t.Integral) for term in written) or premise.name not in MOMENTS:
        for mean in means:
            if not (body := replaced(mean.body, x, variable)).random:
                yield "by_density", (premise, variable, body)
    for mean in means:
        try:
            yield from _of_kernels(premise, mean.body)
        except Unrecognised:
            highest = degree(mean.body, [s for s in sources if isinstance(s, t.Symbol)])
            if highest > _MOST_DEGREE and _is_formula(body := replaced(mean.body, x, variable)):
                yield "by_density", (premise, variable, body)
            for count in range(1, 1 + (int(highest) if 0 < highest <= _MOST_DEGREE else 2)):
                yield _power(premise, count, variable)


def _is_formula(body: Term) -> bool:
    """In numbers alone, so that its integral may have a closed form."""
    return not body.random and all(
        part.shape == t.SCALAR and not isinstance(part, t.Call | t.Scoped | t.Expectation)
        for part in t.subterms(body)
    )


def _of_kernels(premise: Predicate, body: Term) -> list[Proposal]:
    x = premise.terms[0]
    if premise.name not in MOMENTS or not isinstance(x, t.Symbol) or x.shape != t.SCALAR:
        raise Unrecognised
    found: list[Proposal] = []
    for kernel in kernels(body, x):
        rates = kernel.exponent
        rate = rates.pop(UNIT, ZERO)
        if rates or kernel.factorials:
            raise Unrecognised
        if premise.name in _BY_POWER:
            values = kernel.power, kernel.complement if premise.name == "beta" else rate
            by = slopes(0, kernel.logs) + slopes(1, kernel.complement_logs)
            found.append(("moment", (premise, values, by)))
        elif kernel.degree is None:
            raise Unrecognised
        elif kernel.degree or rate != ZERO:
            found.append(("moment", (premise, (rate,), slopes(0, kernel.degree))))
    return found


def _power(premise: Predicate, count: int, variable: Term) -> Proposal:
    """The mean of a product of so many entries."""
    x = premise.terms[0]
    if premise.name not in MOMENTS:
        return "by_density", (premise, variable, variable**count)
    if premise.name in _BY_POWER:
        return "moment", (premise, (t.as_term(count), ZERO), ())
    if x.shape == t.SCALAR:
        return "moment", (premise, (ZERO,), slopes(0, count))
    entries = [(0, t.Index(f"i_{{{k}}}", x.shape[0])) for k in range(count)]
    return "moment", (premise, (t.Filled(0, x.shape),), entries)

"""Rules that may give the value of one integral or sum, or relate it to another."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any, TypeGuard

from derivations import terms as t
from derivations.prover.search.analysis.kernels import (
    UNIT,
    ZERO,
    Kernel,
    Unrecognised,
    depends,
    kernels,
    line,
    plus,
    times,
)
from derivations.terms import Domain, Integral, Term, as_term, constant_value
from derivations.terms.definitions import exp, log, sqrt

Proposal = tuple[str, tuple[Any, ...]]
"""A rule of `kernel/analysis.py`, and its arguments."""

_TWO = as_term(2)
_MOST_PEELED = 2


def slopes(parameter: int, count: int) -> list[tuple[int, None]]:
    return [(parameter, None)] * count


def tabled(total: Integral) -> list[Proposal]:
    """A row of the table for each kernel, or nothing."""
    x, domain = total.variable, total.domain
    with suppress(Unrecognised):
        if domain.kind == "integers":
            return _tabled_series(total)
        return [row for kernel in kernels(total.body, x) for row in _integral(kernel, domain)]
    with suppress(Unrecognised):
        if domain.kind == "interval" and domain.terms:
            body, domain = from_the_origin(total)
            return [row for kernel in kernels(body, x) for row in _integral(kernel, domain)]
    return []


def from_the_origin(total: Integral) -> tuple[Term, Domain]:
    """The integrand over (0, 1) or (0, ∞). The normal form makes this change by itself."""
    x, (_, lower, upper, *_) = total.variable, total.domain
    if lower and upper:
        place = plus(lower, times(plus(upper, times(as_term(-1), lower)), x))
    else:
        place = plus(lower, x) if lower else plus(upper or ZERO, -x)
    return t.substitute(total.body, {x: place}), t.interval(0, 1 if lower and upper else None)


def _tabled_series(total: Integral) -> list[Proposal]:
    """From the term in which a factorial is 0!, and less the terms before the lower limit."""
    x, (_, lower, upper, *_) = total.variable, total.domain
    found = kernels(total.body, x)
    lines = [line(part.argument, x) for part in t.subterms(total.body) if _is_gamma(part)]
    offsets = [constant_value(each[1]) for each in lines if each and each[0] == UNIT]
    start = 1 - offsets[0] if offsets and offsets[0] is not None else 0
    last = upper and plus(upper, as_term(-start))
    proposals = [row for kernel in found for row in _series(kernel, total.domain, last)]
    first = constant_value(lower) if lower and offsets else None
    if first is not None and first - start in range(_MOST_PEELED + 1):
        for k in range(int(start), int(first)):
            proposals.append(("split_range", (t.summation(x, total.body, k, upper), as_term(k))))
    return proposals


def _is_gamma(term: Term) -> TypeGuard[t.Apply]:
    return isinstance(term, t.Apply) and term.function == "gamma"


def gaussian(total: Integral) -> Iterator[Proposal]:
    """Over a vector, where the integrand is a constant times exponentials of quadratics."""
    x = total.variable
    found = [*_exponents(total.body, x)]
    if found and x.shape[1] == t.ONE:
        slope = t.Derivative(t.Add(tuple(found)), x)
        origin: dict[Term, Term] = {x: t.Filled(0, x.shape)}
        b, a = (t.substitute(part, origin) for part in (slope, -t.Derivative(slope, x) / 2))
        yield "tabled_total", ("gaussian", (b, a), ())


def _exponents(term: Term, x: Term) -> Iterator[Term]:
    match term:
        case t.Apply("exp", argument) if x in argument.free:
            yield argument
        case t.Named(_, inner) | t.Div(inner, _):
            yield from _exponents(inner, x)
        case t.Mul(factors):
            for factor in factors:
                yield from _exponents(factor, x)


def _integral(kernel: Kernel, domain: Domain) -> Iterator[Proposal]:
    rates, a, by = kernel.exponent, plus(kernel.power, UNIT), slopes(0, kernel.logs)
    lower, upper = (constant_value(end) if end else None for end in (domain.lower, domain.upper))
    if domain.kind != "interval" or kernel.factorials:
        raise Unrecognised
    if lower == 0 and upper == 1 and not rates:
        by += slopes(1, kernel.complement_logs)
        yield "tabled_total", ("beta", (a, plus(kernel.complement, UNIT)), by)
    elif kernel.complement != ZERO or kernel.complement_logs:
        raise Unrecognised
    elif domain == t.REALS and _TWO in rates and kernel.degree is not None and not by:
        values = rates.get(UNIT, ZERO), -rates[_TWO]
        yield "tabled_total", ("gaussian", values, slopes(0, kernel.degree))
    elif lower == 0 and not domain.upper and len(rates) == 1:
        ((c, rate),) = rates.items()
        yield "tabled_total", ("gamma", (a, -rate, c), by)
    elif domain.lower and not domain.upper and not rates:
        yield "tabled_total", ("tail", (a, domain.lower), by)
    elif lower == 0 and domain.upper and not rates:
        yield "tabled_total", ("power", (a, domain.upper), by)
    else:
        raise Unrecognised


def _series(kernel: Kernel, domain: Domain, last: Term | None) -> Iterator[Proposal]:
    rates = dict(kernel.rates)
    ratio = times(kernel.ratio, exp(rates.pop(UNIT))) if UNIT in rates else kernel.ratio
    if rates or kernel.logs or kernel.degree is None or not domain.lower:
        raise Unrecognised
    for count in range(kernel.degree + 1):
        if last and kernel.factorials == 2:
            yield "tabled_total", ("binomial", (ratio, UNIT, last), slopes(0, count))
        elif not domain.upper and kernel.factorials in (0, 1):
            row = "exponential" if kernel.factorials else "geometric"
            yield "tabled_total", (row, (ratio,), slopes(0, count))
        else:
            raise Unrecognised


def by_primitive(x: t.Symbol, primitive: Term, domain: Domain) -> Proposal:
    return "antiderivative", (t.integral(x, t.Derivative(primitive, x), domain), primitive)


def primitives(total: Integral) -> Iterator[Term]:
    """Functions of whose derivatives the integrand may be a sum of multiples."""
    x = total.variable
    try:
        for kernel in kernels(total.body, x):
            yield from _of_kernel(kernel, x)
    except Unrecognised:
        if not _is_arbitrary(total.body, x):
            for part in t.subterms(total.body):
                yield from _of_composition(part, x) if depends(part, x) else ()


def _is_arbitrary(body: Term, x: Term) -> bool:
    """Whether it holds an unknown function of x, and no derivative that could be undone."""
    moving = {type(part) for part in t.subterms(body) if x in part.free}
    return t.Call in moving and moving.isdisjoint([t.At, t.Derivative])


def _of_kernel(kernel: Kernel, x: Term) -> Iterator[Term]:
    rates, raised = kernel.exponent, plus(kernel.power, UNIT)
    has_complement = kernel.complement != ZERO or kernel.complement_logs
    if has_complement or kernel.factorials or (rates and kernel.logs):
        raise Unrecognised
    if not rates:
        if raised == ZERO:
            yield _raised(log(abs(x)), kernel.logs + 1)
        elif kernel.logs or kernel.degree is None:
            yield from (times(x**raised, _raised(log(x), k)) for k in range(kernel.logs + 1))
        return
    curve = exp(t.Add(tuple(times(rate, _raised(x, c)) for c, rate in rates.items())))
    if kernel.degree is None:
        yield curve
        return
    is_bell = _TWO in rates
    yield from (times(_raised(x, k), curve) for k in range(kernel.degree + (not is_bell)))
    if is_bell and (UNIT in rates or kernel.degree % 2 == 0):
        a = -rates[_TWO]
        yield t.Apply("erf", sqrt(a) * (x - rates.get(UNIT, ZERO) / (2 * a)))


def _raised(base: Term, exponent: object) -> Term:
    return {ZERO: UNIT, UNIT: base}.get(as_term(exponent)) or base**exponent


def _of_composition(part: Term, x: Term) -> Iterator[Term]:
    """For h(g(x)), the primitive of h at g(x)."""
    match part:
        case t.Apply("exp", _):
            yield part
        case t.Apply("sin" | "cos" as name, inner):
            yield t.Apply("cos" if name == "sin" else "sin", inner)
        case t.Apply("log", inner):
            yield inner * part
        case t.Apply("sqrt", inner):
            yield inner * part
        case t.Div(_, t.Power(base, exponent)) if not depends(exponent, x) and depends(base, x):
            yield base ** (1 - exponent)
        case t.Div(_, below) if depends(below, x):
            yield log(abs(below))
            yield from _of_quadratic(below, x)
        case t.Power(base, exponent) if base.shape == t.SCALAR and base != x:
            if depends(exponent, x):
                yield part
            else:
                yield log(abs(base)) if constant_value(exponent) == -1 else base ** (exponent + 1)
        case t.At(t.Derivative(body, _), values) if part.shape == t.SCALAR:
            yield t.substitute(body, dict(values))
        case t.Derivative(body, variable) if variable == x:
            yield body


def _of_quadratic(below: Term, x: Term) -> Iterator[Term]:
    with suppress(Unrecognised):
        found = {each.form: each.factor for each in kernels(below, x)}
        a, b, c = (found.pop(Kernel(power=as_term(k)), ZERO) for k in (2, 1, 0))
        if a != ZERO and not found:
            yield t.Apply("arctan", (2 * a * x + b) / sqrt(4 * a * c - b**2))


def differences(total: Integral | t.Sum) -> Iterator[Proposal]:
    """Telescoping sums over the same range, of which the total may be a sum of multiples."""
    k = total.index if isinstance(total, t.Sum) else total.variable
    for primitive in dict.fromkeys(_summed(total.body, k)):
        body = t.substitute(primitive, {k: k + 1}) - primitive
        if isinstance(total, t.Sum):
            yield "telescope", (t.Sum(total.index, body), primitive)
        else:
            yield "telescope", (t.integral(total.variable, body, total.domain), primitive)


def _summed(body: Term, k: Term) -> Iterator[Term]:
    with suppress(Unrecognised):
        for kernel in kernels(body, k):
            if kernel.degree is None or kernel.factorials:
                raise Unrecognised
            rate = dict(kernel.rates).get(UNIT)
            if kernel.ratio != UNIT or rate:
                growth = kernel.ratio**k * exp(rate * k) if rate else kernel.ratio**k
                yield from (times(_raised(k, power), growth) for power in range(kernel.degree + 1))
            elif kernel.degree and not isinstance(k, t.Index):
                yield from (k ** (power + 1) for power in range(1, kernel.degree + 1))
        return
    shifted = (x for x in t.subterms(body) if x != k and (found := line(x, k)) and found[0] == UNIT)
    if not any(shifted):
        return
    while isinstance(body, t.Named):
        body = body.value
    if isinstance(body, t.Add):
        yield from (part for part in body.terms if depends(part, k))
    elif isinstance(body, t.Div) and isinstance(body.denominator, t.Mul):
        yield from (1 / factor for factor in body.denominator.factors if depends(factor, k))


def splits(total: Integral, others: Sequence[Integral]) -> Iterator[Proposal]:
    """Where the parts of its range are written too."""
    domain, written = total.domain, {other.domain for other in others}
    is_counted = domain.kind == "integers"
    for other in others:
        middle, start = other.domain.upper, other.domain.lower
        if other.domain.kind != domain.kind or other.domain == domain:
            continue
        if middle and (start, middle) == (domain.upper, domain.lower) and not is_counted:
            yield (
                "split_range",
                (t.integral(total.variable, total.body, t.interval(middle, middle)), start),
            )
        elif middle and start == domain.lower:
            if is_counted or domain._replace(lower=middle) in written:
                yield "split_range", (total, middle)
        elif is_counted and middle == domain.upper and start and domain.lower:
            if constant_value(start - domain.lower) == 1:
                yield "split_range", (total, domain.lower)

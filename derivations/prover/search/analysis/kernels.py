"""An integrand or a summand as a sum of standard kernels, each with a constant factor."""

from __future__ import annotations

from contextlib import suppress
from fractions import Fraction
from functools import reduce
from itertools import product
from typing import NamedTuple

from derivations import terms as t
from derivations.prover.search.budget import Budget
from derivations.terms import Term, as_term, constant_value
from derivations.terms.definitions import exp, log
from derivations.terms.digest import structure

ZERO, UNIT = as_term(0), as_term(1)
_MOST_KERNELS = 24
_MOST_POWER = 6


class Unrecognised(Exception):
    pass


class Kernel(NamedTuple):
    """factor · x^power · (1 − x)^complement · (log x)^logs · ratio^x · exp(Σ rate·x^c)."""

    factor: Term = UNIT
    power: Term = ZERO
    complement: Term = ZERO
    logs: int = 0
    ratio: Term = UNIT
    rates: tuple[tuple[Term, Term], ...] = ()
    """Each c with its rate."""
    factorials: int = 0
    """How many of x! and (n − x)! it is divided by."""
    complement_logs: int = 0
    """The power of log(1 − x) that it is multiplied by."""

    def times(self, other: Kernel) -> Kernel:
        rates = dict(self.rates)
        for c, rate in other.rates:
            rates[c] = plus(rates.get(c, ZERO), rate)
        rates = {c: rate for c, rate in rates.items() if rate != ZERO}
        return Kernel(
            times(self.factor, other.factor),
            plus(self.power, other.power),
            plus(self.complement, other.complement),
            self.logs + other.logs,
            times(self.ratio, other.ratio),
            tuple(sorted(rates.items(), key=lambda pair: structure(pair[0]))),
            self.factorials + other.factorials,
            self.complement_logs + other.complement_logs,
        )

    def raised(self, exponent: Term) -> Kernel:
        if self.logs or self.complement_logs or (self.factorials and exponent != as_term(-1)):
            raise Unrecognised
        return Kernel(
            UNIT if self.factor == UNIT else self.factor**exponent,
            times(self.power, exponent),
            times(self.complement, exponent),
            ratio=UNIT if self.ratio == UNIT else self.ratio**exponent,
            rates=tuple((c, times(rate, exponent)) for c, rate in self.rates),
            factorials=-self.factorials,
        )

    @property
    def form(self) -> Kernel:
        return self._replace(factor=UNIT)

    @property
    def degree(self) -> int | None:
        """The power, if it is a small whole number."""
        value = constant_value(self.power)
        return int(value) if value is not None and value in range(_MOST_POWER + 1) else None

    @property
    def exponent(self) -> dict[Term, Term]:
        """The rates, with the ratio among them."""
        extra = Kernel(rates=((UNIT, log(self.ratio)),) if self.ratio != UNIT else ())
        return dict(self.times(extra).rates)


def plus(first: Term, second: Term) -> Term:
    return first if second == ZERO else second if first == ZERO else _folded(first + second)


def times(first: Term, second: Term) -> Term:
    if ZERO in (first, second):
        return ZERO
    return first if second == UNIT else second if first == UNIT else _folded(t.Mul((first, second)))


def _folded(term: Term) -> Term:
    return term if (value := constant_value(term)) is None else as_term(value)


def kernels(term: Term, x: Term) -> list[Kernel]:
    """Raises `Unrecognised`. A mean of the random x counts as a constant."""
    if term == x:
        return [Kernel(power=UNIT)]
    if not depends(term, x):
        return [Kernel(term)]
    if term.shape != t.SCALAR:
        raise Unrecognised
    match term:
        case t.Named(_, inner) | t.Transpose(inner):
            return kernels(inner, x)
        case t.Neg(argument):
            return _product([[Kernel(as_term(-1))], kernels(argument, x)])
        case t.Add(parts):
            return _merged([each for part in parts for each in kernels(part, x)])
        case t.Mul(factors) if all(factor.shape == t.SCALAR for factor in factors):
            return _product([kernels(factor, x) for factor in factors])
        case t.Div(above, below):
            return _product([kernels(above, x), _power(below, as_term(-1), x)])
        case t.Power(base, exponent):
            return _power(base, exponent, x)
        case t.Apply("sqrt", argument):
            return _power(argument, as_term(Fraction(1, 2)), x)
        case t.Apply("exp", argument):
            return _power(t.Constant("e"), argument, x)
        case t.Apply("log", argument):
            return _logarithm(_single(argument, x))
        case t.Apply("gamma", argument) if line(argument, x):
            return [Kernel(factorials=-1)]
    raise Unrecognised


def depends(term: Term, x: Term) -> bool:
    return x.free <= term.free and term.random >= x.random and x in t.subterms(term)


def replaced(term: Term, old: Term, new: Term) -> Term:
    if not depends(term, old):
        return term
    return new if term == old else t.map_children(term, lambda part: replaced(part, old, new))


def line(term: Term, x: Term) -> tuple[Term, Term] | None:
    """The slope and the intercept, if it is affine in x."""
    try:
        found = {each.form: each.factor for each in kernels(term, x)}
    except Unrecognised:
        return None
    slope, intercept = found.pop(Kernel(power=UNIT), None), found.pop(Kernel(), ZERO)
    return (slope, intercept) if slope and not found else None


def _merged(found: list[Kernel]) -> list[Kernel]:
    factors: dict[Kernel, Term] = {}
    for each in found:
        factors[each.form] = plus(factors.get(each.form, ZERO), each.factor)
    if len(factors) > _MOST_KERNELS or any(f.shape != t.SCALAR for f in factors.values()):
        raise Unrecognised
    return [form._replace(factor=factor) for form, factor in factors.items()]


def _product(sums: list[list[Kernel]]) -> list[Kernel]:
    return reduce(lambda a, b: _merged([p.times(q) for p, q in product(a, b)]), sums, [Kernel()])


def is_zero(term: Term) -> bool:
    if (value := constant_value(term)) is not None:
        return value == 0
    # What can cancel has a sum in it.
    if not any(isinstance(part, t.Add) for part in t.subterms(term)):
        return False
    with suppress(t.TooLarge):
        return Budget().normal_form(t.relate(term, "=", 0)) is not None
    return False


def _single(term: Term, x: Term) -> Kernel:
    """Of several, some may cancel, and two may have 1 − x as a factor."""
    found = kernels(term, x)
    if len(found) > 1:
        found = [each for each in found if not is_zero(each.factor)]
    if len(found) == 1:
        return found[0]
    for low, high in (found, found[::-1]) if len(found) == 2 else ():
        if low.times(Kernel(power=UNIT)).form == high.form and is_zero(low.factor + high.factor):
            return low.times(Kernel(complement=UNIT))
    raise Unrecognised


def _power(base: Term, exponent: Term, x: Term) -> list[Kernel]:
    if not depends(exponent, x):
        value = constant_value(exponent)
        if value is not None and value in range(_MOST_POWER + 1):
            return _product([kernels(base, x)] * int(value))
        return [_single(base, x).raised(exponent)]
    if depends(base, x):
        raise Unrecognised
    is_natural = base == t.Constant("e")
    result = Kernel()
    for each in kernels(exponent, x):
        if each.form == Kernel():
            part = Kernel(exp(each.factor) if is_natural else base**each.factor)
        elif each.form == Kernel(power=UNIT) and not is_natural:
            part = Kernel(ratio=base if each.factor == UNIT else base**each.factor)
        elif each.form == Kernel(power=each.power) and is_natural:
            part = Kernel(rates=((each.power, each.factor),))
        elif each.form == Kernel(logs=1) and is_natural:
            part = Kernel(power=each.factor)
        else:
            raise Unrecognised
        result = result.times(part)
    return [result]


def _logarithm(kernel: Kernel) -> list[Kernel]:
    if kernel.logs or kernel.factorials or kernel.complement_logs:
        raise Unrecognised
    found = [Kernel(rate, c) for c, rate in kernel.exponent.items()]
    found += [Kernel(kernel.power, logs=1)] if kernel.power != ZERO else []
    found += [Kernel(kernel.complement, complement_logs=1)] if kernel.complement != ZERO else []
    return _merged([*found, Kernel(log(kernel.factor))] if kernel.factor != UNIT else found)

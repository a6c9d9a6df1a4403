"""Whether a failing step is true of a common special case, which unread words may describe."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from functools import partial

from derivations import terms as t
from derivations.evaluator import precisely
from derivations.prover.points import Finder
from derivations.prover.probing import Probe
from derivations.terms import ONE, SCALAR, DerivationsError, Statement, Symbol, Term, Unknown

Form = Callable[[Term], Term]
"""It makes a value of the special kind from any value."""

_WORK = 20_000


def _ones(x: Term) -> Term:
    return t.as_term(1) if x.shape == SCALAR else t.Filled(1, x.shape)


def _total(x: Term) -> Term:
    return _ones(x).T * x


def _rotation(x: Term) -> Term:
    """Cayley's."""
    identity, skew = t.Identity(x.shape[0]), x - x.T
    return (identity - skew) * (identity + skew) ** -1


def _on_each(form: Form) -> Form:
    return lambda x: t.entrywise(form, x)


_STEP = _on_each(partial(t.Apply, "step"))
_OF_NUMBERS: dict[str, tuple[Form, ...]] = {
    "0 or 1": (_STEP, lambda x: _STEP(-x)),
    "1 or −1": (t.signum, lambda x: -t.signum(x)),
}
_OF_ONE_NUMBER: dict[str, tuple[Form, ...]] = {
    "0 or 1": (_ones, lambda x: t.as_term(0)),
    "1 or −1": (_ones, lambda x: t.as_term(-1)),
}
"""A step that is undefined at one of the two values is not about such a number."""
_OF_COLUMNS: dict[str, tuple[Form, ...]] = {
    "of length 1": (lambda x: x / t.Norm(x),),
    "of sum 1": (lambda x: x / _total(x),),
}
_OF_SQUARES: dict[str, tuple[Form, ...]] = {
    "symmetric": (lambda x: x + x.T,),
    "skew-symmetric": (lambda x: x - x.T,),
    "diagonal": (lambda x: t.Diag(t.Diag(x)),),
    "orthogonal": (_rotation,),
    "a projection": (lambda x: t.Diag(_STEP(t.Diag(x))), lambda x: t.Diag(_STEP(-t.Diag(x)))),
}


def _cases(own: Symbol | Unknown) -> dict[str, tuple[Form, ...]]:
    rows, columns = own.size
    if isinstance(own, Symbol) and own.size == SCALAR:
        return _OF_ONE_NUMBER
    if columns == ONE:
        return _OF_NUMBERS | (_OF_COLUMNS if rows != ONE else {})
    return _OF_SQUARES if rows == columns else {}


def _with(form: Form, chosen: Collection[Symbol | Unknown], term: Term) -> Term:
    def in_members(part: Term) -> Term:
        inner = t.map_children(part, in_members)
        return form(inner) if isinstance(inner, t.Call) and inner.function in chosen else inner

    symbols: dict[Term, Term] = {x: form(x) for x in chosen if isinstance(x, Symbol)}
    return t.substitute(in_members(term), symbols)


def _choices(
    described: Sequence[Symbol | Unknown],
) -> Iterator[tuple[str, list[Symbol | Unknown], tuple[Form, ...]]]:
    """Each by itself, and all that can be of one kind together."""
    for kind, forms in (_OF_NUMBERS | _OF_COLUMNS | _OF_SQUARES).items():
        fitting = [each for each in described if kind in _cases(each)]
        yield from ((kind, [each], _cases(each)[kind]) for each in fitting)
        # Those of size 2 are all multiples of one, which is no common case.
        are_alike = kind == "skew-symmetric" and all(x.size[0] == t.Size(2) for x in fitting)
        if fitting[1:] and kind not in _OF_NUMBERS and not are_alike:
            yield kind, fitting, forms
    columns = [x for x in described if isinstance(x, Symbol) and x.size[0] != x.size[1] == ONE]
    if len(columns) == 2 and columns[0].size == columns[1].size:
        other = columns[0]
        yield f"orthogonal to `{other.name}`", [columns[1]], (partial(_across, other),)


def _across(other: Term, x: Term) -> Term:
    return (other.T * other) * x - (other.T * x) * other


@precisely()
def special_case(
    claim: Statement, hypotheses: Sequence[Statement], described: Sequence[Symbol | Unknown]
) -> str | None:
    """As a clause. It is tried at a few points, since it only holds a refutation back."""
    for kind, chosen, forms in _choices(described):
        with suppress(DerivationsError):
            cases = (claim.map(partial(_with, form, chosen)) for form in forms)
            if all(Probe(case, hypotheses, Finder(_WORK)).opinion(case) for case in cases):
                names = " and ".join(f"`{re.sub('#.', 'i', each.name)}`" for each in chosen)
                return f"{names} {'are' if chosen[1:] else 'is'} {kind}"
    return None

"""A named density is zero off its support, and a proof knows only its formula on it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from derivations import terms as t
from derivations.prover.points.pointwise import support
from derivations.prover.signs import is_evident
from derivations.terms import Statement, Term
from derivations.terms.conditions import is_whole
from derivations.terms.distributions import law_named, support_gap


def beyond_a_support(
    claim: Statement, hypotheses: Sequence[Statement], *, by_custom: bool
) -> Statement | None:
    """What would keep a point within its support, and is not given.

    `by_custom`, the x of Exp(x; λ) = ... lies in its one support, unless it is given a range.
    """
    for need in _needs(claim, hypotheses, by_custom):
        given = [x for each in hypotheses for x in (each, *support(each))]
        if need not in given and (isinstance(need, t.Predicate) or not is_evident(need, given)):
            return need
    return None


def _needs(
    claim: Statement, hypotheses: Sequence[Statement], by_custom: bool
) -> Iterator[Statement]:
    written = list(t.subterms(*claim.terms))
    densities = {x: law for x in written if isinstance(x, t.Named) and (law := law_named(x))}
    bounded = {x for h in hypotheses if getattr(h, "sign", "=") != "=" for x in h.terms}
    supports: dict[Term, set[t.Domain]] = {}
    for density, law in densities.items():
        point, *parameters = density.parts
        supports.setdefault(point, set()).add(law.support(*parameters))
    totals = (x for x in written if isinstance(x, t.Integral))
    limits = (x.domain.upper for x in totals if not densities.keys().isdisjoint(t.subterms(x.body)))
    confined = [x for x in limits if isinstance(x, t.Named)]
    for density in densities:
        own, *others = supports[point := density.parts[0]]
        is_plain = isinstance(point, t.Symbol | t.Entry | t.Call) and not others
        if by_custom and is_plain and point not in bounded:
            continue
        confined.append(density)
        if own.kind == "integers" and point.free <= claim.free and not is_whole(point):
            yield t.Predicate("whole", (point,))
    parts = (part for each in confined for part in t.children(each.value))
    yield from (gap >= 0 for gap in map(support_gap, parts) if gap)

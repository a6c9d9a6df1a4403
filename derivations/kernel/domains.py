"""Each domain as a point and a weight that depend on one hidden number u, uniform on (0, 1).

The total of f over the domain is then the mean of weight(u)·f(point(u)), whatever its limits.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from derivations.kernel.calculus import Algebra
from derivations.kernel.calls import VALUE, Signature, call
from derivations.kernel.matrices import Lengths, Matrix
from derivations.kernel.polynomials import UNIT, Head, Kind, Poly, Var, add, single, subtract
from derivations.kernel.signs import NIL, NOT_NEGATIVE, POSITIVE, Signs
from derivations.terms import ONE, Domain

NUMBER = (ONE,), (ONE,)


def applied(
    algebra: Algebra,
    kind: Kind,
    function: object,
    arguments: Sequence[Matrix],
    shape: tuple[Lengths, Lengths],
    hidden: Sequence[Var] = (),
    bound: Sequence[Var] = (),
) -> Matrix:
    """The entries of an unknown function of some matrices, symmetric in some hidden indices."""
    layout = tuple((matrix.rows, matrix.columns) for matrix in arguments)
    blocks = tuple((a, b) for rows, columns in layout for a in rows for b in columns)
    bodies = [block for matrix in arguments for block in matrix.flat]

    def block(a: int, b: int) -> Poly:
        entry = [algebra.row(shape[0][a]), algebra.column(shape[1][b])]
        own = [(VALUE, [*entry, v]) for v in hidden] or [(VALUE, entry)]
        signature = Signature(function, (shape, a, b, *layout), blocks)
        return call(algebra, kind, signature, bodies, own, bound)

    return Matrix.of(*shape, block)


def sampled(
    algebra: Algebra, domain: Domain, parts: list[Matrix], shape: tuple[Lengths, Lengths], u: Var
) -> tuple[Matrix, Poly]:
    """The point and the weight, given the values of the domain's terms."""
    name = domain.kind, domain.label, shape

    def positive(function: object, *arguments: Matrix) -> Poly:
        return applied(algebra, "positive", function, arguments, NUMBER, [u]).flat[0]

    if not domain.has_limits or not parts:
        weight = UNIT if domain.kind == "law" else positive(name, *parts)
        return applied(algebra, "point", name, parts, shape, [u]), weight
    first, last = parts[0].flat[0], parts[-1].flat[0]
    gap = UNIT if domain.kind == "integers" else {}
    weight = add([subtract(last, first), gap]) if parts[1:] else positive(name)
    if not parts[1:]:
        offset = subtract(positive("natural" if gap else "distance"), gap)
    elif not gap:
        offset = algebra.multiply(weight, positive("share"))
    else:
        offset = {} if weight == UNIT else subtract(positive("rank", Matrix.scalar(weight)), gap)
    return Matrix.scalar(add([first, offset]) if domain.lower else subtract(last, offset)), weight


def bounds(algebra: Algebra, head: Head) -> Iterator[tuple[Poly, Signs]]:
    """What is known of the number u, of a natural number, of one from 1 to N, and of a step."""
    value, name = single((head, head.parameters)), head.kind == "positive" and head.detail[0]
    if head.kind == "step" and all(a[0].kind != "index" for m in head.bodies[0] for a, _ in m):
        twice = algebra.multiply(head.bodies[0], subtract(add([value, value]), UNIT))
        yield subtract(twice, algebra.absolute(head.bodies[0])), NIL
        yield subtract(UNIT, value), NOT_NEGATIVE
    if name == "share":
        yield subtract(UNIT, value), POSITIVE
    if name in ("natural", "rank"):
        yield subtract(value, UNIT), NOT_NEGATIVE
    if name == "rank" and algebra.sign(subtract(head.bodies[0], UNIT)) <= NOT_NEGATIVE:
        yield subtract(head.bodies[0], value), NOT_NEGATIVE

"""The normal form of a random term, and what independence makes of it, keep the term's value.

Both are computed exactly, on a space where X is independent of (Y, Z) and u is an iid sample.
"""

from fractions import Fraction
from functools import cache
from itertools import product
from math import prod
from random import Random

import pytest

from derivations import terms as t
from derivations.kernel import Proof
from derivations.kernel.intern import OUTCOMES
from derivations.kernel.polynomials import variables

n, SIZE = t.Size.named("n"), 2
X, Y, Z = (t.Symbol(name, random=True) for name in "XYZ")
u = t.Symbol("u", (n, t.ONE), random=True)
i, j = t.Index("i", n), t.Index("j", n)
PREMISES = [t.independent(X, t.Block(((Y, Z),)), u), t.iid(u)]
THIRD = Fraction(1, 3)
SPACE = [
    ({X: x, Y: y, Z: z, u: (first, second)}, p * q * r * s)
    for (x, p), (y, z, q), (first, r), (second, s) in product(
        [(-1, THIRD), (2, 2 * THIRD)],
        [(0, 1, Fraction(1, 2)), (3, 1, THIRD), (3, -2, Fraction(1, 6))],
        *[[(-2, Fraction(1, 4)), (1, Fraction(3, 4))]] * SIZE,
    )
]
EVERY = range(len(SPACE))


def unknown(argument):
    return Fraction(3 + argument) / (2 + argument * argument)


@cache
def value(term, outcome, places):
    def here(part, at=outcome, places=places):
        return value(part, at if part.random else 0, places)

    match term:
        case t.Number(number):
            return number
        case t.Symbol():
            return Fraction(SPACE[outcome][0][term])
        case t.Entry(_, index):
            return Fraction(SPACE[outcome][0][u][places[index == j]])
        case t.Add(parts):
            return sum(map(here, parts))
        case t.Mul(parts):
            return prod(map(here, parts))
        case t.Call(_, (argument,)):
            return unknown(here(argument))
        case t.Sum(index, body):
            moved = ((k, places[1]) if index == i else (places[0], k) for k in range(SIZE))
            return sum(here(body, outcome, each) for each in moved)
    alike = [k for k in EVERY if all(here(x, k) == here(x) for x in term.given)]
    return sum(SPACE[k][1] * here(term.body, k) for k in alike) / sum(SPACE[k][1] for k in alike)


def reader(algebra):
    def span(variable):
        return EVERY if algebra.length(variable) == OUTCOMES else range(SIZE)

    def poly(body, at):
        return sum(
            Fraction(int(c.p), int(c.q))
            * prod(atom(h, tuple(map(at.get, vs))) ** k for (h, vs), k in m)
            for m, c in body.items()
        )

    @cache
    def seen(head, shared, outcome):
        at = dict(zip(head.parameters, shared, strict=False)) | {head.bound[0]: outcome}
        return [poly(body, at) for body in head.bodies]

    @cache
    def atom(head, places):
        at = dict(zip(head.parameters, places, strict=True))
        match head.kind:
            case "size":
                return SIZE
            case "delta":
                return int(places[0] == places[1])
            case "symbol":
                found = SPACE[places[-1]][0]
                if head.detail[0] == ("typical", u):
                    return found[u][0]
                return found[u][places[0]] if head.detail[0] == u else found[head.detail[0]]
            case "call":
                return unknown(poly(head.bodies[0], at))
            case "given":
                first, second = (seen(head, places[:-2], k) for k in places[-2:])
                alike = (SPACE[k][1] for k in EVERY if seen(head, places[:-2], k) == first)
                return 1 / sum(alike) if first == second else 0
        return sum(
            poly(head.bodies[0], at | dict(zip(head.bound, ks, strict=True)))
            * prod(SPACE[k][1] for v, k in zip(head.bound, ks, strict=True) if span(v) is EVERY)
            for ks in product(*map(span, head.bound))
        )

    return poly


def drawn(random, depth, conditionals):
    """With only so many conditional means, since each multiplies the work by the outcomes."""
    if not depth:
        return random.choice([X, Y, Z, u[i], u[j], t.as_term(2)])
    kind = random.choice(["add", "multiply", "multiply", "call", "mean", "given", "given", "sum"])
    first = drawn(random, depth - 1, conditionals)
    if kind in ("add", "multiply"):
        pair = first, drawn(random, random.randrange(depth), conditionals)
        return t.Add(pair) if kind == "add" else t.Mul(pair)
    if kind == "given" and conditionals:
        conditionals.pop()
        return t.expectation(first, *random.sample([X, Y, Z, u[i], X + Y], random.randint(1, 2)))
    if kind == "sum":
        return t.Sum(random.choice([i, j]), first)
    return t.opaque("f(#1)", first) if kind == "call" else t.expectation(first)


def check(seed):
    random = Random(seed)
    term = drawn(random, 3, [None] * 2)
    term = t.expectation(term * drawn(random, 1, [])) if seed % 2 else term
    proof = Proof(t.relate(0, "=", 0), [*PREMISES, t.relate(term, "=", term)], {}, 1_000_000)
    (places,) = proof.lowering.each_value([i, j])
    fact = proof.evident(proof.lowering.scalar(term, places))
    forms = [fact.poly]
    for number in random.sample([0, 1], 2):
        forms.append((fact := proof.rewrite(fact, proof.independence(number))).poly)
    poly = reader(proof.algebra)
    for ks in ((0, 0), (0, 1)):
        outcome = random.choice(EVERY)
        at = {places[i][1]: ks[0], places[j][1]: ks[1], proof.lowering.outcome: outcome}
        assert set(variables(*forms)) <= set(at)
        assert [poly(form, at) for form in forms] == [value(term, outcome, ks)] * 3, term


@pytest.mark.parametrize("first", [0, 20])
def test_the_normal_form_and_independence_keep_the_value(first):
    for seed in range(first, first + 20):
        check(seed)

"""A proof of a seeded display over unknown functions holds for real ones."""

import math
import random
from typing import NamedTuple

import numpy as np

from derivations import DerivationsError, verify


class Formula(NamedTuple):
    latex: str
    value: object
    """A function of the values of the letters."""


NODES, WEIGHTS = np.polynomial.legendre.leggauss(12)


def functions(rng):
    def draw():
        a, b, c = (rng.uniform(0.3, 1) for _ in range(3))
        return lambda *xs: math.sin(a + sum(b * x * (k + c) for k, x in enumerate(xs)))

    return {name: draw() for name in ("f", "g_i", "h_t", "H")}


def leaves(known):
    return [
        Formula("c", lambda e: e["c"]),
        Formula("t", lambda e: e["t"]),
        Formula("f(t)", lambda e: known["f"](e["t"])),
        Formula("f(c)", lambda e: known["f"](e["c"])),
        Formula("g_i(c)", lambda e: known["g_i"](e["i"], e["c"])),
        Formula("h_t(c)", lambda e: known["h_t"](e["t"], e["c"])),
        Formula(r"H(c \mid t)", lambda e: known["H"](e["c"], e["t"])),
    ]


def operators(known):
    def at(a, e, t):
        return a.value({**e, "t": t})

    return [
        lambda a: Formula(f"f({a.latex})", lambda e: known["f"](a.value(e))),
        lambda a: Formula(
            rf"(\sum_{{i=1}}^n ({a.latex}))",
            lambda e: sum(a.value({**e, "i": i}) for i in (1, 2, 3)),
        ),
        lambda a: Formula(
            rf"(\int_0^2 ({a.latex}) \, dt)",
            lambda e: sum(w * at(a, e, 1 + x) for x, w in zip(NODES, WEIGHTS, strict=True)),
        ),
        lambda a: Formula(
            rf"(\frac{{d}}{{dt}} ({a.latex}))",
            lambda e: (at(a, e, e["t"] + 1e-5) - at(a, e, e["t"] - 1e-5)) / 2e-5,
        ),
        lambda a: Formula(
            rf"(\max_{{t \in S}} ({a.latex}))", lambda e: max(at(a, e, t) for t in (-1, 0.4, 2))
        ),
    ]


def plus(a, b):
    return Formula(f"{a.latex} + {b.latex}", lambda e: a.value(e) + b.value(e))


def times(a, b):
    return Formula(rf"{a.latex} \cdot {b.latex}", lambda e: a.value(e) * b.value(e))


def test_a_proof_over_unknown_functions_holds_for_drawn_ones():
    rng, outcomes = random.Random(11), []
    for _ in range(70):
        known = functions(rng)
        a, b = rng.sample(leaves(known), 2)
        outer, inner = rng.sample(operators(known), 2)
        left, right = rng.choice(
            [
                (outer(times(a, b)), times(a, outer(b))),
                (outer(plus(a, b)), plus(outer(a), outer(b))),
                (outer(times(a, b)), outer(times(b, a))),
                (outer(inner(a)), inner(outer(a))),
            ]
        )
        point = {"c": rng.random(), "t": rng.random(), "i": 2}
        holds = math.isclose(left.value(point), right.value(point), abs_tol=1e-6)
        try:
            is_proved = verify(claim := f"{left.latex} = {right.latex}").status == "proved"
        except DerivationsError:
            is_proved = False
        assert holds or not is_proved, claim
        outcomes.append((holds, is_proved))
    assert outcomes.count((True, True)) >= 15 and outcomes.count((False, False)) >= 10

"""Random terms have the value of their normal form. FUZZ=50 runs fifty times as many."""

import os
from itertools import islice
from random import Random

import pytest
from support.normal_forms import value_of_normal_form
from support.random_terms import (
    EVERYTHING,
    FUNCTIONS,
    POLYNOMIAL,
    RATIONAL,
    SHAPES,
    random_term,
)

from derivations import terms as t
from derivations.evaluator import Undefined, matrices, precisely
from derivations.evaluator.reals import difference, sign
from derivations.kernel import Refused
from derivations.printing import plain
from derivations.prover.points import Finder, PointProblem, Sweep
from derivations.prover.points.drawing import Style

SEEDS = range(int(os.environ.get("FUZZ", "1")))
KINDS = {"polynomial": POLYNOMIAL, "rational": RATIONAL, "functions": FUNCTIONS, "all": EVERYTHING}


@precisely()
def comparisons(term, random):
    """At how many points where the term is defined it was compared with its normal form."""
    sizes = {"n": random.choice([1, 2, 3, 3, 4]), "p": random.choice([1, 2, 3])}
    # As in a proof by cases, a size is a small number or exceeds 2, if a range may be empty.
    is_cut = any(isinstance(x, t.Index) and x.first != t.ONE for x in t.subterms(term))
    case = {
        name: t.Size(length) if length <= 2 else t.Size.named(name).plus(t.Size(2))
        for name, length in sizes.items()
        if is_cut
    }
    finder = Finder(200_000)
    finder.random = random
    problem = PointProblem([], [t.Relation(term, "=", term)])
    effort = Sweep(1, (Style.TYPICAL, Style.TINY, Style.ODD, Style.ODD))
    count = 0
    for point in islice(finder.points(problem, iter([sizes]), effort), 2):
        try:
            wanted = point.value(term)
        except (Undefined, t.TooLarge):
            continue
        try:
            found = value_of_normal_form(term, point, case)
        except (Refused, t.TooLarge):
            break
        except Undefined:
            # A ball that holds zero cannot be rooted; an exact value must have a normal form.
            assert not matrices.is_rational(wanted) or has_functions(term), plain(term)
            continue
        gaps = matrices.entries(matrices.pairwise(difference, wanted, found))
        assert not any(map(sign, gaps)), f"{plain(term)} at {sizes}, {point.values}"
        count += 1
    return count


def has_functions(term):
    return any(isinstance(x, t.Apply | t.Norm) for x in t.subterms(term))


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("kinds", KINDS)
def test_a_term_equals_its_normal_form(kinds, seed):
    random = Random(f"{kinds} {seed}")
    terms = [random_term(random, random.choice(SHAPES), 3, KINDS[kinds]) for _ in range(60)]
    assert sum(comparisons(term, random) for term in terms) > 50


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("kinds", KINDS)
def test_the_kernels_derivative_equals_the_one_by_dual_numbers(kinds, seed):
    random = Random(f"derivative {kinds} {seed}")
    bodies = [random_term(random, t.SCALAR, 3, KINDS[kinds]) for _ in range(60)]
    terms = [t.Derivative(f, random.choice(t.free_symbols(f))) for f in bodies if f.free]
    assert sum(comparisons(term, random) for term in terms) > 30

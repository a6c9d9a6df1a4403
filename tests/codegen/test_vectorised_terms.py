"""NumPy code for random terms against the exact evaluator. FUZZ=50 runs fifty times as many."""

import os
from random import Random

import numpy as np
import pytest
from flint import fmpq
from numpy.testing import assert_allclose
from support.random_terms import EVERYTHING, POLYNOMIAL, RATIONAL, SHAPES, random_term

from derivations import terms
from derivations.codegen.inputs import extent
from derivations.codegen.sampling import compiled
from derivations.codegen.solver import loaded
from derivations.codegen.writing import closed_form
from derivations.evaluator import Point, Undefined, Work, precisely
from derivations.printing import plain
from derivations.record.derivation import Record

SEEDS = range(int(os.environ.get("FUZZ", "1")))
KINDS = {
    "polynomial": POLYNOMIAL,
    "rational": RATIONAL,
    "all": tuple(kind for kind in EVERYTHING if kind != "derivative"),
}
TERMS = 120


def with_names(term, random):
    """The same value, with some parts hidden behind definitions."""
    if isinstance(term, terms.Index | terms.Number | terms.At):
        return term
    if isinstance(term, terms.Power):
        term = terms.Power(with_names(term.base, random), term.exponent)
    else:
        term = terms.map_children(term, lambda child: with_names(child, random))
    is_named = random.random() < 0.2 and not terms.free_indices(term)
    return terms.Named(f"N_{{{random.randrange(1000)}}}", term) if is_named else term


def axes(term, sizes):
    return tuple(size.value(sizes) for size in extent(term))


@precisely()
def exact_case(term, random):
    """Sizes, arrays and the term's value there; None where it is undefined or delicate."""
    sizes = {"n": random.choice([1, 2, 3, 4]), "p": random.choice([1, 2, 3])}
    values = {
        symbol: [
            [fmpq(random.randint(-40, 120) * 2 + 1, 128) for _ in range(columns)]
            for _ in range(rows)
        ]
        for symbol in terms.free_symbols(term)
        for rows, columns in [[size.value(sizes) for size in symbol.shape]]
    }
    try:
        point = Point(sizes, values, Work(200_000))
        value = np.array(point.value(term), dtype=float)
        # An empty sum can hide a part that is undefined.
        for part in terms.subterms(term):
            if part.free <= values.keys():
                point.value(part)
    except (Undefined, terms.TooLarge):
        return None
    arrays = {s: np.array(v, dtype=float).reshape(axes(s, sizes))[()] for s, v in values.items()}
    is_tame = abs(value).max() < 1e6
    return (sizes, arrays, value.reshape(axes(term, sizes))) if is_tame else None


def cases(kinds, seed):
    random = Random(f"{kinds} {seed}")
    for _ in range(TERMS):
        term = with_names(random_term(random, random.choice(SHAPES), 3, KINDS[kinds]), random)
        if (case := exact_case(term, random)) is not None:
            yield term, *case


def assert_same(found, wanted, term):
    assert np.shape(found) == wanted.shape, plain(term)
    assert_allclose(found, wanted, atol=1e-7 * (1 + abs(wanted).max()), err_msg=plain(term))


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("kinds", KINDS)
def test_code_has_the_value_of_its_term(kinds, seed):
    count = 0
    for term, sizes, arrays, wanted in cases(kinds, seed):
        run = compiled(list(arrays), list(sizes), lambda v, term=term: v.code(term))
        with np.errstate(all="ignore"):
            assert_same(run((sizes, arrays)), wanted, term)
        count += 1
    assert count > TERMS / 2


@pytest.mark.filterwarnings("ignore:the data are nearly degenerate")
@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("kinds", KINDS)
def test_a_solver_returns_the_value_of_its_formula(kinds, seed):
    count = 0
    for term, sizes, arrays, wanted in cases(kinds, f"solver {seed}"):
        unknown = terms.Symbol("r", term.shape)
        record = Record("random", "", "")
        record.solutions = {unknown: term}
        writer = closed_form(record)
        data = {name: arrays[s] for s, name in writer.names.items() if s in arrays}
        data |= {name: sizes[size] for size, name in writer.sizes.items()}
        try:
            found = loaded(writer.text())(**data)["r"]
        except ValueError as error:
            pytest.fail(f"{plain(term)} at {sizes}: {error}")
        assert_same(found, wanted, term)
        count += 1
    assert count > TERMS / 2

"""What is printed reads back as the same term. FUZZ=50 runs more."""

import os
from random import Random

import pytest
from support.random_terms import DIRECTIVES, SHAPES, random_term

from derivations import terms as t
from derivations.readers.latex.reader import Reader


def as_seen(term, depth=0):
    """Without what print does not keep: how products and signs nest, and the bound letters.

    A function of each entry of a matrix is printed row by row.
    """
    if isinstance(term, t.Apply) and term.function != "abs" and t.ONE not in term.shape:
        row = t.Index("row", term.shape[0])
        term = t.Stack(row, t.Apply(term.function, t.Entry(term.argument, row, None)))
    if isinstance(term, t.Sum | t.Product | t.Stack):
        index = t.Index(f"i_{{{depth}}}", term.index.last, term.index.first)
        return type(term)(index, as_seen(t.substitute(term.body, {term.index: index}), depth + 1))
    term = t.map_children(term, lambda child: as_seen(child, depth))
    if isinstance(term, t.Div) and isinstance(term.numerator, t.Neg):
        return t.Neg(t.Div(term.numerator.argument, term.denominator))
    if isinstance(term, t.Mul):
        nested = [each.factors if isinstance(each, t.Mul) else (each,) for each in term.factors]
        return t.Mul(sum(nested, ()))
    if isinstance(term, t.Hadamard) and isinstance(term.right, t.Hadamard):
        return t.Hadamard(as_seen(t.Hadamard(term.left, term.right.left), depth), term.right.right)
    return term


@pytest.mark.parametrize("seed", range(4 * int(os.environ.get("FUZZ", 0)) or 2))
def test_a_random_term_reads_back(seed):
    random, reader = Random(seed), Reader()
    for directive in DIRECTIVES:
        reader.follow(directive)
    for _ in range(150):
        term = random_term(random, random.choice(SHAPES), random.randint(1, 4))
        assert as_seen(reader.term(term.latex())) == as_seen(term), term.latex()

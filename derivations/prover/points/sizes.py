"""The sizes worth trying."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Mapping
from functools import lru_cache
from random import Random

from derivations import terms
from derivations.evaluator import Point, Truth, Undefined, Work
from derivations.prover.points.problem import PointProblem, all_hold

Sizes = Mapping[str, int]
Patterns = tuple[tuple[int, ...], ...]

_PATTERNS = ((3, 2, 2), (2, 3, 3), (5, 2, 3), (2, 2, 2))
CHEAP_PATTERNS = ((3, 2, 2), (2, 2, 2), (4, 2, 2), (2, 3, 3))
_USUAL = (1, 2, 3, 4, 5, 6, 7)
_MAX_CHOICES = 700


def smallest_first(problem: PointProblem, fixed: Sizes, work: Work) -> Iterator[Sizes]:
    """Sizes that meet what is said about sizes alone."""
    names = [name for name in problem.size_names if name not in fixed]
    for choice in _choices(_lengths(problem), len(names)):
        sizes = {**fixed, **dict(zip(names, choice, strict=True))}
        if _allowed(problem, sizes, work):
            yield sizes


def typical_first(
    problem: PointProblem, fixed: Sizes, work: Work, patterns: Patterns = _PATTERNS
) -> Iterator[Sizes]:
    """First unequal sizes above 1, at which few false statements happen to hold."""
    names = [name for name in problem.size_names if name not in fixed]
    # Most often a matrix needs more rows than columns, as a design does.
    shapes = [x.shape for x in problem.owners if isinstance(x, terms.Symbol)]
    tall = {name for m, n in shapes if n not in (m, terms.ONE) for name in m.names}
    wide = {name for m, n in shapes if n != m for name in n.names}
    names.sort(key=lambda name: (name in wide) - (name in tall))
    for pattern in patterns if names else ():
        sizes = {**fixed, **dict(zip(names, itertools.cycle(pattern)))}
        if _allowed(problem, sizes, work):
            yield sizes
    yield from smallest_first(problem, fixed, work)


@lru_cache(maxsize=64)
def _choices(lengths: tuple[int, ...], count: int) -> list[tuple[int, ...]]:
    if len(lengths) ** count <= _MAX_CHOICES:
        choices = set(itertools.product(lengths, repeat=count))
    else:
        random = Random(0)
        choices = {(length,) * count for length in lengths}
        for top in (2, 3, len(lengths)):
            choices |= {tuple(random.choices(lengths[:top], k=count)) for _ in range(200)}
    return sorted(choices, key=lambda choice: (sum(choice), max(choice, default=0), choice))


def _lengths(problem: PointProblem) -> tuple[int, ...]:
    """The usual lengths, then those next to a number that a size is compared with."""
    numbers = [
        int(term.value)
        for statement in (*problem.about_sizes, *problem.subjects)
        if not any(isinstance(free, terms.Symbol) for free in statement.free)
        for term in terms.subterms(*statement.terms)
        if isinstance(term, terms.Number)
    ]
    nearby = {number + step for number in numbers for step in (-1, 0, 1, 2)}
    return (*_USUAL, *sorted(length for length in nearby if length > _USUAL[-1]))


def _allowed(problem: PointProblem, sizes: Sizes, work: Work) -> bool:
    point = Point(sizes, {}, work)
    try:
        for owner in problem.owners:
            point.extent(getattr(owner, "size", terms.SCALAR))
        return all_hold(point, problem.about_sizes) >= Truth.NEARLY
    except Undefined:
        return False

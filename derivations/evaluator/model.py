"""What a point says of unknown functions, unknown domains and chance."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field
from enum import Enum
from functools import cached_property
from typing import Literal, NamedTuple

from flint import fmpq

from derivations.evaluator.matrices import Matrix
from derivations.evaluator.reals import Undefined
from derivations.terms import Domain, Shape, Statement, Symbol, Term, Unknown, Variable

Owner = Symbol | Unknown | Variable | Domain
"""What has values. A domain stands here without its parts."""

Form = Literal["polynomial", "even", "blend", "bell"]
"""A smooth function: any polynomial, a + b·s², a mean of two values, or one that dies away."""


class Cell(NamedTuple):
    """One matrix among the many that make up a function, a random symbol or a domain."""

    owner: Owner
    where: Hashable
    """The arguments of a table, the parts of a domain, or the monomial of a smooth function."""
    number: int = 0
    """Which outcome, or which point of the domain."""


@dataclass(frozen=True)
class RandomSource:
    """A draw by chance. Those of different names, and of different members, are independent."""

    name: Hashable
    weights: tuple[fmpq, ...]
    members: Literal["joint", "independent members", "iid"] = "joint"
    sum_of: tuple[RandomSource, ...] = ()
    """If there are any, it is no draw of its own but their sum, modulo its number of outcomes."""
    after: RandomSource | None = None
    """Another draw, whose outcomes this one splits."""

    @cached_property
    def key(self) -> Hashable:
        """One draw has one law, or a mean would depend on which term asks for the draw first."""
        return self.name, *map(str, self.weights)

    @cached_property
    def law(self) -> list[tuple[fmpq, int]]:
        return [(weight, k) for k, weight in enumerate(self.weights)]


class Recipe(NamedTuple):
    """What a hypothesis says that a symbol or a function is, wherever the pattern matches."""

    pattern: Term
    law: str | None
    """None for an equation. Else a key of `LAWS`, or "moments" for any with a mean and variance."""
    parts: tuple[Term, ...]
    """The other side of the equation, or the parameters of the law."""
    meets: Statement | None
    """The hypothesis, if it then holds by construction."""


class Measure(Enum):
    """How to total over infinitely many points, where no exact rule is known."""

    FIXED_RULE = "a few fixed points stand for the domain, so every linear rule holds exactly"
    APPROXIMATE = "to about seven digits, with an error that is only estimated"
    RIGOROUS = "to a few digits, with an error that is bounded"
    NONE = "not at all: it counts as too much work"


def _nothing(cell: Cell, shape: Shape | None) -> Matrix:
    raise Undefined


@dataclass
class Model:
    """Cells are drawn when they are first needed, and then stay. A point may overrule them."""

    draw: Callable[[Cell, Shape | None], Matrix] = _nothing
    """With no shape, it gives the weights of a domain's points as a row."""
    forms: Mapping[Unknown, Form] = field(default_factory=dict)
    """Any other function is a table, and is constant close to each of its arguments."""
    recipes: Mapping[Owner, Recipe] = field(default_factory=dict)
    sources: Mapping[Owner, RandomSource] = field(default_factory=dict)
    skew: int = 0
    """0 if a law of which only two moments are known is to be even where it can be."""
    drawn: dict[Cell, Matrix] = field(default_factory=dict)
    arguments: dict[Hashable, list[Matrix]] = field(default_factory=dict)
    """The values behind the `where` of a table's cell."""


def bare(domain: Domain) -> Domain:
    return Domain(domain.kind, label=domain.label)

"""What the reader guessed, as data: what a proof must list, and what holds a refutation back."""

from __future__ import annotations

from typing import Literal, NamedTuple

from derivations.readers.latex.names import Name
from derivations.terms import Statement

Bar = Literal["nothing", "counterexample", "refutation"]


class Differentiation(NamedTuple):
    is_partial: bool
    is_an_entry: bool
    """Its variable is one of many, as xᵢ is."""


class HeldName(NamedTuple):
    """A name that is taken for a constant, for one number, or for no parameter of a law."""

    name: Name
    under: Literal[
        "chance", "index", "variable", "proportion", "shape", "factor", "law", "pick", "dropped"
    ]
    letter: str = ""
    """That of the index or the variable."""
    kind: Literal["number", "array", "function"] = "number"
    by: Differentiation | None = None


class ReaderGuess(NamedTuple):
    words: str
    """For the user: a clause, with LaTeX in backticks."""
    is_listed: bool = False
    """A proof rests on it, so it is listed with the hypotheses."""
    bars: Bar = "nothing"
    """With `counterexample`, a counterexample alone shows no slip, but a repair or a bypass does.
    With `refutation`, the formula may be misread, and nothing does."""
    statement: Statement | None = None
    """What the notation implies, such as σ > 0: a hypothesis of the step."""
    is_of_values: bool = False
    """It has no bearing on shapes, so it does not excuse two that do not fit."""
    held: tuple[HeldName, ...] = ()
    against: str = ""
    """What on the page speaks against it, as a clause. No verdict may then rest on it."""

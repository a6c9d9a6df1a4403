"""The functions that need no definition: a row for each, with its spellings and its term."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from derivations.readers.latex.reading import ReadState
from derivations.readers.latex.shapes import as_square, quotient
from derivations.readers.latex.tokens import Unread
from derivations.terms import ONE, Apply, Determinant, Diag, Div, Named, Term, Trace, as_term
from derivations.terms.table import Table
from derivations.terms.tree import Function

Build = Callable[[ReadState, Term], Term]
_DEFINED_LABELS: set[str] = set()


@dataclass(frozen=True)
class Builtin:
    spellings: str
    apply: Build
    keeps_scripts_outside: bool = False
    """Nobody means exp(x²) by exp(x)², while log(x)² has two readings."""
    takes_a_base: bool = False
    takes_a_list: bool = False


def entrywise(function: Function, argument: Term) -> Term:
    if ONE not in argument.shape and function != "abs":
        raise Unread(
            f"`{function}` of a matrix may act on the entries or on the whole: "
            "write it for one entry, or a root as `A^{1/2}`"
        )
    return Apply(function, argument)


def is_defined_builtin(term: Term) -> bool:
    """Such as tanh(x), which keeps its name but is no name of the page's."""
    return isinstance(term, Named) and term.label in _DEFINED_LABELS


def _primitive(function: Function) -> Build:
    return lambda state, argument: entrywise(function, argument)


def _defined(name: str, value: Callable[[Term], Term]) -> Builtin:
    """A function that is only a definition: no other room needs a row for it."""
    _DEFINED_LABELS.add(label := rf"\mathrm{{{name}}}(#1)")
    return Builtin(
        rf"\{name} {name}",
        lambda state, x: Named(label, value(x), (x,)),
        keeps_scripts_outside=True,
    )


def _exp(argument: Term) -> Term:
    return entrywise("exp", argument)


def _diag(state: ReadState, argument: Term) -> Term:
    if argument.shape[1] != ONE:
        state.doubt("`diag` of a matrix is read as a column: write its entries instead")
    return Diag(argument)


PRIMITIVES: Table[Function, Builtin] = Table(
    "the LaTeX reader",
    {
        "exp": Builtin(r"\exp exp", _primitive("exp"), keeps_scripts_outside=True),
        "log": Builtin(r"\log log ln", _primitive("log"), takes_a_base=True),
        "sqrt": Builtin(r"\surd", _primitive("sqrt")),
        "abs": Builtin("abs", _primitive("abs")),
        "arctan": Builtin(r"\arctan arctan", _primitive("arctan"), keeps_scripts_outside=True),
        "gamma": Builtin("", _primitive("gamma")),
        "digamma": Builtin("", _primitive("digamma")),
        "sin": Builtin("", _primitive("sin")),
        "cos": Builtin("", _primitive("cos")),
        "erf": Builtin("", _primitive("erf")),
        "step": Builtin("", _primitive("step")),
    },
)
_OTHERS = (
    Builtin(r"\det det Det", lambda state, x: Determinant(as_square(state, x))),
    Builtin(r"\tr \Tr \trace tr Tr trace Trace", lambda state, x: Trace(as_square(state, x))),
    Builtin(r"\diag diag Diag", _diag, keeps_scripts_outside=True, takes_a_list=True),
    _defined("sinh", lambda x: Div(_exp(x) - _exp(-x), as_term(2))),
    _defined("cosh", lambda x: Div(_exp(x) + _exp(-x), as_term(2))),
    _defined("tanh", lambda x: quotient(_exp(x) - _exp(-x), _exp(x) + _exp(-x))),
)
BUILTINS = {name: row for row in (*PRIMITIVES.values(), *_OTHERS) for name in row.spellings.split()}

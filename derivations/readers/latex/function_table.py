"""The functions that need no definition: a row for each, with its spellings and its term."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

from derivations import terms
from derivations.printing import glyphs
from derivations.readers.latex import vocabulary as v
from derivations.readers.latex.names import Name
from derivations.readers.latex.reading import ReadState
from derivations.readers.latex.shapes import as_square
from derivations.readers.latex.tokens import Unread
from derivations.terms import ONE, Apply, Determinant, Diag, Named, Symbol, Term, Trace, opaque
from derivations.terms.table import Table
from derivations.terms.tree import Function

Build = Callable[[ReadState, Term], Term]
_ROUNDINGS = {"floor": math.floor, "ceil": math.ceil}
_ANY = Symbol("x")
_DEFINED_LABELS: set[str] = set()


@dataclass(frozen=True)
class Builtin:
    spellings: str
    apply: Build
    keeps_scripts_outside: bool = False
    """Nobody means exp(x²) by exp(x)², while log(x)² has two readings."""
    takes_a_base: bool = False
    takes_a_list: bool = False
    takes_an_array: bool = False
    """On a number it would do nothing, or give a constant."""


def entrywise(function: Function, argument: Term) -> Term:
    if ONE not in argument.shape and function in ("exp", "log", "sqrt"):
        raise Unread(
            f"`{function}` of a matrix may act on the entries or on the whole: "
            "write it for one entry, or a root as `A^{1/2}`"
        )
    return Apply(function, argument)


def is_defined_builtin(term: Term) -> bool:
    """Such as tanh(x), which keeps its name but is no name of the page's."""
    return isinstance(term, Named) and term.label in _DEFINED_LABELS


def has_a_slope(spelling: str) -> bool:
    """Whether it is a function of one number, so that a prime on it is its derivative."""
    return spelling.lstrip("\\").lower() in ("tanh", "sigmoid", "softplus", "relu", "sin", "cos")


def _primitive(function: Function) -> Build:
    return lambda state, argument: entrywise(function, argument)


def _defined(spellings: str, build: Callable[[Term], Term]) -> Builtin:
    """A function that is only a definition: no other room needs a row for it."""
    example = build(_ANY)
    _DEFINED_LABELS.update([example.label] if isinstance(example, Named) else [])
    return Builtin(spellings, lambda state, x: build(x), keeps_scripts_outside=True)


def _unknown(name: str) -> Builtin:
    """One of which nothing is known, but the rounding of a number."""

    def build(state: ReadState, argument: Term) -> Term:
        if name in _ROUNDINGS and (value := terms.constant_value(argument)) is not None:
            label = rf"\mathrm{{{name}}}(#1)"
            return Named(label, terms.as_term(_ROUNDINGS[name](value)), (argument,))
        state.leave_open(f"nothing is known of `{name}`")
        return terms.entrywise(lambda x: opaque(rf"\mathrm{{{name}}}(#1)", x), argument)

    return Builtin(rf"\{name} {name}", build, keeps_scripts_outside=True)


def _of_a_square(spellings: str, build: Callable[[Term], Term]) -> Builtin:
    return Builtin(spellings, lambda state, x: build(as_square(state, x)), takes_an_array=True)


def _softmax(argument: Term) -> Term:
    if ONE not in argument.shape:
        raise Unread("`softmax` of a matrix may act on its rows or its columns: write it for one")
    return terms.softmax(argument)


def _diag(state: ReadState, argument: Term) -> Term:
    if argument.shape[1] != ONE:
        state.doubt("`diag` of a matrix is read as a column: write its entries instead")
    return Diag(argument)


PRIMITIVES: Table[Function, Builtin] = Table(
    "the LaTeX reader",
    {
        "exp": Builtin(r"\exp exp", _primitive("exp"), keeps_scripts_outside=True),
        "log": Builtin(r"\log log ln Log", _primitive("log"), takes_a_base=True),
        "sqrt": Builtin(r"\surd sqrt", _primitive("sqrt")),
        "abs": Builtin("abs", _primitive("abs")),
        "arctan": Builtin(r"\arctan arctan", _primitive("arctan"), keeps_scripts_outside=True),
        "gamma": Builtin("", _primitive("gamma")),
        "digamma": Builtin("digamma", _primitive("digamma")),
        "sin": Builtin(r"\sin sin", _primitive("sin"), keeps_scripts_outside=True),
        "cos": Builtin(r"\cos cos", _primitive("cos"), keeps_scripts_outside=True),
        "erf": Builtin(r"\erf erf", _primitive("erf"), keeps_scripts_outside=True),
        "step": Builtin("step", _primitive("step")),
    },
)
_OTHERS = (
    _of_a_square(r"\det det Det", Determinant),
    _of_a_square("logdet", lambda x: Apply("log", Determinant(x))),
    _of_a_square(r"\tr \Tr \trace tr Tr trace Trace", Trace),
    Builtin(
        r"\diag diag Diag",
        _diag,
        keeps_scripts_outside=True,
        takes_a_list=True,
        takes_an_array=True,
    ),
    _defined(r"\sinh sinh", terms.sinh),
    _defined(r"\cosh cosh", terms.cosh),
    _defined(r"\tanh tanh", terms.tanh),
    _defined(r"\sech sech", lambda x: terms.entrywise(lambda u: 1 / terms.cosh(u), x)),
    _defined(r"\tan tan", terms.tan),
    _defined(r"\cot cot", lambda x: Apply("cos", x) / Apply("sin", x)),
    _defined(r"\sec", lambda x: 1 / Apply("cos", x)),
    _defined(r"\csc", lambda x: 1 / Apply("sin", x)),
    _defined("erfc", lambda x: terms.entrywise(lambda u: 1 - Apply("erf", u), x)),
    _defined("sigmoid Sigmoid expit logistic", terms.sigmoid),
    _defined("softplus Softplus", terms.softplus),
    replace(_defined("softmax Softmax", _softmax), takes_an_array=True),
    _defined("logit", terms.logit),
    _defined("ReLU relu Relu RELU", terms.relu),
    _defined(r"\sgn \sign sign sgn", terms.signum),
    replace(_defined("vec", terms.vec), takes_an_array=True),
    *map(_unknown, ("arcsin", "arccos", "coth", "floor", "ceil")),
)
BUILTINS = {name: row for row in (*PRIMITIVES.values(), *_OTHERS) for name in row.spellings.split()}

_MOMENTS = {
    spelling: kind
    for kind, spellings in {
        "E": "E",
        "Var": "Var var V",
        "Cov": "Cov cov",
        "Corr": "Corr corr Cor cor",
        "Std": "Std std SD sd",
    }.items()
    for spelling in spellings.split()
}
_LAWS = {
    spelling: law
    for law, spellings in {
        "normal": r"\mathcal{N} N Normal MVN Norm",
        "bernoulli": "Bern Ber Bernoulli",
        "binomial": "Bin Binom Binomial",
        "poisson": "Poiss Pois Poi Poisson",
        "uniform": r"\mathcal{U} Unif Uniform",
        "beta": "Bet Beta",
        "gamma": "Gam Gamma Ga",
        "exponential": "Exp Exponential",
    }.items()
    for spelling in spellings.split()
}


def is_unknown_command(text: str) -> bool:
    """Such as a macro whose definition was not found."""
    tables = (BUILTINS, glyphs.GLYPHS, glyphs.OPERATORS, v.BINDERS, v.INTEGRALS, v.NO_NUMBERS)
    is_known = text in (r"\binom", r"\supset", r"\cancel") or any(text in each for each in tables)
    return text[0] == "\\" and text[1:].isalpha() and not is_known


def moment_of(name: Name) -> str | None:
    """Which of E, Var, Cov, Corr and Std the name spells."""
    base = name.base
    fonts = {r"\mathbb"} if base.text == "V" else {r"\mathbb", r"\mathbf"}
    is_plain = set(base.marks) <= fonts and (base.text != "V" or bool(base.marks))
    return _MOMENTS.get(base.text) if is_plain else None


def law_of(name: Name) -> str | None:
    """The key of the law whose density the name spells."""
    base = name.base
    return _LAWS.get(base.text if base.is_word and not base.marks else str(base))

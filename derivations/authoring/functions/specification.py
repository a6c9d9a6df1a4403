"""What a function should compute, and which term each of its parameters stands for."""

from __future__ import annotations

import inspect
import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass

from derivations import terms
from derivations.authoring.context import Context, as_list
from derivations.codegen.inputs import extent, size_names
from derivations.codegen.scope import identifier
from derivations.printing import plain
from derivations.printing.spelling import spelled
from derivations.readers.python.tensors import Tensor, of_term
from derivations.record.steps import Step
from derivations.terms import DerivationsError, Relation, Statement, Symbol, Term

Function = Callable[..., object]
_INTRODUCED = re.compile(r"\s*(?:let|define)\b(.*?)(?:\\in\b|∈|=)")


@dataclass(frozen=True)
class Specification:
    results: Sequence[Tensor]
    arguments: dict[str, Tensor]
    hypotheses: Sequence[Statement]


def as_array(term: Term) -> Tensor:
    """A vector is a 1-D array, be it a column or a row."""
    axes = tuple(extent(term))
    is_row = len(axes) == 1 and term.shape[0] == terms.ONE
    is_size = isinstance(term, terms.Dimension)
    return of_term(term.T if is_row else term, axes, "whole" if is_size else "real")


class ReadFormulas:
    """Formulas, read against their context."""

    def __init__(self, formulas: Sequence[object], context: Iterable[object]) -> None:
        self._context = Context()
        items = as_list(context)
        self._declared = [item for item in items if isinstance(item, Term)]
        said = [item for item in items if not isinstance(item, Term)]
        given = self._context.take(said, about=[*self._declared, *formulas])
        self.values = [self._formula(each) for each in formulas]
        for found in (_INTRODUCED.match(item) for item in said if isinstance(item, str)):
            for name in found[1].split(",") if found else ():
                with suppress(DerivationsError):
                    self._declared.append(self._context.term(name))
        assumed = [h for each in formulas if isinstance(each, Step) for h in _needed_by(each)]
        self.hypotheses = list(dict.fromkeys([*given, *assumed, *self._context.implied]))

    def _formula(self, formula: object) -> Term:
        term = (
            formula.right if isinstance(formula, Step | Relation) else self._context.term(formula)
        )
        if others := [each.name for each in term.free if not isinstance(each, Symbol)]:
            raise DerivationsError(
                f"the formula depends on {min(others)}, which no array can give: "
                "write it for whole vectors and matrices"
            )
        return term

    def arguments(self, function: Function) -> dict[str, Tensor]:
        """A parameter that has a default and names no symbol is left at its default."""
        known = self._names()
        found: dict[str, Term] = {}
        unknown = []
        for name, parameter in _parameters(function).items():
            if (term := known.get(name.rstrip("_"))) is not None:
                found[name] = term
            elif parameter.default is parameter.empty:
                unknown.append(name)
        used = frozenset().union(*(term.free for term in found.values()))
        missing = [s for s in terms.free_symbols(*self.values) if s not in used]
        if missing and not _parameters(function) and inspect.signature(function).parameters:
            raise DerivationsError(
                "the function's parameters have no names: pass the one that it wraps, "
                "such as a module's `forward`"
            )
        if unknown and missing:
            wanted = ", ".join(f"`{identifier(s.name)}` for {plain(s)}" for s in missing)
            raise DerivationsError(
                f"the parameter `{unknown[0]}` is named after no symbol: the formula has {wanted}"
            )
        found |= {name: Symbol(spelled(name.rstrip("_"))) for name in unknown}
        order = [name for name in _parameters(function) if name in found]
        return {name: as_array(found[name]) for name in order}

    def _names(self) -> dict[str, Term]:
        sides = (side for each in self.hypotheses for side in each.terms)
        whole = [*self.values, *self._declared, *sides]
        names: dict[str, Term] = {}
        for part in terms.subterms(*whole):
            if isinstance(part, Symbol):
                names.setdefault(identifier(part.name).rstrip("_"), part)
            elif isinstance(part, terms.Named) and not part.parts:
                names.setdefault(identifier(part.label).rstrip("_"), part)
        sizes = {identifier(name): terms.Dimension(name) for name in size_names(*whole)}
        return sizes | names


def _needed_by(step: Step) -> Sequence[Statement]:
    return () if step.verdict is None else step.verdict.hypotheses


def _parameters(function: Function) -> dict[str, inspect.Parameter]:
    try:
        found = inspect.signature(function).parameters
    except (TypeError, ValueError):
        raise DerivationsError(f"expected a function with named parameters: {function!r}") from None
    return {
        name: each
        for name, each in found.items()
        if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)
    }

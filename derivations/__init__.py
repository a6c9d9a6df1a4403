"""Derive it, prove every step for all n, print it, run it."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from derivations.authoring.claims import verify
    from derivations.authoring.constructors import (
        Eq,
        Ne,
        Product,
        Property,
        Sum,
        at,
        block,
        derivative,
        det,
        diag,
        exp,
        identity,
        index,
        log,
        matrix,
        norm,
        ones,
        pi,
        scalars,
        sizes,
        sqrt,
        stack,
        trace,
        vector,
    )
    from derivations.authoring.derivation import Derivation, derivation
    from derivations.checker.files import check
    from derivations.checker.findings import Finding
    from derivations.checker.report import Report
    from derivations.library import load
    from derivations.optimize import derive
    from derivations.printing import Notation
    from derivations.prover.verdict import Verdict
    from derivations.record.steps import Step, StepError
    from derivations.report.plotting import figures
    from derivations.terms import DerivationsError, Term

__all__ = [
    "Derivation",
    "DerivationsError",
    "Eq",
    "Finding",
    "Ne",
    "Notation",
    "Product",
    "Property",
    "Report",
    "Step",
    "StepError",
    "Sum",
    "Term",
    "Verdict",
    "at",
    "block",
    "check",
    "derivation",
    "derivative",
    "derive",
    "det",
    "diag",
    "exp",
    "figures",
    "identity",
    "index",
    "load",
    "log",
    "matrix",
    "norm",
    "ones",
    "pi",
    "scalars",
    "sizes",
    "sqrt",
    "stack",
    "trace",
    "vector",
    "verify",
]

# Each name is imported on first use, so that a command pays only for what it runs.
_HOMES = {
    "authoring.claims": ["verify"],
    "authoring.derivation": ["Derivation", "derivation"],
    "optimize": ["derive"],
    "record.steps": ["Step", "StepError"],
    "library": ["load"],
    "checker.files": ["check"],
    "checker.findings": ["Finding"],
    "checker.report": ["Report"],
    "prover.verdict": ["Verdict"],
    "report.plotting": ["figures"],
    "terms": ["DerivationsError", "Term"],
    "printing": ["Notation"],
}

if not TYPE_CHECKING:

    def __getattr__(name):
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        homes = (home for home, names in _HOMES.items() if name in names)
        return getattr(import_module(f"{__name__}.{next(homes, 'authoring.constructors')}"), name)


def __dir__() -> list[str]:
    return __all__

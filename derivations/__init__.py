"""Derive it, prove every step for all n, print it, run it."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from derivations.authoring.claims import verify as verify
    from derivations.authoring.constructors import Distributed as Distributed
    from derivations.authoring.constructors import Eq as Eq
    from derivations.authoring.constructors import Independent as Independent
    from derivations.authoring.constructors import Integral as Integral
    from derivations.authoring.constructors import Ne as Ne
    from derivations.authoring.constructors import Product as Product
    from derivations.authoring.constructors import Property as Property
    from derivations.authoring.constructors import Sum as Sum
    from derivations.authoring.constructors import at as at
    from derivations.authoring.constructors import block as block
    from derivations.authoring.constructors import covariance as covariance
    from derivations.authoring.constructors import derivative as derivative
    from derivations.authoring.constructors import det as det
    from derivations.authoring.constructors import diag as diag
    from derivations.authoring.constructors import exp as exp
    from derivations.authoring.constructors import expectation as expectation
    from derivations.authoring.constructors import function as function
    from derivations.authoring.constructors import identity as identity
    from derivations.authoring.constructors import index as index
    from derivations.authoring.constructors import log as log
    from derivations.authoring.constructors import matrix as matrix
    from derivations.authoring.constructors import norm as norm
    from derivations.authoring.constructors import ones as ones
    from derivations.authoring.constructors import pi as pi
    from derivations.authoring.constructors import scalars as scalars
    from derivations.authoring.constructors import sizes as sizes
    from derivations.authoring.constructors import sqrt as sqrt
    from derivations.authoring.constructors import stack as stack
    from derivations.authoring.constructors import trace as trace
    from derivations.authoring.constructors import variance as variance
    from derivations.authoring.constructors import vector as vector
    from derivations.authoring.derivation import Derivation as Derivation
    from derivations.authoring.derivation import derivation as derivation
    from derivations.authoring.functions.evaluating import lambdify as lambdify
    from derivations.authoring.functions.verifying import verify_code as verify_code
    from derivations.checker.files import check as check
    from derivations.checker.findings import Finding as Finding
    from derivations.checker.report import Report as Report
    from derivations.library import load as load
    from derivations.optimize import derive as derive
    from derivations.printing import Notation as Notation
    from derivations.prover.verdict import Verdict as Verdict
    from derivations.record.steps import Step as Step
    from derivations.record.steps import StepError as StepError
    from derivations.report.plotting import figures as figures
    from derivations.terms import DerivationsError as DerivationsError
    from derivations.terms import Term as Term
else:
    # Each name is imported on first use, so that a command pays only for what it runs.
    _EXPORTS = {
        "authoring.claims": "verify",
        "authoring.constructors": (
            "Eq Ne Product Property Sum at block derivative det diag exp identity index "
            "log matrix norm ones pi scalars sizes sqrt stack trace vector "
            "Distributed Independent Integral covariance expectation function variance"
        ),
        "authoring.derivation": "Derivation derivation",
        "authoring.functions.evaluating": "lambdify",
        "authoring.functions.verifying": "verify_code",
        "checker.files": "check",
        "checker.findings": "Finding",
        "checker.report": "Report",
        "library": "load",
        "optimize": "derive",
        "printing": "Notation",
        "prover.verdict": "Verdict",
        "record.steps": "Step StepError",
        "report.plotting": "figures",
        "terms": "DerivationsError Term",
    }
    _HOMES = {name: home for home, names in _EXPORTS.items() for name in names.split()}
    __all__ = sorted(_HOMES)

    def __getattr__(name):
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)

    def __dir__():
        return __all__

"""Judging one claim by itself."""

from __future__ import annotations

from collections.abc import Iterable

from derivations.authoring.context import Context, listed
from derivations.prover import Verdict, judge
from derivations.terms import ShapeError


def verify(claim: object, context: Iterable[object] = ()) -> Verdict:
    """Prove or refute a claim, given in LaTeX, as terms or in SymPy.

    The context holds directives (`let ...`, `define ...`, `assume ...`) and relations.
    """
    known = Context()
    hypotheses = known.take(listed(context), about=[claim])
    try:
        statement = known.statement(claim)
    except ShapeError as error:
        return Verdict("refuted", None, str(error))
    return judge(statement, [*hypotheses, *known.implied])

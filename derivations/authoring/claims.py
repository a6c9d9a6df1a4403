"""Judging one claim by itself."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from derivations.authoring.context import Context, as_list
from derivations.prover import Verdict
from derivations.prover.readings import judge_readings, require_no_doubt
from derivations.terms import ShapeError


def verify(claim: object, context: Iterable[object] = ()) -> Verdict:
    """Prove or refute a claim, given in LaTeX, as terms or in SymPy.

    The context holds directives (`let ...`, `define ...`, `assume ...`) and relations.
    LaTeX that cannot be read for certain raises `DerivationsError`, which says what to add.
    """
    known = Context()
    hypotheses = known.take(as_list(context), about=[claim])
    if isinstance(claim, str):
        readings = known.readings(claim)
        implied = {reading.value: reading.implied for reading in readings}
        verdict = judge_readings(
            readings, lambda read: known.judge(read, [*hypotheses, *known.implied, *implied[read]])
        )
        if verdict.status == "refuted":
            require_no_doubt(readings[0])
        if verdict and readings[0].listed:
            return replace(verdict, message="; ".join(readings[0].listed))
        return verdict
    try:
        statement = known.statement(claim)
    except ShapeError as error:
        return Verdict("refuted", None, str(error))
    return known.judge(statement, [*hypotheses, *known.implied])

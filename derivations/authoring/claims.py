"""Judging one claim by itself."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace

from derivations.authoring.context import Context, as_list
from derivations.prover import Verdict
from derivations.prover.overreach import within_reach
from derivations.prover.readings import judge_readings, require_no_doubt
from derivations.terms import ShapeError, Statement


def verify(claim: object, context: Iterable[object] = ()) -> Verdict:
    """Prove or refute a claim, given in LaTeX, as terms or in SymPy.

    The context holds directives (`let ...`, `define ...`, `assume ...`) and relations.
    LaTeX that cannot be read for certain raises `DerivationsError`, which says what to add.
    """
    known = Context()
    hypotheses = known.take(as_list(context), about=[claim])

    def judged(statement: Statement, implied: Sequence[Statement] = ()) -> Verdict:
        given = [*hypotheses, *known.implied, *implied]
        return within_reach(known.judge(statement, given), given)

    if isinstance(claim, str):
        readings = known.readings(claim)
        implied = {reading.value: reading.implied for reading in readings}
        verdict = judge_readings(readings, lambda read: judged(read, implied[read]))
        if verdict.status == "refuted":
            require_no_doubt(readings[0])
        if verdict and readings[0].listed:
            return replace(verdict, message="; ".join(readings[0].listed))
        return verdict
    try:
        statement = known.statement(claim)
    except ShapeError as error:
        return Verdict("refuted", None, str(error))
    return judged(statement)

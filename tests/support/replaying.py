"""A proof made again from its steps."""

from contextlib import suppress

from derivations.kernel import Part, Refused
from derivations.kernel.premises import Definite, Fact
from derivations.kernel.proof import Rewrite
from derivations.prover.search.cutting import started


def replayed(proof, work):
    """It shares the names of atoms and indices with the first, and nothing that a rule made."""
    again = started(proof.claim, proof.premises, proof.case, work)
    algebra, twins = again.algebra, {goal: goal for goal in again.goals}
    algebra._heads, algebra._lengths = {**proof.algebra._heads}, [*proof.algebra._lengths]

    def twin(value):
        if isinstance(value, Fact | Definite | Rewrite):
            return twins.get(value)
        if isinstance(value, Part):
            return value._replace(fact=twin(value.fact))
        return tuple(map(twin, value)) if type(value) is tuple else value

    for step in proof.steps:
        twins.update(zip(proof.facts, again.facts, strict=False))
        twins.update(zip(proof.definite, again.definite, strict=False))
        algebra._serial = step.serial
        with suppress(Refused):
            result = getattr(again, step.rule)(*twin(step.arguments))
            twins.update(zip(_listed(step.result), _listed(result), strict=False))
    return again


def _listed(result):
    return result if isinstance(result, list | tuple) else [result]

"""The kernel's opinion and the evaluator's, each asked by itself."""

from contextlib import suppress

from derivations.evaluator import precisely
from derivations.printing import plain
from derivations.prover.counterexamples import Refuter
from derivations.prover.search import prove
from derivations.prover.showing import counterexample_at
from derivations.terms import TooLarge


@precisely()
def refutes_and_is_not_proved(claim, hypotheses=(), search=True, thorough=False):
    """Whether the evaluator refutes the claim. If it does, the kernel must not prove it."""
    refuter = Refuter(claim, hypotheses)
    point = refuter.quick() or (refuter.thorough() if thorough else None)
    if point is None:
        return False
    with suppress(TooLarge):
        assert prove(claim, hypotheses, search=search) is None, (
            f"proved {plain(claim)} from {[*map(plain, hypotheses)]}, "
            f"but {counterexample_at(point, claim)}"
        )
    return True

"""A step of the library, spoilt in four ways, is not proved unless it is still true.

A search for a proof of a false claim spends all the effort that it may. So a mutant gets the effort
that its step needs, short of the highest, and only every fourth step is spoilt. With FUZZ=1 all are,
and a mutant gets the whole prover, in some minutes.
"""

import os
import random
from collections import Counter
from contextlib import suppress
from functools import cache

import pytest
from support.random_terms import with_child

from derivations import library, terms
from derivations.evaluator import precisely
from derivations.kernel import Refused
from derivations.printing import plain
from derivations.prover import judge
from derivations.prover.counterexamples import Refuter
from derivations.prover.search import prove
from derivations.prover.search.attempt import Effort, ProofAttempt
from derivations.prover.search.cutting import started
from derivations.terms import Add, Neg, Relation, ShapeError, TooLarge, Transpose

STRIDE = 1 if "FUZZ" in os.environ else 4
CLAIMS = {
    f"{name}:{step.label}": step
    for name in library.NAMES
    for step in [each for each in library.load(name).steps if each.kind == "claim"][::-STRIDE]
}


def changed_once(term, change):
    """Each way to change one part of the term, definitions included."""
    yield from change(term)
    if isinstance(term, terms.Named):
        yield from changed_once(term.value, change)
    elif isinstance(term, terms.Derivative):
        for body in changed_once(term.body, change):
            with suppress(ShapeError):
                yield terms.Derivative(body, term.variable)
    elif not isinstance(term, terms.Entry | terms.At):
        for place, child in enumerate(terms.children(term)):
            for new in changed_once(child, change):
                with suppress(ShapeError):
                    yield with_child(term, place, new)


def in_a_sum(change):
    def each_summand(term):
        for place, summand in enumerate(term.terms if isinstance(term, Add) else ()):
            yield with_child(term, place, change(summand))

    return each_summand


def without_transpose(term):
    if isinstance(term, Transpose):
        yield term.argument


def inside(statement, change):
    for side, term in enumerate(statement.terms):
        for new in changed_once(term, change):
            sides = iter((*statement.terms[:side], new, *statement.terms[side + 1 :]))
            with suppress(ShapeError):
                yield statement.map(lambda _, sides=sides: next(sides))


def anywhere(statement, change):
    """A whole side is changed, or one term of a sum in it."""
    if isinstance(statement, Relation):
        yield Relation(change(statement.left), statement.sign, statement.right)
    else:
        yield statement.map(change)
    yield from inside(statement, in_a_sum(change))


def mutants(step):
    """By kind, each a claim and its hypotheses. One whose shapes do not fit cannot be written."""
    claim, given = step.statement, step.verdict.hypotheses
    return {
        "sign": [(each, given) for each in anywhere(claim, Neg)],
        "factor": [(each, given) for each in anywhere(claim, lambda term: 2 * term)],
        "transpose": [(each, given) for each in inside(claim, without_transpose)],
        "hypothesis": [(claim, given[:k] + given[k + 1 :]) for k in range(len(given))],
    }


def is_proved(claim, given, effort):
    """The kernel's answer alone, with no spot check. With no effort, by the normal form."""
    with suppress(Refused, TooLarge):
        if "FUZZ" in os.environ or effort is None:
            return prove(claim, given, search="FUZZ" in os.environ) is not None
        return ProofAttempt(started(claim, given, {}, effort)).run(effort)
    return False


@cache
@precisely()
def chosen_mutants(key):
    """One of each kind, and whether the evaluator has a counterexample to it."""
    choose = random.Random(key).choice
    chosen = {kind: choose(found) for kind, found in mutants(CLAIMS[key]).items() if found}
    return [
        (kind, claim, given, Refuter(claim, given).quick() is not None)
        for kind, (claim, given) in chosen.items()
    ]


@pytest.mark.parametrize("key", CLAIMS)
def test_a_mutant_is_proved_only_if_it_still_holds(key):
    step = CLAIMS[key]
    enough = (
        e for e in (None, Effort.GLANCE) if is_proved(step.statement, step.verdict.hypotheses, e)
    )
    effort = next(enough, Effort.BRIEF)
    for _, claim, given, is_refuted in chosen_mutants(key):
        if is_proved(claim, given, effort):
            assert not is_refuted, f"proved {plain(claim)} from {[*map(plain, given)]}"
            verdict = judge(claim, given)
            assert verdict.status != "refuted"
            assert "internal error" not in verdict.message


def test_the_mutations_do_spoil_the_steps():
    tried = [mutant for key in CLAIMS for mutant in chosen_mutants(key)]
    refuted = Counter(kind for kind, _, _, is_refuted in tried if is_refuted)
    assert min(refuted["sign"], refuted["factor"]) > 0.7 * len(CLAIMS)
    assert refuted["hypothesis"] > 0.15 * len(CLAIMS)
    assert refuted["transpose"] > 0

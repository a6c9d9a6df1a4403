"""Every step of the library, spoilt in four ways, is not proved unless it is still true."""

import random
from collections import Counter
from contextlib import suppress
from functools import cache

import pytest

from derivations import library, terms
from derivations.prover import judge
from derivations.terms import Add, Neg, Relation, ShapeError, Transpose
from tests.support.opinions import refutes_and_is_not_proved

CLAIMS = {
    f"{name}:{step.label}": step
    for name in library.NAMES
    for step in library.load(name).steps
    if step.kind == "claim"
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


def with_child(term, place, new):
    old = terms.children(term)
    children = iter((*old[:place], new, *old[place + 1 :]))
    return terms.map_children(term, lambda _: next(children))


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


@cache
def refuted_kinds(key):
    """Try one mutant of each kind. The search runs wherever the step's own proof needs it."""
    step, choose, refuted = CLAIMS[key], random.Random(key).choice, []
    search = not judge(step.statement, search=False)
    for kind, candidates in mutants(step).items():
        if candidates:
            claim, given = choose(candidates)
            if refutes_and_is_not_proved(claim, given, search):
                refuted.append(kind)
            else:
                # A proof is reported only once the evaluator agrees with it.
                assert "internal error" not in judge(claim, given, search=search).message
    return refuted


@pytest.mark.parametrize("key", CLAIMS)
def test_a_mutant_is_proved_only_if_it_still_holds(key):
    assert set(refuted_kinds(key)) <= set(mutants(CLAIMS[key]))


def test_the_mutations_do_spoil_the_steps():
    refuted = Counter(kind for key in CLAIMS for kind in refuted_kinds(key))
    print(refuted, len(CLAIMS), Counter(k for s in CLAIMS.values() for k,v in mutants(s).items() if v))
    assert min(refuted["sign"], refuted["factor"]) > 0.8 * len(CLAIMS)
    assert refuted["hypothesis"] > 0.2 * len(CLAIMS)
    assert refuted["transpose"] > 0

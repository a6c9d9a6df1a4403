"""Random array programs: the trace against the real run, and mutants against the original."""

import os
import random

import numpy as np
import pytest

import derivations as dv
from derivations.authoring.functions.specification import Specification, as_array
from derivations.authoring.functions.trials import Trials, agrees, run
from derivations.authoring.functions.verifying import TracedFunction, judge_function
from derivations.evaluator import precisely
from derivations.readers.python.tracing import Untraced

n, p = dv.sizes("n p")
ARGUMENTS = {
    "X": as_array(dv.matrix("X", n, p)),
    "y": as_array(dv.vector("y", n)),
    "t": as_array(dv.vector("t", p)),
}
LINES = [
    "{v} = {a} + {b}", "{v} = {a} - {b}", "{v} = {a} * {b}", "{v} = {a} @ {b}", "{v} = {a}.T",
    "{v} = {a} / (1 + {b} ** 2)", "{v} = {a}.sum(axis=0)", "{v} = {a}.mean(axis=-1, keepdims=True)",
    "{v} = {a}[:, None]", "{v} = {a}[None]", "{v} = {a}.reshape(-1, 1)", "{v} = {a}.ravel()",
    "{v} = np.outer({a}, {b})", "{v} = np.diag({a})", "{v} = {a}.var(axis=0)", "{v} = {a}[0]",
    "{v} = {a}[-1] * len({b})", "{v} = {a}[1:].sum(0)", "{v} = np.einsum('ij,j->ji', {a}, {b})",
    "{v} = np.where({a} > 0, {a}, 2 * {b})", "{v} = np.maximum({a}, {b})", "{v} = {a}.max(axis=0)",
    "{v} = {a}", "{v} = {a}.copy()", "{v} = {a}; {v} += {b}", "{v} = {a}.T; {v} *= 2",
    "{v} = {a}; {v}[0] = 1", "{v} = {a}; {v}[0] -= 3", "{v} = np.eye(len({a})) @ {a} / {b}.size",
]  # fmt: skip
SEEDS = range(12 * int(os.environ.get("FUZZ", "1")))


def compiled(lines):
    body = "".join(f"    {line}\n" for line in lines)
    last = lines[-1].split()[0]
    exec(
        f"def f(X, y, t):\n{body}    return np.sum({last} ** 2) + np.sum({last}) + y.sum()",
        space := {"np": np},
    )
    return space["f"]


def data(seed, rows, columns):
    draw = np.random.default_rng(seed).normal
    return {"X": draw(size=(rows, columns)), "y": draw(size=rows), "t": draw(size=columns)}


def extended(lines, chance):
    """By one line that runs."""
    names = [*ARGUMENTS, *(f"v{k}" for k in range(len(lines)))]
    while True:
        line = chance.choice(LINES).format(
            v=f"v{len(lines)}", a=chance.choice(names[-3:]), b=chance.choice(names)
        )
        if not run(compiled([*lines, line]), data(0, 3, 5), False).error:
            return [*lines, line]


def program(chance, length=4):
    lines = []
    for _ in range(length):
        lines = extended(lines, chance)
    return lines


def traced(chance):
    for _ in range(20):
        lines = program(chance)
        found = TracedFunction(compiled(lines), ARGUMENTS, [])
        if not isinstance(found.results, Untraced):
            return lines, found
    raise AssertionError("no program was traced")


@pytest.mark.parametrize("seed", SEEDS)
@precisely()
def test_the_trace_is_what_the_program_computes(seed):
    chance, compared = random.Random(seed), 0
    trials = Trials(Specification([], ARGUMENTS, []))
    for _ in range(4):
        lines, found = traced(chance)
        for trial in trials.usual():
            if (exact := trials.exact(trial, found.results, found.tape)) is not None:
                assert agrees(
                    run(compiled(lines), trial.arguments, False), exact, trial.point.sizes
                ), lines
                compared += 1
    assert compared


@pytest.mark.parametrize("seed", SEEDS)
def test_a_mutant_is_proved_only_if_it_is_still_right(seed):
    chance = random.Random(seed)
    lines, found = traced(chance)
    while found.tape.extrema:
        lines, found = traced(chance)
    wanted = Specification(found.results, ARGUMENTS, [])
    assert judge_function(compiled(lines), wanted).status != "refuted"
    for place in range(len(lines)):
        mutant = compiled([*extended(lines[:place], chance), *lines[place + 1 :]])
        if judge_function(mutant, wanted):
            for sizes in ((2, 7), (9, 4), (6, 6)):
                assert mutant(**data(seed, *sizes)) == pytest.approx(
                    compiled(lines)(**data(seed, *sizes))
                )

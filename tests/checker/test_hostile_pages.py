"""No page ends in a traceback, or runs without bound. FUZZ=50 mangles more."""

import os
import re
from random import Random

import pytest
from support.pages import checked
from support.sample_pages import DECLARED, DISPLAYS, PAGES

from derivations.prover import Verdict

PIECES = r"""
{ } ( ) [ ] | \| ^ _ ' & \\ = , ; / - + 0 1 2 i n x X I T e d . \frac \sum \prod \partial \nabla
\left \right \left. \right| \hat \bar \mathbf \text{if} \text{where} \iff \in \sim \dots \log
\sqrt \begin{bmatrix} \end{bmatrix} \begin{aligned} \end{aligned} \quad \over \cdot \odot := \le
² ᵢ ̂ é
""".split()  # noqa: SIM905
TOKEN = re.compile(r"\\[A-Za-z]+|\\.|\S")


def mangled(random, text):
    lines = text.splitlines()
    for _ in range(random.randint(1, 4)):
        number = random.randrange(len(lines))
        spans = [found.span() for found in TOKEN.finditer(lines[number])][1:] or [(0, 0)]
        start, end = random.choice(spans)
        line = lines[number]
        new = random.choice(["", random.choice(PIECES), line[start:end] * 2])
        lines[number] = f"{line[:start]}{new} {line[random.choice([start, end]) :]}"
    return "\n".join(lines)


@pytest.mark.parametrize("seed", range(5 * int(os.environ.get("FUZZ", 0)) or 1))
def test_a_mangled_page_never_crashes_the_reader(tmp_path, monkeypatch, seed):
    random = Random(seed)
    # The prover has its own tests; without it, many more pages fit in.
    monkeypatch.setattr(
        "derivations.checker.judging.established.judge",
        lambda claim, *_: Verdict(random.choice(["undecided", "refuted"]), claim),
    )
    displays = [line.split(" ", 1)[1] for line in DISPLAYS]
    for _ in range(40):
        rows = "\n".join(mangled(random, row) for row in random.sample(displays, 5))
        page = mangled(random, random.choice(list(PAGES.values()))[1])
        for text in (DECLARED + rows, page):
            steps = checked(tmp_path, text)
            assert all(step.message for step in steps if step.verdict in ("unread", "error")), text


DOUBLING = "\n".join(f"s_{{{k + 1}}} = s_{{{k}}} s_{{{k}}} + s_{{{k}}}" for k in range(40))
HUGE = {
    "brackets": "(" * 10_000 + "a" + ")" * 10_000 + " = a",
    "braces": "a^" + "{a^" * 5_000 + "a" + "}" * 5_000 + " + 0 = a",
    "fractions": r"\frac" * 5_000 + "ab = a",
    "signs": "-" * 10_000 + "a = 2a",
    "sums": r"\sum_{i=1}^n " * 2_000 + "a = 2a",
    "logarithms": r"\log " * 2_000 + "a = 2a",
    "quotients": "2" + "/a" * 3_000 + " = 2a",
    "primes": "2a" + "'" * 5_000 + " = 2a",
    "letters": "2" + "ab" * 5_000 + " = 2a",
    "digits": "9" * 50_000 + " = 1",
    "a power": "(a+b+c+d)^{1000} = (d+c+b+a)^{999} (a+b+c+d)",
    "a tower": "9^{9^{9^{9}}} = 1",
    "a size": r"\sum_{i=1}^{999999999} x_i^2 = \sum_{i=1}^{999999999} x_i",
    "a macro": r"\newcommand{\f}{\f\f} \f = a",
    "doubling": DOUBLING + "\n2 s_{40} = a",
}


@pytest.mark.parametrize("name", HUGE)
def test_a_huge_formula_gets_an_answer(tmp_path, name):
    last = checked(tmp_path, HUGE[name])[-1]
    assert last.message or (name, last.verdict) == ("a power", "proved")

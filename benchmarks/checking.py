"""The checker against `sympy.simplify`, its time for a step, and how it scales with a page.

python benchmarks/checking.py CASES.jsonl

Each line of CASES holds an `id`, `directives`, a `claim`, and whether it `holds`.
"""

import argparse
import json
import multiprocessing
import statistics
import tempfile
import time
from pathlib import Path

import sympy

from derivations import check, terms, verify
from derivations.authoring.context import Context
from derivations.printing.as_sympy import to_sympy
from derivations.prover import judge

PATIENCE = 20
"""Seconds that SymPy gets for one case."""


def timed(function, *arguments):
    started = time.perf_counter()
    result = function(*arguments)
    return result, time.perf_counter() - started


def cold(function, *arguments):
    """In a forked process, so that no cache holds the answer. None if it fails or runs on."""
    with multiprocessing.get_context("fork").Pool(1) as pool:
        try:
            return pool.apply_async(function, arguments).get(PATIENCE)
        except Exception:
            return None


def ours(case):
    verdict, seconds = timed(verify, case["claim"], case["directives"])
    return verdict.status == ("proved" if case["holds"] else "refuted"), seconds


def read(case):
    context = Context()
    hypotheses = context.take(case["directives"], about=[case["claim"]])
    return context.statement(case["claim"]), hypotheses


def ours_once_read(case):
    return timed(judge, *read(case))[1]


def as_a_user_writes(term):
    """With named indices, and a 1×1 product left as a matrix, which suits `simplify` best."""
    if isinstance(term, terms.Derivative):
        return as_a_user_writes(term.body).diff(to_sympy(term.variable))
    if isinstance(term, terms.Add):
        first, *rest = map(as_a_user_writes, term.terms)
        return sum(rest, first)
    written = to_sympy(term)
    named = {each: sympy.Symbol(each.name, integer=True) for each in written.atoms(sympy.Dummy)}
    written = written.xreplace(named)
    traces = list(written.atoms(sympy.Trace))
    if len(traces) == 1 and traces[0].arg.shape == (1, 1):
        return written.xreplace({traces[0]: 1}) * traces[0].arg
    return written


def sympys(case, prepare):
    """Settled where the difference comes out as zero for a true claim, or as a non-zero number."""
    claim, _ = read(case)

    def simplified():
        difference = as_a_user_writes(claim.left) - as_a_user_writes(claim.right)
        return sympy.simplify(prepare(difference.doit()))

    found, seconds = timed(simplified)
    is_zero = found == 0 or bool(getattr(found, "is_ZeroMatrix", False))
    return (is_zero if case["holds"] else found.is_number and not is_zero), seconds


def sympys_best(case):
    """With and without `expand` first. Only the try that settles it is timed."""
    tries = [cold(sympys, case, prepare) or (False, 0) for prepare in (sympy.sympify, sympy.expand)]
    return min(tries, key=lambda each: (not each[0], each[1]))


def page(sections):
    """Each section has its own numbers, so that none repeats another's work."""
    text = r"Let $X \in \mathbb{R}^{n \times p}$, $y \in \mathbb{R}^n$, $\beta \in \mathbb{R}^p$."
    for k in range(2, sections + 2):
        text += rf"""

$$ L_{{{k}}}(\beta) = \|y - X\beta\|^2 + {k} \|\beta\|^2 $$

$$
\begin{{aligned}}
\nabla L_{{{k}}}(\beta) &= -2 X^\top (y - X\beta) + {2 * k} \beta \\
&= 2 (X^\top X + {k} I) \beta - 2 X^\top y \\
\sum_i (y_i - {k})^2 &= y^\top y - {2 * k} n \bar y + {k * k} n
\end{{aligned}}
$$"""
    return text


def proving_seconds(text, steps):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "page.md")
        path.write_text(text, encoding="utf-8")
        report, seconds = timed(check, path)
    assert report.summary["proved"] == steps
    return seconds


def page_seconds(sections):
    return proving_seconds(page(sections), 3 * sections)


def linked_seconds(count):
    """Each hypothesis shares a symbol with the one before, and each is used by a step."""
    names = [f"a_{{{k}}}" for k in range(count + 1)]
    text = rf"<!-- derivations: let {', '.join(names)} \in \mathbb{{R}} -->" + "\n\n"
    for k in range(count):
        text += f"<!-- derivations: assume {names[k + 1]} = {names[k]} + {k + 1} -->\n\n"
        text += f"$$ 2 {names[k + 1]} = 2 {names[k]} + {2 * k + 2} $$\n\n"
    return proving_seconds(text, count)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", type=Path)
    lines = parser.parse_args().cases.read_text("utf-8").splitlines()
    cases = [json.loads(line) for line in lines if line]
    # Both sides get their imports and first-call costs out of the way.
    verify(r"\sum_{k=1}^m (u_k + 1) = m"), page_seconds(1)
    sympy.simplify(sympy.Sum(sympy.IndexedBase("u")[sympy.Symbol("k")] + 1, ("k", 1, "m")))

    articles = [case for case in cases if case["id"].startswith("article-")]
    theirs = [sympys_best(case) for case in articles]
    both = [
        seconds / cold(ours_once_read, case)
        for case, (settled, seconds) in zip(articles, theirs, strict=True)
        if settled and case["holds"]
    ]
    results = {case["id"]: ours(case) for case in cases}
    growth = statistics.median(cold(page_seconds, 200) / cold(page_seconds, 20) for _ in range(3))
    linked = statistics.median(
        cold(linked_seconds, 50) / cold(linked_seconds, 20) for _ in range(3)
    )
    step = 1000 * statistics.median(seconds for _, seconds in results.values())
    speed_up = statistics.median(both)
    rows = [
        (
            "`article-` cases settled by us",
            f"{sum(results[c['id']][0] for c in articles)} of {len(articles)}",
            "",
        ),
        (
            "The same, by `sympy.simplify`",
            f"{sum(settled for settled, _ in theirs)} of {len(articles)}",
            "",
        ),
        (f"Median speed-up on the {len(both)} that both prove", f"{speed_up:.1f}×", "at least 10×"),
        (f"Median time of a step, over {len(cases)} cases", f"{step:.1f} ms", "at most 10 ms"),
        ("Time for a page ten times as long", f"{growth:.1f}×", "at most 12×"),
        ("Time for 50 linked hypotheses, against 20", f"{linked:.1f}×", "at most 4×"),
    ]
    print("| Measure | Result | Target |\n|---|--:|---|")
    for row in rows:
        print(f"| {' | '.join(row)} |")
    return int(speed_up < 10 or step > 10 or growth > 12 or linked > 4)


if __name__ == "__main__":
    raise SystemExit(main())

"""`derivations check` on a whole book: two cores, a cold run, an edit, single steps and memory.

python benchmarks/book.py FOLDER

It works on a copy of FOLDER, with a cache of its own, and needs Linux.
"""

import argparse
import gc
import json
import os
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import chdir
from pathlib import Path

import derivations
from derivations.checker.files import walk
from derivations.checker.judging.displays import DisplayJudge
from derivations.checker.sources import SUFFIXES

EDITS = 5


def timed(*arguments):
    """The seconds that Python takes, and what it prints."""
    started = time.perf_counter()
    done = subprocess.run([sys.executable, *arguments], capture_output=True, text=True)
    if not done.stdout and done.returncode:
        sys.exit(done.stderr)
    return time.perf_counter() - started, done.stdout


def imports():
    return [timed("-c", "import sympy")[0] for _ in range(5)]


def check(*options):
    return timed("-m", "derivations", "check", "--format", "json", *options, ".")


def after_edits():
    """The seconds of a run after each of a few pages, from small to large, gains a line."""
    pages = sorted(walk(Path(), SUFFIXES), key=lambda page: page.stat().st_size)
    for page in {pages[len(pages) * (2 * k + 1) // (2 * EDITS)] for k in range(EDITS)}:
        page.write_bytes(page.read_bytes() + b"\n")
        yield check()[0]


def step_seconds():
    """The processor time in which each step is read and judged, without its page's parsing."""
    taken, judge = [], DisplayJudge._guarded

    def timed_judge(self, step, context):
        started = time.process_time()
        outcome = judge(self, step, context)
        taken.append((time.process_time() - started, str(step.position)))
        return outcome

    DisplayJudge._guarded = timed_judge
    gc.set_threshold(1_000_000)  # As the command does.
    derivations.check(".")
    return taken


def measures():
    """Each name, figure, unit, and the target that is its least or its most."""
    before = imports()
    two, report = check("--jobs", "2")
    sympy = statistics.median(before + imports())  # The machine's speed drifts.
    # The largest of all the processes so far, among which are the workers.
    memory = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1000
    one, same = check("--jobs", "1", "--no-cache")
    yield "Reports that differ between one core and two", int(same != report), "", "most", 0
    yield f"Two cores against one ({one:.1f} s)", one / two, "×", "least", 1.6
    yield f"A cold run, against `import sympy` ({sympy:.2f} s)", two / sympy, "×", "most", 100
    lines = timed("-m", "derivations", "check", ".")[1].count("\n")
    failing = sum(json.loads(report)["summary"][each] for each in ("refuted", "error"))
    yield f"Lines printed, with {failing} failing steps", lines, "", "most", 60 + 10 * failing
    edit = statistics.median(after_edits())
    yield "A run after one page is edited, against the same", edit / sympy, "×", "most", 4
    steps = step_seconds()
    median, (slowest, place) = statistics.median(s for s, _ in steps), max(steps)
    yield f"The median of {len(steps)} steps", 1000 * median, " ms", "most", 10
    yield f"The slowest step, {place}", slowest, " s", "most", 2
    yield "Peak memory of a worker", memory, " MB", "most", 400


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder, missed = parser.parse_args().folder, False
    print("| Measure | Figure | Target |\n|---|--:|---|")
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["XDG_CACHE_HOME"] = f"{scratch}/cache"
        with chdir(shutil.copytree(folder, f"{scratch}/book", copy_function=shutil.copyfile)):
            for name, figure, unit, bound, target in measures():
                is_missed = figure < target if bound == "least" else figure > target
                goal = f"at {bound} {target}{unit}{', missed' * is_missed}"
                print(f"| {name} | {round(figure, 2)}{unit} | {goal} |", flush=True)
                missed |= is_missed
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())

"""`derivations check`"""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from derivations.cli.terminal import complain, paint, show_progress, wipe_progress

if TYPE_CHECKING:
    from derivations.checker.findings import Finding
    from derivations.checker.report import Report


@click.command(short_help="Prove or refute every step of your pages.")
@click.argument("paths", nargs=-1, metavar="[PATH]...")
@click.option("--preamble", metavar="FILE", help="Directives and macros for every page.")
@click.option(
    "--strict", is_flag=True, help="Also fail on what is undecided or unread, and on warnings."
)
@click.option("--allow-empty", is_flag=True, help="Do not fail merely because nothing is proved.")
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", "json", "github", "html"]),
    default="text",
    show_default=True,
    help="What to print.",
)
@click.option(
    "--show-unchecked", is_flag=True, help="Also list what is undecided, unread or given."
)
@click.option("--baseline", metavar="FILE", help="Do not fail on the failures that FILE records.")
@click.option("--write-baseline", metavar="FILE", help="Record today's failures in FILE.")
@click.option(
    "--jobs", type=click.IntRange(min=1), metavar="N", help="Pages at once. [default: one a core]"
)
@click.option("--no-cache", is_flag=True, help="Neither use nor keep the verdicts of other runs.")
@click.option("-v", "--verbose", is_flag=True, help="Show every step, and how it was read.")
def check(
    paths: tuple[str, ...],
    preamble: str | None,
    strict: bool,
    allow_empty: bool,
    form: str,
    show_unchecked: bool,
    baseline: str | None,
    write_baseline: str | None,
    jobs: int | None,
    no_cache: bool,
    verbose: bool,
) -> None:
    """Prove or refute every step of the display maths in your pages.

    A PATH is a page of Markdown, LaTeX or reStructuredText, a notebook, or a folder of them. With
    none, the paths under [tool.derivations] in pyproject.toml are checked.

    The exit status is 0 if a step is proved or in the baseline and no other is refuted or an
    error, 2 for a wrong call or a file that cannot be read, and otherwise 1.
    """
    from derivations.checker.baseline import Baseline
    from derivations.checker.files import check_pages
    from derivations.checker.findings import describe, printable
    from derivations.checker.report import conclusion, counted, obstacles_text, worth_showing
    from derivations.checker.running.cache import Cache
    from derivations.checker.running.workers import cores

    if baseline and write_baseline:
        raise click.UsageError("give --baseline or --write-baseline, and not both")
    to_write = None if write_baseline is None else Baseline.to_write(Path(write_baseline))

    def on_page(steps: Sequence[Finding], done: int, pages: int) -> None:
        wipe_progress()
        if form == "text" and not to_write:
            shown = worth_showing(steps, strict=strict, unchecked=show_unchecked)
            for step in steps if verbose else shown:
                click.echo(describe(step, paint, verbose=verbose) + "\n")
        show_progress(done, pages)

    try:
        report = check_pages(
            paths,
            preamble,
            strict=strict,
            # While one is written, none excuses anything.
            baseline=baseline if write_baseline is None else Baseline(Path(write_baseline)),
            jobs=jobs or cores(),
            stored=None if no_cache else Cache(),
            on_page=on_page,
        )
    finally:
        wipe_progress()
    report = replace(report, allow_empty=allow_empty)
    if to_write:
        count = to_write.write([s for s in report.steps if s.fails(strict=strict)], report.files)
        recorded = f"Recorded {counted(count, 'failure')} in {write_baseline}.\n"
        click.echo(recorded, err=form != "text")
        known = [replace(step, in_baseline=step.fails(strict=strict)) for step in report.steps]
        report = replace(report, steps=tuple(known), allow_empty=True)

    for problem in report.unreadable:
        complain(printable(problem))
    if any(path.endswith(".py") for path in paths):
        complain("`derivations prove FILE.py` checks a derivation written in Python", "hint")
    if form == "json":
        click.echo(json.dumps(report.as_json(), indent=1))
    elif form == "github":
        click.echo(_annotations(report))
    elif form == "html":
        from derivations.checker.as_html import check_html

        click.echo(check_html(report))
    elif report.steps or not report.unreadable:
        reasons = [] if verbose or show_unchecked else obstacles_text(report, paint)
        click.echo("\n\n".join([*reasons, conclusion(report, paint)]))
    sys.exit(report.exit_status)


def _annotations(report: Report) -> str:
    """GitHub's workflow commands. It shows only ten of each level, so the worst come first."""
    from derivations.checker.findings import details_of
    from derivations.checker.report import conclusion, worth_showing

    lines = [f"::error::{_escape(problem)}" for problem in report.unreadable]
    shown = worth_showing(report.steps, unchecked=True)
    for step in sorted(shown, key=lambda step: (not step.fails(), not step.fails(strict=True))):
        at = step.position
        level = "warning" if step.fails(strict=True) else "notice"
        level = "error" if step.fails(strict=report.strict) else level
        # GitHub knows a notebook only as JSON, whose lines are not those of a cell.
        file = _in_repository(at.path)
        properties = (
            {"file": file, "title": f"{step.verdict} (cell {at.cell}, line {at.line})"}
            if at.cell
            else {"file": file, "line": at.line, "col": at.column, "title": step.verdict}
        )
        place = ",".join(f"{key}={_escape(str(value), ':,')}" for key, value in properties.items())
        message = "\n".join(
            [f"{step.message or step.verdict} [{step.code}]", *map(": ".join, details_of(step))]
        )
        lines.append(f"::{level} {place}::{_escape(message)}")
    return "\n".join([*lines, conclusion(report)])


def _in_repository(path: str) -> str:
    """GitHub looks for a file from the repository's root, whatever the step's own folder."""
    if workspace := os.environ.get("GITHUB_WORKSPACE"):
        file, root = Path(path).resolve(), Path(workspace).resolve()
        if file.is_relative_to(root):
            return file.relative_to(root).as_posix()
    return path


def _escape(text: str, also: str = "") -> str:
    return text.translate({ord(sign): f"%{ord(sign):02X}" for sign in "%\r\n" + also})

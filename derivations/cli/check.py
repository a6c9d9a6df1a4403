"""`derivations check`"""

from __future__ import annotations

import json
import os
import sys
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from derivations.cli.terminal import complain, paint, progress

if TYPE_CHECKING:
    from derivations.checker.findings import Finding
    from derivations.checker.report import Report


@click.command(short_help="Prove or refute every step of your pages.")
@click.argument("paths", nargs=-1, metavar="[PATH]...")
@click.option("--preamble", metavar="FILE", help="Directives and macros for every page.")
@click.option("--strict", is_flag=True, help="Also fail on what is undecided or unread.")
@click.option("--allow-empty", is_flag=True, help="Do not fail merely because nothing is proved.")
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", "json", "github", "html"]),
    default="text",
    show_default=True,
    help="What to print.",
)
@click.option("-v", "--verbose", is_flag=True, help="Show every step, and how it was read.")
def check(
    paths: tuple[str, ...],
    preamble: str | None,
    strict: bool,
    allow_empty: bool,
    form: str,
    verbose: bool,
) -> None:
    """Prove or refute every step of the display maths in your pages.

    A PATH is a .md, .qmd, .rmd, .rst, .tex, .txt or .ipynb file, or a folder of them. With none,
    the paths under [tool.derivations] in pyproject.toml are checked.

    The exit status is 0 if a step is proved and none is refuted or an error, 2 for a wrong call or
    a file that cannot be read, and otherwise 1.
    """
    from derivations.checker.files import check_pages
    from derivations.checker.findings import printable
    from derivations.checker.report import describe_report

    with progress() as show:

        def on_step(step: Finding, page: int, pages: int) -> None:
            show(printable(f"Checking page {page} of {pages}: {step.position}"))

        report = check_pages(paths, preamble, strict=strict, on_step=on_step)
    report = replace(report, allow_empty=allow_empty)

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
        click.echo(describe_report(report, paint, verbose=verbose))
    sys.exit(report.exit_status)


def _annotations(report: Report) -> str:
    """GitHub's workflow commands."""
    from derivations.checker.findings import details_of
    from derivations.checker.report import conclusion

    lines = [f"::error::{_escape(problem)}" for problem in report.unreadable]
    for step in report.steps:
        if not step.needs_attention:
            continue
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
        message = "\n".join([step.message or step.verdict, *map(": ".join, details_of(step))])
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

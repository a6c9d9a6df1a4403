"""`derivations report`"""

from __future__ import annotations

import random
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from derivations.cli.choosing import force_option
from derivations.cli.terminal import paint, wrap

if TYPE_CHECKING:
    from derivations.documents.model import Document, Tabular


@click.command(short_help="Prove the library, cross-check its solvers, write a report.")
@click.option(
    "--out",
    type=click.Path(path_type=Path, file_okay=False),
    default="build/report",
    show_default=True,
    metavar="DIR",
    help="The folder to write to.",
)
@click.option(
    "--seed",
    type=click.IntRange(min=0),
    default=lambda: random.randrange(10**6),
    metavar="N",
    help="Repeat a run. By default the generated data is new each time.",
)
@force_option
def report(out: Path, seed: int, force: bool) -> None:
    """Prove the library, compare its solvers with independent ones, and write the report.

    DIR gets report.tex, report.html and each derivation by itself. The exit status is 1 on any
    failed step or disagreement.
    """
    from derivations.documents.files import write_files
    from derivations.report.job import run

    made = run(seed, _show)
    files = {out / path: contents for path, contents in made.files().items()}
    write_files(files, force=force)
    click.echo(
        f"Wrote {out / 'report.html'}, {out / 'report.tex'} and {len(files) - 2} more files."
    )
    click.echo(paint(made.conclusion, "proved" if made.passed else "error"))
    sys.exit(0 if made.passed else 1)


def _show(section: Document) -> None:
    """A terminal gets the tables, and word of what was left out."""
    from derivations.documents.model import Paragraph, Tabular

    has_table = any(isinstance(block, Tabular) for block in section.blocks)
    lines: list[str] = []
    for block in section.blocks:
        if isinstance(block, Tabular):
            lines += ["", *_table_lines(block)]
        elif isinstance(block, Paragraph) and (has_table or block.role == "notice"):
            role = "undecided" if block.role == "notice" else "faint"
            lines += (paint(line, role) for line in wrap("".join(map(str, block.words)), 2))
    if lines:
        click.echo("\n".join([paint(section.title, "title"), *lines, ""]))


def _table_lines(table: Tabular) -> Iterator[str]:
    widths = [max(map(len, column)) for column in zip(*table.texts, strict=True)]
    for number, row in enumerate(table.texts):
        *cells, last = (
            cell.rjust(width) if side == "r" else cell.ljust(width)
            for cell, width, side in zip(row, widths, table.sides, strict=True)
        )
        role = "undecided" if row[-1] == "skipped" else row[-1]
        line = "  ".join(["", *cells, paint(last.rstrip(), role) if number else last])
        yield paint(line.rstrip(), "title") if number == 0 else line.rstrip()

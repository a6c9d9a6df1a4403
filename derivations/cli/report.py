"""`derivations report`"""

from __future__ import annotations

from pathlib import Path

import click

from derivations.cli.choosing import force_option


@click.command(short_help="Prove the library, cross-check its solvers, write a report.")
@click.option(
    "--out",
    type=click.Path(path_type=Path),
    required=True,
    metavar="DIR",
    help="The folder to write to.",
)
@force_option
def report(out: Path, force: bool) -> None:
    """Prove the library, compare its solvers with independent ones, and write the report.

    DIR gets report.tex, report.html and each derivation by itself. The exit status is 1 on any
    failed step or disagreement.
    """
    from derivations.report import run

    raise click.exceptions.Exit(run(out, force=force))

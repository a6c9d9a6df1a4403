"""`derivations prove` and `derivations list`"""

from __future__ import annotations

import sys
from collections import Counter

import click

from derivations.cli.choosing import chosen, targets_argument
from derivations.cli.terminal import paint


@click.command(short_help="Prove derivations, and show every step.")
@targets_argument
def prove(targets: tuple[str, ...]) -> None:
    """Show each step with its verdict, then the results and their conditions.

    A NAME is a derivation of the library; a FILE.py holds your own, and is run. With neither, the
    whole library is proved. The exit status is 1 unless every claim is proved.
    """
    from derivations.checker.report import tally
    from derivations.cli.showing import derivation_lines

    counts = Counter({"proved": 0})
    unproved = []
    for record in chosen(targets):
        click.echo("\n".join(derivation_lines(record)) + "\n")
        counts.update(step.status for step in record.steps)
        if not record.proved:
            unproved.append(record.name)
    click.echo(tally(counts, paint))
    if unproved:
        click.echo(f"{paint('Not proved:', 'refuted')} {', '.join(unproved)}")
        sys.exit(1)


@click.command("list", short_help="List the library, with results and conditions.")
def list_library() -> None:
    """List the library's derivations, each with its results and their conditions."""
    from derivations.cli.showing import heading, result_lines

    for number, record in enumerate(chosen(())):
        lines = result_lines(record) if record.proved else [paint("    not proved", "refuted")]
        click.echo("\n" * (number > 0) + "\n".join([heading(record), *lines]))

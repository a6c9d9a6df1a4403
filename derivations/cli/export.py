"""`derivations export`"""

from __future__ import annotations

import sys
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from derivations.cli.choosing import chosen, force_option, notation_options, targets_argument
from derivations.cli.terminal import complain, paint

if TYPE_CHECKING:
    from derivations.printing import Notation


@click.command(short_help="Write derivations as LaTeX, Markdown or HTML.")
@targets_argument
@click.option(
    "--format",
    "form",
    type=click.Choice(["tex", "md", "html"]),
    default="tex",
    show_default=True,
    help="What to write.",
)
@click.option(
    "--out",
    type=click.Path(path_type=Path, file_okay=False),
    metavar="DIR",
    help="The folder to write to.",
)
@click.option("--step", "steps", multiple=True, metavar="LABEL", help="Only this step or result.")
@click.option("--narrow", is_flag=True, help="Break lines for a page of two columns.")
@click.option("--check", is_flag=True, help="Write nothing; fail if a file in DIR is stale.")
@force_option
@notation_options
def export(
    targets: tuple[str, ...],
    form: Any,
    out: Path | None,
    steps: tuple[str, ...],
    narrow: bool,
    check: bool,
    force: bool,
    notation: Notation,
) -> None:
    """Write each derivation as DIR/NAME.tex, .md or .html. Only what is proved is written.

    A NAME is a derivation of the library; a FILE.py holds your own, and is run. With neither, the
    whole library is exported. A single document goes to standard output if there is no --out.
    `derivations prove` shows the labels of the steps.
    """
    from derivations.documents.exporting import FORMATS, file_name, render
    from derivations.documents.files import write_files

    if out is None and (check or not targets):
        raise click.UsageError("name a folder with --out DIR")
    if out is not None and out.suffix[1:] in FORMATS and not out.is_dir():
        raise click.UsageError(f"--out takes a folder: for one file, leave it out and add > {out}")
    printers: dict[Path, Callable[..., str]] = {}
    for record in chosen(targets):
        for step in dict.fromkeys(steps or [None]):
            path = Path(out or "", file_name(record, form, step))
            if path in printers:
                raise click.UsageError(f"two derivations would be written to {path}: rename one")
            printers[path] = partial(render, record, form, step=step, narrow=narrow)
    files = {path: printer(notation=notation) for path, printer in printers.items()}

    for old, new in notation.rename.items():
        if not _is_renamed(old, notation, printers, files):
            complain(f"--rename {old}={new} changes nothing here", "warning")

    if check:
        _require_fresh(files)
    elif out is not None:
        write_files(files, force=force)
        click.echo("\n".join(f"Wrote {path}" for path in files))
    elif len(files) == 1:
        click.echo("".join(files.values()), nl=False)
    else:
        raise click.UsageError(f"these are {len(files)} documents: name a folder with --out DIR")


def _is_renamed(
    old: str,
    notation: Notation,
    printers: Mapping[Path, Callable[..., str]],
    files: Mapping[Path, str],
) -> bool:
    from derivations.terms import DerivationsError

    rest = {name: new for name, new in notation.rename.items() if name != old}
    without = replace(notation, rename=rest)
    try:
        return any(printers[path](notation=without) != text for path, text in files.items())
    except DerivationsError:  # It makes room for another renaming.
        return True


def _require_fresh(files: Mapping[Path, str]) -> None:
    from derivations.documents.files import stale_files

    stale = stale_files(files)
    for path in stale:
        click.echo(f"{path}: {paint('stale' if path.exists() else 'missing', 'error')}")
    advice = " Run the same command without --check to write the rest." if stale else ""
    click.echo(f"{len(files) - len(stale)} of {len(files)} up to date.{advice}")
    sys.exit(1 if stale else 0)

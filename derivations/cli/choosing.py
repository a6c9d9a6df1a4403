"""Arguments and options that several commands share."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import redirect_stdout
from functools import wraps
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from derivations.record.derivation import Record

targets_argument = click.argument("targets", nargs=-1, metavar="[NAME | FILE.py]...")
force_option = click.option(
    "--force", is_flag=True, help="Overwrite files that this command did not generate."
)


def chosen(targets: Sequence[str]) -> Iterator[Record]:
    """The derivations of the library or of files. With no target, the whole library."""
    from derivations import library
    from derivations.authoring.loading import load_file
    from derivations.checker.sources import SUFFIXES

    for target in targets:
        if target.lower().endswith(SUFFIXES):
            raise click.UsageError(f"{target} is a page: use `derivations check {target}`")
        if target not in library.NAMES and os.path.isdir(target):
            files = os.path.join(target, "*.py")
            raise click.UsageError(f"{target} is a folder: name its files, as in {files}")
    for target in dict.fromkeys(targets or library.NAMES):
        if target.endswith(".py"):
            # What the file prints must not end up in a document on standard output.
            with redirect_stdout(sys.stderr):
                found = load_file(target)
            yield from found
        else:
            yield library.load(target)


def notation_options(command: Callable[..., None]) -> Callable[..., None]:
    """Gives the command a `notation` argument."""

    @click.option(
        "--rename", multiple=True, metavar="OLD=NEW", help="Print a symbol under another name."
    )
    @click.option(
        "--transpose",
        default="top",
        metavar="SIGN",
        help="top (the default), T, mathrm, mathsf, intercal or prime.",
    )
    @click.option("--bold", is_flag=True, help="Print vectors and matrices in bold.")
    @wraps(command)
    def with_notation(rename: Sequence[str], transpose: str, bold: bool, **others: Any) -> None:
        from derivations.printing import Notation

        names: dict[str, str] = {}
        for pair in rename:
            old, _, new = (part.strip() for part in pair.partition("="))
            if not old or not new:
                raise click.UsageError(f"--rename takes OLD=NEW, such as theta=beta, not {pair!r}")
            if names.setdefault(old, new) != new:
                raise click.UsageError(f"--rename gives {old} two names, {names[old]} and {new}")
        command(notation=Notation(rename=names, transpose=transpose, bold=bold), **others)

    return with_notation

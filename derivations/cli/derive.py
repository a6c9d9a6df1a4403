"""`derivations derive`"""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from derivations.cli.choosing import force_option, notation_options
from derivations.terms import DerivationsError

if TYPE_CHECKING:
    from derivations.authoring.derivation import Derivation
    from derivations.printing import Notation

_SUFFIXES = {"text": ".txt", "tex": ".tex", "md": ".md", "html": ".html", "py": ".py"}


# A loss may begin with a minus sign, so this command has no one-letter option.
@click.command(
    short_help="From a loss to a proved derivation and a solver.",
    context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]},
)
@click.argument("loss")
@click.option("--wrt", multiple=True, required=True, metavar="UNKNOWN", help="Solve for this.")
@click.option("--let", multiple=True, metavar="SHAPE", help=r"Such as 'y \in \mathbb{R}^n'.")
@click.option("--define", multiple=True, metavar="EQUATION", help="Such as 'r_i = y_i - b x_i'.")
@click.option("--assume", multiple=True, metavar="HYPOTHESIS", help=r"Such as '\lambda > 0'.")
@click.option("--subject-to", multiple=True, metavar="EQUATION", help="A constraint.")
@click.option("--maximize", is_flag=True, help="Look for a maximum.")
@click.option("--title", default="", help="The title of the page.")
@click.option("--name", default="derived", show_default=True, help="Used in labels and file names.")
@click.option(
    "--format",
    "form",
    type=click.Choice(list(_SUFFIXES)),
    help="py is the solver as a module.  [default: by the suffix of --out, else text]",
)
@click.option(
    "--out",
    type=click.Path(path_type=Path),
    metavar="PATH",
    help="A file to write, or a folder to write NAME into.",
)
@force_option
@notation_options
def derive(
    loss: str,
    wrt: tuple[str, ...],
    let: tuple[str, ...],
    define: tuple[str, ...],
    assume: tuple[str, ...],
    subject_to: tuple[str, ...],
    maximize: bool,
    title: str,
    name: str,
    form: str | None,
    out: Path | None,
    force: bool,
    notation: Notation,
) -> None:
    r"""Differentiate LOSS, solve for its stationary point, and prove every step.

    All mathematics is LaTeX: put it in single quotes. Repeat an option to give more than one.

    Example: derivations derive '\sum_{i=1}^n (y_i - a - b x_i)^2' --wrt a --wrt b
    """
    from derivations import optimize
    from derivations.documents.exporting import file_name
    from derivations.documents.files import write_files

    directives = {"let": let, "define": define, "assume": assume}
    context = [f"{word} {text}" for word, texts in directives.items() for text in texts]
    record = optimize.derive(
        loss, wrt, context, subject_to, name=name, title=title, maximize=maximize
    )
    by_suffix = {suffix: key for key, suffix in _SUFFIXES.items()}
    form = form or by_suffix.get(out.suffix.lower() if out else "", "text")
    text = _render(record, form, notation)
    if out is None:
        click.echo(text, nl=False)
    else:
        if out.is_dir() or not out.suffix:
            file = file_name(record, _SUFFIXES[form].lstrip("."))
            out /= file.replace("-", "_") if form == "py" else file
        write_files({out: click.unstyle(text)}, force=force)
        click.echo(f"Wrote {out}")
    if not (record.proved and _is_confirmed(record)):
        raise click.exceptions.Exit(1)


def _is_confirmed(record: Derivation) -> bool:
    """The outcome goes to standard error, so that standard output stays one document."""
    try:
        check = record._cross_check
    except DerivationsError as error:
        click.echo(f"There is no solver to cross-check: {error}", err=True)
        return True
    click.echo(str(check), err=True)
    return check.status != "disagrees"


def _render(record: Derivation, form: Any, notation: Notation) -> str:
    if form == "text":
        from derivations.cli.showing import derivation_lines

        return "\n".join(derivation_lines(record, notation)) + "\n"
    if form == "py":
        from derivations.codegen import lambdify

        return lambdify(record).source
    from derivations.documents.exporting import render

    return render(record, form, notation=notation)

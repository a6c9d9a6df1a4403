"""`derivations explain`"""

from __future__ import annotations

from difflib import get_close_matches

import click

from derivations.checker.codes import CODES, USUAL
from derivations.cli.terminal import paint, wrap


@click.command(short_help="Say what the code of a finding means, and what to do.")
@click.argument("code", required=False)
def explain(code: str | None) -> None:
    """Give the meaning of a finding's CODE, an example and the remedy.

    A verdict, such as undecided, lists its codes. With no CODE, all are listed.
    """
    name = (code or "").strip("[] ").lower()
    if name in CODES:
        _explain(name)
    elif code is None or name in USUAL:
        for verdict in [name] if name else USUAL:
            _list_codes(verdict)
    else:
        near = "".join(f" Did you mean {each}?" for each in get_close_matches(name, CODES, 1))
        raise click.UsageError(f"{code!r} is no code.{near} `derivations explain` lists them.")


def _list_codes(verdict: str) -> None:
    click.echo(paint(verdict, verdict))
    for name, kind in CODES.items():
        if kind.verdict == verdict:
            click.echo("\n".join(wrap(f"{name:18}{kind.meaning}", 2, 18)))


def _explain(name: str) -> None:
    kind = CODES[name]
    lines = [f"{paint(name, 'title')} ({paint(kind.verdict, kind.verdict)})", *wrap(kind.meaning)]
    if kind.example:
        lines += ["", paint("Example", "title")]
        lines += [f"    {line}".rstrip() for line in kind.example.splitlines()]
    click.echo("\n".join([*lines, "", paint("Remedy", "title"), *wrap(kind.remedy, 4)]))

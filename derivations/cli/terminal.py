"""Colour, wrapping and progress. click drops the colour where the output is no terminal."""

from __future__ import annotations

import os
import shutil
import sys
import textwrap
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import click

_COLOURS = {
    **dict.fromkeys(["proved", "agrees"], "green"),
    **dict.fromkeys(["refuted", "error", "not proved", "disagrees", "failed"], "red"),
    **dict.fromkeys(["undecided", "unread", "warning"], "yellow"),
    **dict.fromkeys(["given", "cited"], "cyan"),
}
_QUIET_SECONDS = 0.5
_REDRAW_SECONDS = 0.1


def paint(text: str, role: str) -> str:
    if os.environ.get("NO_COLOR"):
        return text
    bold = role in ("place", "title") or _COLOURS.get(role) == "red"
    return click.style(text, fg=_COLOURS.get(role), bold=bold or None, dim=role == "faint" or None)


def width() -> int:
    return max(40, min(100, shutil.get_terminal_size((100, 24)).columns))


def wrap(text: str, indent: int = 0, hang: int = 0) -> list[str]:
    return textwrap.wrap(
        text,
        width(),
        initial_indent=" " * indent,
        subsequent_indent=" " * (indent + hang),
        break_long_words=False,
        break_on_hyphens=False,
    )


def complain(message: str, level: str = "error") -> None:
    click.echo(f"{paint(f'{level}:', level)} {message}", err=True)


@contextmanager
def progress() -> Iterator[Callable[[str], None]]:
    """A status line on a terminal, which appears only if the work takes a while."""
    due = time.monotonic() + _QUIET_SECONDS
    drawn = False

    def show(status: str) -> None:
        nonlocal due, drawn
        if time.monotonic() >= due and sys.stderr.isatty():
            click.echo(f"\r\x1b[K{status[: width() - 1]}", nl=False, err=True)
            due, drawn = time.monotonic() + _REDRAW_SECONDS, True

    try:
        yield show
    finally:
        if drawn:
            click.echo("\r\x1b[K", nl=False, err=True)

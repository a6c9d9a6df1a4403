"""Colour, wrapping and progress. click drops the colour where the output is no terminal."""

from __future__ import annotations

import os
import shutil
import sys
import textwrap

import click

_COLOURS = {
    **dict.fromkeys(["proved", "agrees"], "green"),
    **dict.fromkeys(["refuted", "error", "not proved", "disagrees", "failed"], "red"),
    **dict.fromkeys(["undecided", "unread", "warning"], "yellow"),
    **dict.fromkeys(["given", "cited"], "cyan"),
}
_BAR_WIDTH = 20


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


def show_progress(done: int, pages: int) -> None:
    filled = _BAR_WIDTH * done // max(pages, 1)
    _status(f"{'█' * filled}{'░' * (_BAR_WIDTH - filled)} {done} of {pages} pages")


def wipe_progress() -> None:
    _status("")


def _status(line: str) -> None:
    if sys.stderr.isatty():
        click.echo(f"\r\x1b[K{line}", nl=False, err=True)

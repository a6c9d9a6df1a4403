"""Finding the maths and the directives in each kind of file."""

from __future__ import annotations

from importlib import import_module
from pathlib import Path

from derivations.checker.blocks import Block, Source
from derivations.checker.sources.page import Page
from derivations.checker.sources.preamble import read_preamble
from derivations.checker.sources.project import Project, load
from derivations.terms.errors import DerivationsError

_READERS = {
    ".md": "markdown",
    ".markdown": "markdown",
    ".qmd": "markdown",
    ".rmd": "markdown",
    ".txt": "markdown",
    ".rst": "restructured",
    ".tex": "latex",
    ".ipynb": "notebook",
}
SUFFIXES = tuple(_READERS)


def read_file(path: Path, project: Project, preamble: Source | None = None) -> Page:
    if path.suffix.lower() not in SUFFIXES and path.exists():
        raise DerivationsError(f"not a kind of page that can be checked ({', '.join(SUFFIXES)})")
    return _read(load(path), project, preamble)


def read_text(text: str, suffix: str) -> list[Block]:
    """The blocks of a page that is in no folder, and so can include nothing."""
    return _read(Source(f"page{suffix}", text), Project(None), None).blocks


def _read(source: Source, project: Project, preamble: Source | None) -> Page:
    page = Page(Path(source.path), project)
    if preamble:
        read_preamble(page, preamble)
    # Each reader's library is loaded only for a page that needs it.
    reader = import_module(f"{__name__}.{_READERS[page.path.suffix.lower()]}")
    reader.read(page, source)
    return page

"""Finding the maths and the directives in each kind of file.

A format is a row of `_FORMATS` and a module here, whose `read(page, source)` hands each formula,
word and comment to the `SourcePage`. `notebook.py` is the shortest.
"""

from __future__ import annotations

import re
from importlib import import_module
from pathlib import Path

from derivations.checker.blocks import Block, Source
from derivations.checker.sources.page import SourcePage
from derivations.checker.sources.preamble import read_preamble
from derivations.checker.sources.project import Project
from derivations.checker.sources.site import read_settings
from derivations.terms.errors import DerivationsError

_FORMATS = {
    **dict.fromkeys((".md", ".markdown", ".qmd", ".rmd", ".txt"), "markdown"),
    ".rst": "restructured",
    ".tex": "latex",
    ".rnw": "latex",
    ".ipynb": "notebook",
}
SUFFIXES = tuple(_FORMATS)
MAY_INCLUDE = re.compile(
    r"\\(?:input|include|(?:sub)?import|subfile|InputIfFileExists|usepackage|documentclass)\b"
    r"|\{include\}|\binclude +\S+ *(?:>|\\u003e)|!\s*(?i:tex root)"
)
"""A text without this includes no other page. A package or a main file may define a macro to."""


def read_file(path: Path, project: Project, preamble: Source | None = None) -> SourcePage:
    if path.suffix.lower() not in SUFFIXES and path.exists():
        raise DerivationsError(f"not a kind of page that can be checked ({', '.join(SUFFIXES)})")
    try:
        return _read(project.load(path), project, preamble)
    except DerivationsError:
        raise
    except Exception as error:  # A fault of ours, or of a parser, must cost only this file.
        raise DerivationsError(f"reading stopped on an internal error: {error!r}") from error


def read_text(text: str, suffix: str) -> list[Block]:
    """The blocks of a page that is in no folder, and so can include nothing."""
    return _read(Source(f"page{suffix}", text), Project(None), None).blocks


def _read(source: Source, project: Project, preamble: Source | None) -> SourcePage:
    page = SourcePage(Path(source.path), project)
    kind = _FORMATS[page.path.suffix.lower()]
    if kind != "latex":
        read_settings(page)
    if preamble:
        read_preamble(page, preamble)
    # Each reader's library is loaded only for a page that needs it.
    reader = import_module(f"{__name__}.{kind}")
    reader.read(page, source)
    page.paragraph()
    return page

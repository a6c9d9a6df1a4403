"""Checking files and folders."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from derivations.checker.blocks import Position, Source
from derivations.checker.findings import Finding
from derivations.checker.judging.page import judge_page
from derivations.checker.report import Report
from derivations.checker.settings import settings_of
from derivations.checker.sources import SUFFIXES, read_file
from derivations.checker.sources.page import SourcePage
from derivations.checker.sources.project import Project, load, real
from derivations.terms.errors import DerivationsError

StrPath = str | os.PathLike[str]

_NOT_THE_AUTHORS = {"node_modules", "site-packages", "__pycache__", "_build", "_site", "_book"}
_MARKS_OF_AN_ENVIRONMENT = ("pyvenv.cfg", "conda-meta")


def check(*paths: StrPath, preamble: StrPath | None = None, strict: bool = False) -> Report:
    """Prove or refute every step of the pages at `paths`, which are files or folders.

    The paths and the preamble default to those under `[tool.derivations]` in `pyproject.toml`.
    """
    return check_pages(paths, preamble, strict=strict)


def check_pages(
    paths: Iterable[StrPath],
    preamble: StrPath | None,
    *,
    strict: bool,
    on_step: Callable[[Finding, int, int], None] | None = None,
) -> Report:
    """`on_step` is told of each step, the number of its page, and how many pages there are."""
    pages, unreadable = _read_pages([Path(path) for path in paths], preamble)
    steps: list[Finding] = []
    # A preamble, or a file that two pages include, is reported once.
    reported: set[tuple[Position, str, str]] = set()
    for number, page in enumerate(pages, 1):
        first = len(steps)
        try:
            for step in judge_page(page.parts):
                if (step.position, step.verdict, step.message) not in reported:
                    steps.append(step)
                if on_step:
                    on_step(step, number, len(pages))
        except Exception as error:  # A fault of ours must not cost the other pages.
            unreadable.append(f"{page.path}: checking stopped on an internal error: {error!r}")
        reported.update((step.position, step.verdict, step.message) for step in steps[first:])
    return Report(tuple(steps), tuple(unreadable), strict)


def walk(
    folder: Path, suffixes: Iterable[str], on_error: Callable[[OSError], None] | None = None
) -> Iterator[Path]:
    """The author's own files under `folder`, in a fixed order."""
    for parent, folders, files in os.walk(folder, onerror=on_error):
        folders[:] = sorted(name for name in folders if _is_the_authors(Path(parent, name)))
        for name in sorted(files):
            if not name.startswith(".") and name.lower().endswith(tuple(suffixes)):
                yield Path(parent, name)


def _is_the_authors(folder: Path) -> bool:
    if folder.name.startswith(".") or folder.name in _NOT_THE_AUTHORS:
        return False
    return not any(os.path.exists(folder / mark) for mark in _MARKS_OF_AN_ENVIRONMENT)


def configured_paths() -> tuple[Path, ...]:
    paths = settings_of(Project.around(Path())).paths
    if not paths:
        raise DerivationsError(
            "name a file or folder to check, or set paths in pyproject.toml's [tool.derivations]"
        )
    return paths


def _load_preamble(path: StrPath | None) -> Source | None:
    try:
        return None if path is None else load(Path(path))
    except DerivationsError as error:
        raise DerivationsError(f"cannot read the preamble {path}: {error}") from None


def _read_pages(paths: list[Path], preamble: StrPath | None) -> tuple[list[SourcePage], list[str]]:
    pages: dict[Path, SourcePage] = {}
    unreadable: list[str] = []

    def cannot_list(error: OSError) -> None:
        unreadable.append(f"{error.filename}: {str(error.strerror).lower()}")

    for given in paths or configured_paths():
        is_folder = os.path.isdir(given)
        project = Project.around(given if is_folder else given.parent)
        shared = _load_preamble(preamble or settings_of(project).preamble)
        for path in walk(given, SUFFIXES, cannot_list) if is_folder else [given]:
            if real(path) in pages or (shared and real(path) == real(Path(shared.path))):
                continue
            try:
                if is_folder and not project.holds(path):
                    raise DerivationsError("a link that leads outside the project folder")
                pages[real(path)] = read_file(path, project, shared)
            except DerivationsError as error:
                unreadable.append(f"{path}: {error}")
            except Exception as error:  # A fault of ours must not cost the other files.
                unreadable.append(f"{path}: reading stopped on an internal error: {error!r}")

    # A chapter is checked where its book includes it, with the book's macros and declarations.
    for path in list(pages):
        if path in pages:
            for part in pages[path].included:
                pages.pop(part, None)
    return list(pages.values()), unreadable

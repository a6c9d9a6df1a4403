"""Checking files and folders."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from functools import cache
from pathlib import Path

from derivations.checker.baseline import Baseline
from derivations.checker.blocks import Position, Source
from derivations.checker.findings import Finding
from derivations.checker.report import Report
from derivations.checker.running.cache import Cache
from derivations.checker.running.tasks import PageTask
from derivations.checker.running.workers import results
from derivations.checker.settings import Settings, settings_of
from derivations.checker.sources import MAY_INCLUDE, SUFFIXES
from derivations.checker.sources.project import Project, load, real
from derivations.terms.errors import DerivationsError

StrPath = str | os.PathLike[str]

_NOT_THE_AUTHORS = {"node_modules", "site-packages", "__pycache__", "_build", "_site", "_book"}
_MARKS_OF_AN_ENVIRONMENT = ("pyvenv.cfg", "conda-meta")


def check(*paths: StrPath, preamble: StrPath | None = None, strict: bool = False) -> Report:
    """Prove or refute every step of the pages at `paths`, which are files or folders.

    The paths and the preamble default to those under `[tool.derivations]` in `pyproject.toml`,
    whose `exclude` and `baseline` apply too.
    """
    return check_pages(paths, preamble, strict=strict)


def check_pages(
    paths: Iterable[StrPath],
    preamble: StrPath | None,
    *,
    strict: bool,
    baseline: StrPath | Baseline | None = None,
    jobs: int = 1,
    stored: Cache | None = None,
    on_page: Callable[[Sequence[Finding], int, int], None] = lambda *_: None,
) -> Report:
    """`on_page` is told of the new findings, how many pages are done, and how many there are."""
    found = _FoundPages([Path(path) for path in paths], preamble)
    read = cache(Baseline.read)

    def baseline_for(settings: Settings) -> Baseline | None:
        chosen = baseline or settings.baseline
        return chosen if chosen is None or isinstance(chosen, Baseline) else read(Path(chosen))

    baselines = {each: baseline_for(each) for each in found.settings.values()}
    tasks = _without_chapters(found.tasks, jobs, stored)
    steps: list[Finding] = []
    checked: dict[Baseline | None, set[Path]] = defaultdict(set)
    # A preamble, or a file that two pages include, is reported once.
    reported: set[tuple[Position, str, str]] = set()
    on_page([], 0, len(tasks))
    with closing(results(tasks, jobs, stored)) as done:
        for number, (task, result) in enumerate(zip(tasks, done, strict=True), 1):
            settings = found.settings[task.project]
            known, excludes = baselines[settings], cache(settings.excludes)
            new = [
                known.applied(step) if known else step
                for step in result.findings
                if (step.position, step.verdict, step.message) not in reported
                and not excludes(Path(step.position.path))
            ]
            reported.update((step.position, step.verdict, step.message) for step in new)
            steps += new
            if result.problem:
                found.unreadable.append(result.problem)
            else:
                shared = [Path(task.preamble.path)] if task.preamble else []
                checked[known].update([task.path, *result.included, *shared])
            on_page(new, number, len(tasks))
    return Report(
        tuple(steps),
        tuple(found.unreadable),
        strict,
        files=frozenset().union(*checked.values()),
        excluded=len(found.excluded),
        mended=sum(known.mended(files) for known, files in checked.items() if known),
    )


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


class _FoundPages:
    """The pages at some paths, none of them read yet."""

    def __init__(self, paths: Sequence[Path], preamble: StrPath | None) -> None:
        self.tasks: dict[Path, PageTask] = {}
        self.settings: dict[Project, Settings] = {}
        self.unreadable: list[str] = []
        self.excluded: set[Path] = set()
        for given in paths or configured_paths():
            self._add(given, preamble)

    def _add(self, given: Path, preamble: StrPath | None) -> None:
        is_folder = os.path.isdir(given)
        project = Project.around(given if is_folder else given.parent)
        settings = self.settings[project] = settings_of(project)
        shared = _load_preamble(preamble or settings.preamble)
        for path in walk(given, SUFFIXES, self._cannot_list) if is_folder else [given]:
            if real(path) in self.tasks or (shared and real(path) == real(Path(shared.path))):
                continue
            if settings.excludes(path):
                self.excluded.add(path)
            elif is_folder and not project.holds(path):
                self.unreadable.append(f"{path}: a link that leads outside the project folder")
            else:
                self.tasks[real(path)] = PageTask(path, project, shared)

    def _cannot_list(self, error: OSError) -> None:
        folder = Path(error.filename)
        if not any(settings.excludes(folder) for settings in self.settings.values()):
            self.unreadable.append(f"{folder}: {str(error.strerror).lower()}")


def _without_chapters(
    tasks: dict[Path, PageTask], jobs: int, stored: Cache | None
) -> list[PageTask]:
    """A chapter is checked where its book includes it, with the book's macros and declarations."""
    books = [path for path, task in tasks.items() if len(tasks) > 1 and _may_include(task)]
    readings = results([replace(tasks[path], judges=False) for path in books], jobs, stored)
    left = dict(tasks)
    for path, reading in zip(books, readings, strict=True):
        for part in reading.included if path in left else ():
            left.pop(part, None)
    return list(left.values())


def _may_include(task: PageTask) -> bool:
    with suppress(DerivationsError):
        shared = task.preamble.text if task.preamble else ""
        return bool(MAY_INCLUDE.search(shared) or MAY_INCLUDE.search(load(task.path).text))
    return False

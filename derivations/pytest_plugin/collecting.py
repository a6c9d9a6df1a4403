"""One test for each step of a user's pages and derivation modules."""

from __future__ import annotations

import os
import re
from collections import defaultdict
from collections.abc import Generator, Iterator, Sequence
from itertools import filterfalse
from pathlib import Path
from typing import Any, Literal, NamedTuple

import click
import pytest

from derivations.checker.files import check_pages, configured_paths, walk
from derivations.checker.findings import Finding, describe
from derivations.checker.settings import settings_of
from derivations.checker.sources.project import Project
from derivations.terms import DerivationsError

_MAKES_A_DERIVATION = re.compile(
    rb"^\s*@(\w+\.)?derivation\b|^\w+ *= *(\w+\.)?(derive|Derivation)\(", re.MULTILINE
)


class _Case(NamedTuple):
    name: str
    outcome: Literal["pass", "skip", "fail", "known"]
    text: str
    line: int = 1


_CASES = pytest.StashKey[dict[Path, list[_Case]]]()


class StepItem(pytest.Item):
    def __init__(self, *, case: _Case, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.case = case
        if case.outcome == "skip":
            self.add_marker(pytest.mark.skip(reason=case.text))
        if case.outcome == "known":
            self.add_marker(pytest.mark.xfail(reason="in the baseline"))

    def runtest(self) -> None:
        if self.case.outcome in ("fail", "known"):
            pytest.fail(self.case.text, pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self.case.line - 1, f"{self.path.name} {self.name}"


class StepFile(pytest.File):
    def __init__(self, *, cases: Sequence[_Case], **arguments: Any) -> None:
        super().__init__(**arguments)
        self.cases = cases

    def collect(self) -> Iterator[StepItem]:
        for case in self.cases:
            # Spelled out, an id with brackets equals the one that --last-failed reads back.
            nodeid = f"{self.nodeid}::{case.name}"
            yield StepItem.from_parent(self, name=case.name, nodeid=nodeid, case=case)


def pytest_collection(session: pytest.Session) -> None:
    """Takes over the arguments that name our tests, which pytest itself would not find."""
    config = session.config
    try:
        files = _cases_by_file(config)
    except DerivationsError as error:
        raise pytest.UsageError(f"--derivations: {error}") from None
    named: set[tuple[Path, str]] = set()
    others = []
    for argument in config.args:
        file, _, name = argument.partition("::")
        path = _absolute(file)
        found = {(path, case.name) for case in files.get(path, ()) if _is_named(case, name)}
        named |= found
        # A whole module may hold ordinary tests too.
        if not found or (path.suffix == ".py" and not name):
            others.append(argument)
    config.args = others
    config.stash[_CASES] = {
        path: [case for case in cases if not named or (path, case.name) in named]
        for path, cases in files.items()
    }


def _is_named(case: _Case, name: str) -> bool:
    return name in ("", case.name, case.name.partition("[")[0])


def _absolute(path: str | Path) -> Path:
    return Path(os.path.abspath(path))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(
    collector: pytest.Collector,
) -> Generator[None, pytest.CollectReport, pytest.CollectReport]:
    report = yield
    if isinstance(collector, pytest.Session):
        report.result += [
            StepFile.from_parent(
                collector, path=path, nodeid=_node_id(path, collector), cases=cases
            )
            for path, cases in collector.config.stash[_CASES].items()
            if cases
        ]
    return report


def _node_id(path: Path, session: pytest.Session) -> str:
    return Path(os.path.relpath(path, session.config.rootpath)).as_posix()


def _located(name: str, config: pytest.Config) -> Path:
    """From the working folder, or else from the root, as `addopts` means it."""
    in_root = config.rootpath / name
    is_in_root = not os.path.exists(name) and os.path.exists(in_root)
    return Path(os.path.relpath(in_root) if is_in_root else name)


def _cases_by_file(config: pytest.Config) -> dict[Path, list[_Case]]:
    paths: list[Path] = []
    for name in config.getoption("derivations"):
        paths += [_located(name, config)] if name else configured_paths()
    strict = config.getoption("derivations_strict")
    files: dict[Path, list[_Case]] = defaultdict(list)
    if pages := [path for path in paths if path.suffix != ".py"]:
        names = map(config.getoption, ("derivations_preamble", "derivations_baseline"))
        preamble, baseline = (_located(name, config) if name else None for name in names)
        report = check_pages(pages, preamble, strict=strict, baseline=baseline)
        for problem in report.unreadable:
            files[_absolute(problem.partition(": ")[0])].append(_Case("read", "fail", problem))
        for step in report.steps:
            if step.verdict == "proved" or step.in_baseline or step.fails(strict=True):
                files[_absolute(step.position.path)].append(_page_case(step, strict=strict))
    for module in dict.fromkeys(map(_absolute, _modules(paths))):
        files[module] += _module_cases(module)
    if not files:
        raise pytest.UsageError(f"--derivations: no step in {', '.join(map(str, paths))}")
    return files


def _page_case(step: Finding, *, strict: bool) -> _Case:
    at = step.position
    name = f"cell{at.cell}-" * bool(at.cell) + f"line{at.line}-col{at.column}"
    if step.in_baseline:
        return _Case(name, "known", describe(step), at.line)
    if step.fails(strict=strict):
        return _Case(name, "fail", describe(step), at.line)
    outcome: Literal["pass", "skip"] = "pass" if step.verdict == "proved" else "skip"
    return _Case(name, outcome, f"{step.verdict}: {step.message}", at.line)


def _modules(paths: Sequence[Path]) -> Iterator[Path]:
    """A module is run only if it is named, or if it plainly makes a derivation."""
    for path in paths:
        if path.suffix == ".py":
            yield path
        settings = settings_of(Project.around(path))
        for found in filterfalse(settings.excludes, walk(path, [".py"])):
            text = found.read_bytes() if found.is_file() else b""
            if b"derivations" in text and _MAKES_A_DERIVATION.search(text):
                yield found


def _module_cases(path: Path) -> Iterator[_Case]:
    from derivations.authoring.loading import load_file
    from derivations.cli.showing import step_lines

    try:
        records = load_file(path)
    except DerivationsError as error:
        yield _Case("load", "fail", str(error))
        return
    for record in records:
        claims = [step for step in record.steps if step.kind == "claim"]
        if not claims:
            yield _Case(record.name, "fail", f"{record.name} claims nothing")
        for step in claims:
            text = click.unstyle("\n".join(step_lines(step))).strip()
            yield _Case(f"{record.name}[{step.label}]", "fail" if step.failed else "pass", text)

"""One page's work, as it is handed to a worker, and what comes back."""

from __future__ import annotations

from dataclasses import dataclass, replace
from pathlib import Path

from derivations.checker.blocks import Source
from derivations.checker.findings import Finding
from derivations.checker.judging.page import judge_page
from derivations.checker.sources import read_file
from derivations.checker.sources.project import Aspect, Project
from derivations.terms.errors import DerivationsError


@dataclass(frozen=True)
class PageTask:
    path: Path
    project: Project
    preamble: Source | None
    judges: bool = True
    """If not, the page is only read, to learn what it includes."""


@dataclass(frozen=True)
class PageResult:
    findings: tuple[Finding, ...]
    included: tuple[Path, ...]
    looked_at: dict[tuple[Aspect, Path], str]
    """The fingerprint of each file that the reading opened, or looked for in vain."""
    problem: str = ""

    @property
    def is_repeatable(self) -> bool:
        """An internal fault may be the machine's, such as a lack of memory."""
        return not self.problem and all(each.code != "internal" for each in self.findings)


def carry_out(task: PageTask) -> PageResult:
    project = replace(task.project, looked_at={})
    findings: list[Finding] = []
    try:
        page = read_file(task.path, project, task.preamble)
    except DerivationsError as error:
        return PageResult((), (), {}, f"{task.path}: {error}")
    except Exception as error:  # A fault of ours must not cost the other files.
        return PageResult(
            (), (), {}, f"{task.path}: reading stopped on an internal error: {error!r}"
        )
    problem = ""
    if task.judges:
        try:
            findings.extend(judge_page(page.parts))
        except Exception as error:  # A fault of ours must not cost the other pages.
            problem = f"{task.path}: checking stopped on an internal error: {error!r}"
    return PageResult(tuple(findings), tuple(page.included), project.looked_at, problem)

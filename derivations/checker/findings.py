"""The finding on one step, as data, as JSON and in words."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from derivations.checker import codes
from derivations.checker.blocks import Position
from derivations.prover.verdict import Counterexample

Outcome = Literal[
    "proved", "refuted", "undecided", "defined", "given", "unread", "error", "skipped"
]
Paint = Callable[[str, str], str]
"""Colours a text by its role: a verdict, "place" or "faint"."""

_EXCERPT_WIDTH = 88


class Correction(NamedTuple):
    """One small change after which a refuted step is proved."""

    words: str
    latex: str
    """Of the whole step, as repaired."""
    position: Position | None
    """What is to change, where the source is near enough to the reading to tell."""
    side: str
    kind: str


@dataclass(frozen=True)
class Finding:
    """One step of a page, and its verdict."""

    position: Position
    """From its relation sign to the end of its right side."""
    verdict: Outcome
    message: str = ""
    read_as: str = ""
    """LaTeX of the step as it was understood."""
    hypotheses: tuple[str, ...] = ()
    conditions: tuple[str, ...] = ()
    counterexample: Counterexample | None = None
    warning: bool = False
    """It passed as a definition or a premise, and may be a claim. The message says why."""
    code: str = ""
    """The kind of finding, from `codes`. Left out, it is the usual one of the verdict."""
    written: str = ""
    """LaTeX of the step as the page has it, with its macros expanded."""
    repair: Correction | None = None
    repeats_slip: bool = False
    """It fails through the same wrong row as the link before it."""
    in_baseline: bool = False

    def __post_init__(self) -> None:
        object.__setattr__(self, "code", self.code or codes.USUAL[self.verdict])

    @property
    def meaning(self) -> str:
        """What its code means, in a line."""
        return codes.CODES[self.code].meaning

    @property
    def needs_attention(self) -> bool:
        """A `given` does, so that no claim passes as a hypothesis unseen."""
        return self.verdict == "given" or self.fails(strict=True)

    def __str__(self) -> str:
        return describe(self)

    def fails(self, *, strict: bool = False) -> bool:
        if self.in_baseline:
            return False
        if self.verdict in ("refuted", "error"):
            return True
        return strict and (self.warning or self.verdict in ("undecided", "unread"))

    def as_json(self) -> dict[str, object]:
        position, example = self.position, self.counterexample
        return {
            "path": position.path,
            **({"cell": position.cell} if position.cell else {}),
            "line": position.line,
            "column": position.column,
            "end_line": position.end_line,
            "end_column": position.end_column,
            "verdict": self.verdict,
            "code": self.code,
            "read_as": self.read_as,
            "hypotheses": list(self.hypotheses),
            "conditions": list(self.conditions),
            "counterexample": dict(example.values) if example else None,
            "sides": {"left": example.left, "right": example.right} if example else None,
            "message": self.message,
            "warning": self.warning,
            "repaired": self.repair.latex if self.repair else None,
            "in_baseline": self.in_baseline,
        }


def internal_fault(position: Position, error: Exception) -> Finding:
    """A fault of ours, which must cost only the step that it is met in."""
    message = f"checking it stopped on an internal error, {error!r}: please report it"
    return Finding(position, "unread", message, code="internal")


def unpainted(text: str, role: str) -> str:
    return text


def printable(text: str) -> str:
    """On one line, and with nothing that a terminal would take for a command."""
    return re.sub("[\0-\x1f\x7f-\x9f\ud800-\udfff\u202a-\u202e]", " ", text)


def describe(finding: Finding, paint: Paint = unpainted, *, verbose: bool = False) -> str:
    place, verdict = printable(str(finding.position)), finding.verdict
    code = f"[{finding.code}]" + " (in the baseline)" * finding.in_baseline
    heading = [paint(place + ":", "place"), paint(verdict, verdict), printable(finding.message)]
    lines = [" ".join(filter(None, [*heading, paint(code, "faint")])), *_excerpt(finding, paint)]
    details = details_of(finding, verbose=verbose)
    return "\n".join(lines + [f"    {paint(key + ':', 'faint')} {text}" for key, text in details])


def details_of(finding: Finding, *, verbose: bool = False) -> list[tuple[str, str]]:
    shows_reading = verbose or finding.verdict in ("refuted", "undecided")
    details = [
        ("read as", finding.read_as if shows_reading else ""),
        ("assuming", ";  ".join(finding.hypotheses) if shows_reading else ""),
        ("provided", ";  ".join(finding.conditions) if shows_reading else ""),
        ("counterexample", str(finding.counterexample or "")),
    ]
    if repair := finding.repair:
        details.append(("repair", repair.words if repair.words != finding.message else ""))
        details.append(("repaired", repair.latex))
    return [(key, printable(text)) for key, text in details if text]


def _excerpt(finding: Finding, paint: Paint) -> list[str]:
    """The source line, cut to fit, and a mark under the repair or else the relation sign."""
    repair = finding.repair and finding.repair.position
    at = repair or finding.position
    line, column = at.source_line, at.column - 1
    start = max(0, min(column - _EXCERPT_WIDTH // 3, len(line) - _EXCERPT_WIDTH))
    end = start + _EXCERPT_WIDTH
    before = "…" * (start > 0) + printable(line[start:column]).lstrip()
    after = printable(line[column:end]).rstrip()
    width = min(at.end_column - at.column, len(after)) if at.end_line == at.line else len(after)
    mark = paint("^" * (width if repair else 1), finding.verdict)
    number = str(at.line) if at.line != finding.position.line else ""
    bar = paint("|", "faint")
    return [
        f"{number:>3} {bar} {before}{after}{'…' * (end < len(line))}",
        f"{' ' * len(number):>3} {bar} {' ' * len(before)}{mark}",
    ]

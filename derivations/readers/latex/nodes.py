"""The nodes of the syntax tree, and how to cut, walk and spell a run of them."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from derivations.readers.latex import vocabulary as v


@dataclass(frozen=True)
class Node:
    kind: str
    text: str
    arguments: tuple[Run, ...] = ()
    scripts: tuple[tuple[str, Run], ...] = ()
    """Each is `_` or `^` with its content. A prime is a superscript."""
    at: int = field(default=0, compare=False)
    end: int = field(default=0, compare=False)

    @property
    def bare(self) -> Node:
        return replace(self, scripts=())

    def script(self, sign: str) -> Run | None:
        return next((run for own, run in self.scripts if own == sign), None)


Run = tuple[Node, ...]
PRIME: Run = (Node("OTHER", "'"),)


def split(run: Run, *marks: str) -> list[Run]:
    parts: list[list[Node]] = [[]]
    for node in run:
        if node.text in marks and node.kind in ("MARK", "TIMES"):
            parts.append([])
        else:
            parts[-1].append(node)
    return [tuple(part) for part in parts]


def walk(run: Run) -> Iterator[Run]:
    """The run, and each one inside it."""
    yield run
    for node in run:
        for inner in (*node.arguments, *(script for _, script in node.scripts)):
            yield from walk(inner)


def spell(run: Run) -> str:
    """LaTeX that is the same for all ways to type the same thing."""
    pieces = []
    for node in run:
        inner = [spell(argument) for argument in node.arguments]
        if node.kind == "OPEN":
            gap = " " * node.text[-1].isalpha()
            pieces.append(node.text + gap + inner[0] + v.BRACKETS.get(node.text, "|"))
        elif node.kind == "INTEGRAL":
            limits = spell((Node("OTHER", node.text, scripts=node.scripts),))
            pieces.append(f"{limits} {inner[0]} d{inner[1]}")
            continue
        elif node.kind == "WORD":
            pieces.append(rf"\mathrm{{{node.text}}}")
        else:
            pieces.append(node.text + "".join(f"{{{argument}}}" for argument in inner))
        for sign, script in node.scripts:
            pieces[-1] += "'" if script == PRIME else f"{sign}{{{spell(script)}}}"
    return "".join(p + " " if p[0] == "\\" and p[-1].isalpha() else p for p in pieces).strip()


def bracketed(run: Run, bracket: str = "(") -> Node:
    return Node("OPEN", bracket, (run,), at=run[0].at, end=run[-1].end)


def is_grouping(node: Node | None) -> bool:
    return node is not None and node.kind == "OPEN" and node.text in v.GROUPING

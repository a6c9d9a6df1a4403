"""The nodes of the syntax tree, and how to cut, walk and spell a run of them."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from derivations.readers.latex import vocabulary as v


@dataclass(slots=True, eq=False)
class Node:
    """Never changed once it is made, so that what is worked out from it can be kept with it."""

    kind: str
    text: str
    arguments: tuple[Run, ...] = ()
    scripts: tuple[tuple[str, Run], ...] = ()
    """Each is `_` or `^` with its content. A prime is a superscript."""
    at: int = 0
    end: int = 0
    guessed: str = ""
    """The undefined command that it is taken to stand for."""
    inside: tuple[Run, ...] = field(init=False, repr=False)
    """Each run in its arguments and scripts, however deep."""
    named: Any = field(init=False, repr=False)
    """Where `name_of` keeps its answer."""
    _spelt: str = field(init=False, repr=False)
    _hash: int = field(init=False, repr=False)

    def __post_init__(self) -> None:
        self._hash = hash((self.kind, self.text, self.arguments, self.scripts))
        self._spelt, self.named, self.inside = "", ..., ()
        for run in self.arguments:
            self.inside += (*walk(run),)
        for _, run in self.scripts:
            self.inside += (*walk(run),)

    def __eq__(self, other: object) -> bool:
        """Wherever they stand."""
        if not isinstance(other, Node) or self._hash != other._hash:
            return False
        own = self.kind, self.text, self.arguments, self.scripts
        return own == (other.kind, other.text, other.arguments, other.scripts)

    def __hash__(self) -> int:
        return self._hash

    @property
    def bare(self) -> Node:
        if not self.scripts:
            return self
        return Node(self.kind, self.text, self.arguments, (), self.at, self.end)

    def script(self, sign: str) -> Run | None:
        for own, run in self.scripts:
            if own == sign:
                return run
        return None


Run = tuple[Node, ...]
PRIME: Run = (Node("OTHER", "'"),)


def split(run: Run, *marks: str) -> list[Run]:
    parts, start = [], 0
    for k, node in enumerate(run):
        if node.text in marks and node.kind in ("MARK", "TIMES"):
            parts.append(run[start:k])
            start = k + 1
    parts.append(run[start:])
    return parts


def walk(run: Run) -> list[Run]:
    """The run, and each one inside it."""
    found = [run]
    for node in run:
        found += node.inside
    return found


def spell(run: Run) -> str:
    """LaTeX that is the same for all ways to type the same thing."""
    return "".join([node._spelt or _spelt(node) for node in run]).strip()


def _spelt(node: Node) -> str:
    inner = [spell(argument) for argument in node.arguments]
    if node.kind == "OPEN":
        gap = " " * node.text[-1].isalpha()
        text = node.text + gap + inner[0] + v.BRACKETS.get(node.text, "|")
    elif node.kind == "INTEGRAL":
        text = f"{spell((Node('OTHER', node.text, scripts=node.scripts),))} {inner[0]} d{inner[1]}"
    elif node.kind == "WORD":
        text = rf"\mathrm{{{node.text}}}"
    else:
        text = node.text + "".join([f"{{{argument}}}" for argument in inner])
    for sign, script in node.scripts if node.kind != "INTEGRAL" else ():
        text += "'" if script == PRIME else f"{sign}{{{spell(script)}}}"
    node._spelt = text + " " if text[:1] == "\\" and text[-1].isalpha() else text
    return node._spelt


def bracketed(run: Run, bracket: str = "(") -> Node:
    return Node("OPEN", bracket, (run,), at=run[0].at, end=run[-1].end)


def is_grouping(node: Node | None) -> bool:
    return node is not None and node.kind == "OPEN" and node.text in v.GROUPING

"""A module's text: a heading, the code written for it, and the runtime that this calls."""

from __future__ import annotations

import ast
import sys
import textwrap
from functools import cache
from importlib.resources import files

_RUNTIME = (
    *((f"{__package__}.runtime", module) for module in ("search", "spectrum", "checks", "wide")),
    ("numeric", "_measurements"),
)
WIDTH = 100


@cache
def _definitions() -> dict[str, tuple[str, set[str]]]:
    """The text of each thing that the runtime defines or imports, and the names that it uses."""
    found: dict[str, tuple[str, set[str]]] = {}
    for package, module in _RUNTIME:
        text = (files(package) / f"{module}.py").read_text(encoding="utf-8")
        lines, name = text.split("\n"), ""
        for node in ast.parse(text).body[1:]:
            source = "\n".join(lines[node.lineno - 1 : node.end_lineno])
            if isinstance(node, ast.Import | ast.ImportFrom):
                if not source.startswith(("from derivations.", "from numeric.")):
                    start = source.partition("import ")[0]
                    for alias in node.names:
                        line = f"{start}import {ast.unparse(alias)}"
                        found[alias.asname or alias.name] = line, set()
            elif isinstance(node, ast.Expr):
                found[name] = f"{found[name][0]}\n{source}", found[name][1]
            else:
                name = getattr(node, "name", source.split()[0].rstrip(":"))
                found[name] = source, _names(node)
    return found


def _names(node: ast.AST) -> set[str]:
    return {part.id for part in ast.walk(node) if isinstance(part, ast.Name)}


def reserved() -> set[str]:
    """The names that no variable may take."""
    return {*_definitions(), "solve", "float", "max", "sum"}


def docstring(paragraphs: list[str], indent: str = "") -> str:
    """Any text, as a string literal that stays one."""

    def escaped(line: str) -> str:
        return "".join('\\"' if c == '"' else c if c == "'" else repr(c)[1:-1] for c in line)

    blocks = [
        "\n".join(
            indent + escaped(piece)
            for line in paragraph.split("\n")
            for piece in textwrap.wrap(line, WIDTH - 8)
        )
        for paragraph in paragraphs
        if paragraph.strip()
    ]
    text = "\n\n".join(blocks).lstrip()
    return f'{indent}"""{text}\n{indent}"""'


def module_text(heading: list[str], code: str, closing: str = "") -> str:
    """The closing lines come after the runtime, and so can call it on import."""
    definitions = _definitions()
    wanted = {"annotations", *_names(ast.parse(f"{code}\n{closing}"))} & definitions.keys()
    while more := {n for name in wanted for n in definitions[name][1] if n in definitions} - wanted:
        wanted |= more
    texts = list(dict.fromkeys(text for name, (text, _) in definitions.items() if name in wanted))
    imports = [text for text in texts if text.startswith(("import ", "from "))]
    groups: list[list[str]] = [[], [], []]
    for line in sorted(imports, key=lambda line: (line.startswith("from"), line)):
        package = line.split()[1].partition(".")[0]
        groups[(package != "__future__") + (package not in sys.stdlib_module_names)].append(line)
    head = "\n\n".join([docstring(heading), *("\n".join(group) for group in groups if group)])
    runtime = (text for text in texts if text not in imports)
    return "\n\n\n".join([head, code, *runtime, closing]).rstrip() + "\n"

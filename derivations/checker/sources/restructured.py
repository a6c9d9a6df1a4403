"""reStructuredText: `math` directives and roles.

Before docutils sees the text, every directive is renamed to one of ours. So Sphinx's directives
are understood without Sphinx, and none can include or run anything.
"""

from __future__ import annotations

import re
from typing import Any

from docutils import frontend, nodes, utils
from docutils.parsers.rst import Directive, Parser, directives
from docutils.parsers.rst.states import Inliner

from derivations.checker.blocks import Source
from derivations.checker.sources.page import SourcePage, plain, rows
from derivations.terms.errors import TooLarge
from derivations.terms.lexer import GAP, lex

_MAX_LINE = 10_000
_OURS = "ð"
_INTERPRETED = re.compile(
    r"``.{1,500}?``(?!`)|(?::(?P<role>\w+):)?`(?P<text>[^`]+)`(?::(?P<after>\w+):)?"
)
_MARKER = re.compile(
    r"(\.\. +(?:\|[^|\n]+\| +)?)(derivations *::?|[\w:+.-]{1,80} ?::(?=\s|\Z))", re.IGNORECASE
)
_NOT_PROSE = re.compile(
    r"code|code-block|code-cell|sourcecode|parsed-literal|raw|highlight|doctest|test\w+|plot"
    r"|ipython|jupyter-\w+|graphviz|tikz|mermaid|csv-table"
)


class _Found(nodes.Element):
    """Prose, or a `math` or `derivations` directive, with the number of its first line."""


class _AnyDirective(Directive):
    has_content = True

    def run(self) -> list[nodes.Node]:
        marker = _MARKER.search(self.state.document["lines"][self.lineno - 1])
        name = marker[2].rstrip(": ").lower() if marker else ""
        if name in ("math", "derivations"):
            lines = [(number, line) for _, number, line in self.content.xitems()]
            return [_Found(name=name, lines=lines, first=self.lineno - 1)]
        if _NOT_PROSE.fullmatch(name):
            return []
        body = nodes.container()
        self.state.nested_parse(self.content, self.content_offset, body)
        return [body]


directives.register_directive(_OURS, _AnyDirective)


class _Prose(Inliner):
    """Keeps a paragraph as it is. docutils would take quadratic time, and lose the positions."""

    def init_customizations(self, settings: object) -> None:
        pass

    def adjust_uri(self, uri: str) -> str:
        return uri

    def parse(self, text: str, lineno: int, memo: Any, parent: Any) -> tuple[list[Any], list[Any]]:
        return [_Found(name="prose", text=text, first=lineno - 1)], []


def read(page: SourcePage, source: Source) -> None:
    text = plain(source.text).replace(GAP, " ")
    lines = text.split("\n")
    default_role = "math" if re.search(r"\.\. +default-role:: +math", text) else None
    for node in _parse(text, lines).findall(_Found):
        start = source.line_starts[min(node["first"], len(lines) - 1)]
        if node["name"] == "prose":
            for match in _INTERPRETED.finditer(node["text"]):
                if match["text"] and (match["role"] or match["after"] or default_role) == "math":
                    first_line = match["text"].partition("\n")[0]
                    start = max(start, text.find(first_line, start, start + _MAX_LINE))
                    page.maths(source, [*lex(match["text"], start)], display=False)
            continue
        body = _in_place(lines, node["first"], node["lines"])
        if node["name"] == "math":
            page.maths(source, [*lex(rows(body), start)], display=True)
        else:
            mark = "derivations:"
            page.comment(source, mark + body[len(mark) :], start)


def _parse(text: str, lines: list[str]) -> nodes.document:
    settings = frontend.get_default_settings(Parser)
    settings.report_level = settings.halt_level = 5
    settings.file_insertion_enabled = settings.raw_enabled = False
    document = utils.new_document("page", settings)
    document["lines"] = lines
    longest = max(range(len(lines)), key=lambda number: len(lines[number]))
    if len(lines[longest]) > _MAX_LINE:
        raise TooLarge(f"line {longest + 1} exceeds {_MAX_LINE:,} characters")
    renamed = _MARKER.sub(lambda match: match[1] + f"{_OURS}:: ".ljust(len(match[2])), text)
    try:
        Parser(inliner=_Prose()).parse(renamed, document)
    except RecursionError:
        raise TooLarge("its blocks are nested too deeply") from None
    return document


def _in_place(lines: list[str], first: int, content: list[tuple[int, str]]) -> str:
    """The source from line `first` on, with gaps for all but the content of a directive."""
    kept = {number: line.strip() for number, line in content}
    result = []
    for number in range(first, max(kept, default=first) + 1):
        words = r"\s+".join(map(re.escape, kept.get(number, "").split()))
        line = lines[number]
        start = _MARKER.search(line) if number == first else None
        found = re.compile(words).search(line, start.end() if start else 0)
        begin, end = found.span() if found else (0, 0)
        result.append((GAP * begin + line[begin:end]).ljust(len(line), GAP))
    return "\n".join(result)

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

from derivations.checker.blocks import LabelReference, ListPlace, Source
from derivations.checker.sources.page import CODE_DIRECTIVE, SourcePage, label_option, plain, rows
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


class _Found(nodes.Element):
    """Prose, a `math` or `derivations` directive, or the boundary of another, with its line."""


class _AnyDirective(Directive):
    has_content = True

    def run(self) -> list[nodes.Node]:
        marker = _MARKER.search(self.state.document["lines"][self.lineno - 1])
        name = marker[2].rstrip(": ").lower() if marker else ""
        if name in ("math", "derivations"):
            lines = [(number, line) for _, number, line in self.content.xitems()]
            return [_Found(name=name, lines=lines, first=self.lineno - 1)]
        if CODE_DIRECTIVE.fullmatch(name):
            return []
        body = nodes.container()
        self.state.nested_parse(self.content, self.content_offset, body)
        last = self.lineno + self.block_text.rstrip().count("\n") - 1
        opens = _Found(name="boundary", kind=name, opens=True, first=self.lineno - 1)
        return [opens, body, _Found(name="boundary", kind=name, opens=False, first=last)]


directives.register_directive(_OURS, _AnyDirective)


class _WholeParagraphs(Inliner):
    """Keeps a paragraph as it is. docutils would take quadratic time, and lose the positions."""

    def init_customizations(self, settings: object) -> None:
        pass

    def adjust_uri(self, uri: str) -> str:
        return uri

    def parse(self, text: str, lineno: int, memo: Any, parent: Any) -> tuple[list[Any], list[Any]]:
        return [_Found(name="prose", text=text, first=lineno - 1)], []


def read(page: SourcePage, source: Source) -> None:
    read_part(page, source, plain(source.text), 0)


def read_part(page: SourcePage, source: Source, text: str, first_line: int) -> None:
    """Read `text`, which is whole lines of the source."""
    text = text.replace(GAP, " ")
    lines = text.split("\n")
    default_role = "math" if re.search(r"\.\. +default-role:: +math", text) else None
    for node in _parse(text, lines).findall(_Found):
        start = source.line_starts[first_line + min(node["first"], len(lines) - 1)]
        if node["name"] == "prose":
            if place := _list_place(node):
                page.list_break(place)
            page.paragraph(_heading_level(node))
            _prose(page, source, node["text"], start, default_role)
            page.paragraph()
        elif node["name"] == "boundary":
            page.boundary(source, start, node["kind"], opens=node["opens"])
        elif node["name"] == "math":
            body = _in_place(lines, node["first"], node["lines"])
            page.maths(source, [*lex(rows(body), start)], display=True, label=label_option(body))
        else:
            mark, body = "derivations:", _in_place(lines, node["first"], node["lines"])
            page.comment(source, mark + body[len(mark) :], start)


def _list_place(node: nodes.Element) -> ListPlace | None:
    paragraph = node.parent
    if not isinstance(paragraph.parent, nodes.list_item):
        return "after"
    return "item" if paragraph.parent[0] is paragraph else None


def _heading_level(node: nodes.Element) -> int:
    level = 0
    above: nodes.Element | None = node.parent if isinstance(node.parent, nodes.title) else None
    while above is not None:
        level, above = level + isinstance(above, nodes.section), above.parent
    return level


def _prose(page: SourcePage, source: Source, text: str, start: int, default: str | None) -> None:
    done = 0
    for match in _INTERPRETED.finditer(text):
        role = match["text"] and (match["role"] or match["after"] or default)
        if role in ("math", "eq", "numref"):
            page.prose(source, start, text[done : match.start()])
            first_line, done = match["text"].partition("\n")[0], match.end()
            start = max(start, source.text.find(first_line, start, start + _MAX_LINE))
            if role == "math":
                page.maths(source, [*lex(match["text"], start)], display=False)
            else:
                page.prose(source, start, LabelReference(match["text"]))
    page.prose(source, start, text[done:])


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
        Parser(inliner=_WholeParagraphs()).parse(renamed, document)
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

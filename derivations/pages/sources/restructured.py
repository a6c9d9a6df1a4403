"""reStructuredText: `math` directives and roles.

Before docutils sees the text, every directive is renamed to one of ours. So Sphinx's directives
are understood without Sphinx, and none can include or run anything.
"""

from __future__ import annotations

import re

from docutils import frontend, nodes, utils
from docutils.parsers.rst import Directive, Parser, directives

from derivations.pages.blocks import Source
from derivations.pages.sources.page import Page, plain, rows
from derivations.terms.errors import TooLarge
from derivations.terms.reading.macros import GAP, tokenize

_OURS = "ð"
_MARKER = re.compile(
    r"(\.\. +(?:\|[^|\n]+\| +)?)(derivations *::?|[\w:+.-]{1,80} ?::(?=\s|\Z))", re.IGNORECASE
)
_NOT_PROSE = re.compile(
    r"code|code-block|code-cell|sourcecode|parsed-literal|raw|highlight|doctest|test\w+|plot"
    r"|ipython|jupyter-\w+|graphviz|tikz|mermaid|csv-table"
)


class _Found(nodes.Element):
    """A `math` or `derivations` directive: its name, and its lines by number."""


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


def read(page: Page, source: Source) -> None:
    text = plain(source.text).replace(GAP, " ")
    lines = text.split("\n")
    bare_role_is_math = re.search(r"\.\. +default-role:: +math", text)
    at = 0
    for node in _parse(text, lines).findall(nodes.Element):
        if isinstance(node, _Found):
            start = source.line_starts[node["first"]]
            body = _in_place(lines, node["first"], node["lines"])
            if node["name"] == "math":
                page.maths(source, [*tokenize(rows(body), start)], display=True)
            else:
                mark = "derivations:"
                page.comment(source, re.sub(f"^{GAP}{{{len(mark)}}}", mark, body), start)
        elif isinstance(node, nodes.math) or (
            bare_role_is_math and isinstance(node, nodes.title_reference)
        ):
            # docutils knows only the line on which the paragraph starts.
            formula = node.rawsource.partition("`")[2].rpartition("`")[0]
            line = min(utils.get_source_line(node)[1] or 1, len(lines))
            at = max(at, source.line_starts[line - 1])
            at = max(at, text.find(formula.partition("\n")[0], at, at + 10_000))
            page.maths(source, [*tokenize(formula, at)], display=False)


def _parse(text: str, lines: list[str]) -> nodes.document:
    settings = frontend.get_default_settings(Parser)
    settings.report_level = settings.halt_level = 5
    settings.file_insertion_enabled = settings.raw_enabled = False
    document = utils.new_document("page", settings)
    document["lines"] = lines
    longest = max(range(len(lines)), key=lambda number: len(lines[number]))
    if len(lines[longest]) > settings.line_length_limit:
        raise TooLarge(f"line {longest + 1} exceeds {settings.line_length_limit:,} characters")
    renamed = _MARKER.sub(lambda match: match[1] + f"{_OURS}:: ".ljust(len(match[2])), text)
    try:
        Parser().parse(renamed, document)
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

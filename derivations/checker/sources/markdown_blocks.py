"""Which lines of a Markdown text are code, quotes, headings, fenced maths or directives."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from markdown_it import MarkdownIt
from mdit_py_plugins.admon import admon_plugin
from mdit_py_plugins.deflist import deflist_plugin

from derivations.checker.sources.page import CODE_DIRECTIVE, is_statement

_MAX_FENCE_DEPTH = 8
_MATH_FENCE = re.compile(r"math\b|\{\.?math\}")
_DIRECTIVE_FENCE = re.compile(r"\{(?:=(?=(?:la)?tex))?([A-Za-z][\w:-]*)[\s,}]")
_PROSE_CHUNKS = ("block", "block2", "asis", "tex", "latex")
_LETTERED_ITEM = re.compile(
    r"(?m)^( *)(?:\(?(?:[a-z#]|[ivx]{2,4}|@\w*)[.)]|\(?[A-Z]\)|\(\d+\))(?= )"
)


def stretches(text: str, path: str) -> Iterator[Stretch]:
    # The commonest block that only looks like code is a MkDocs tab or a footnote's body.
    outline = re.sub(r"(?m)^( *)(?:===(?= +\")|\[\^[^]\s]+\]:)", r"\1!!! note", text)
    outline = _LETTERED_ITEM.sub(r"\g<1>1.", outline)
    parser = _parser(indented_code=not path.lower().endswith(".txt"))
    return _layout(parser, outline, has_chunks=path.lower().endswith((".rmd", ".qmd")))


@cache
def _parser(*, indented_code: bool) -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"maxNesting": 100}).use(admon_plugin).use(deflist_plugin)
    return parser.disable(
        ["inline", "html_block", "reference", *([] if indented_code else ["code"])]
    )


class Stretch(NamedTuple):
    """Lines of one kind: code, math, quote, heading, rst, include, or a directive's boundary."""

    kind: str
    first: int
    past: int
    detail: str = ""


def _layout(
    parser: MarkdownIt, text: str, has_chunks: bool, first: int = 0, depth: int = 0
) -> Iterator[Stretch]:
    """With `has_chunks`, a fence such as `{name}` is code in a language, not a directive."""
    for token, following in pairwise([*(tokens := parser.parse(text)), *tokens[:1]]):
        start, end = (first + line for line in token.map or (0, 0))
        info = token.info.strip() if token.type == "fence" else ""
        name = directive[1].lower() if (directive := _DIRECTIVE_FENCE.match(info)) else ""
        body_end = start + 1 + token.content.count("\n")
        is_prose = not has_chunks or is_statement(name) or name in _PROSE_CHUNKS
        if token.type == "blockquote_open":
            yield Stretch("quote", start, end)
        elif token.type == "heading_open":
            if token.markup[0] == "#" or not re.search(r"[\n$\\]", following.content):
                yield Stretch("heading", start, end, token.tag[1])
        elif _MATH_FENCE.match(info):
            yield Stretch("math", start, end)
        elif name == "include":
            yield Stretch("include", start, end, info.partition("}")[2].strip())
        elif name and is_prose and not CODE_DIRECTIVE.fullmatch(name):
            yield Stretch("opens", start, start + 1, name)
            if name == "eval-rst":
                yield Stretch("rst", start + 1, body_end)
            elif depth < _MAX_FENCE_DEPTH:
                yield from _layout(parser, token.content, has_chunks, start + 1, depth + 1)
            yield Stretch("closes", body_end, end, name)
        elif token.type in ("fence", "code_block"):
            yield Stretch("code", start, end)

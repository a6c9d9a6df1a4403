"""Markdown, as GitHub, Jupyter, MkDocs, MyST, Pandoc and Quarto write its maths.

markdown-it says which lines are code or quoted. The maths is found in the text itself, because
to Markdown a line of a display may look like a list item, a heading's underline or code.
"""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from markdown_it import MarkdownIt
from mdit_py_plugins.admon import admon_plugin
from mdit_py_plugins.deflist import deflist_plugin

from derivations.checker.blocks import Source
from derivations.checker.sources.page import (
    DISPLAY_ENVIRONMENT,
    INNER_ENVIRONMENT,
    SourcePage,
    gaps,
    plain,
    rows,
)
from derivations.readers.latex.macros import DEFINERS
from derivations.terms.lexer import GAP, Stream, lex

_MAX_FENCE_DEPTH = 8
_MATH_FENCE = re.compile(r"math\b|\{\.?math\}")
_PROSE_FENCE = re.compile(
    r"\{(=(la)?tex|prf:\w+|admonition|attention|card|caution|danger|div|dropdown|error|exercise"
    r"|hint|important|margin|note|proof|seealso|sidebar|solution|tab-item|tab-set|tip|topic"
    r"|toggle|warning)\}"
)
_FRONT_MATTER = re.compile(r"---[ \t]*\n[\w#].*?\n(?:---|\.\.\.)[ \t]*$", re.DOTALL | re.MULTILINE)
_DEFINER = "(?:" + "|".join(map(re.escape, sorted(DEFINERS))) + ")(?![A-Za-z])"
_OPENER = re.compile(
    rf"""(?P<comment><!---*)
    | (?P<percent>^%\ *derivations\ *:.*)
    | (?P<include>\{{\{{<\ *include\ +(?P<file>[^\s>]+)\ *>\}}\}})
    | (?P<code><(?P<tag>pre|code|script|style)(?:\ [^<>]*)?>|\{{%\ *highlight\b)
    | (?P<role>\{{math\}}`|\$`)
    | (?P<span>`+)
    | (?P<colons>:::\ ?\{{math\}})
    | (?P<environment>\\begin\ *\{{(?P<name>{DISPLAY_ENVIRONMENT}|{INNER_ENVIRONMENT})\}})
    | (?P<display>\$\$|\\\\?\[)
    | (?P<inline>\$|\\\\?\()
    | (?P<definition>{_DEFINER})
    | \\.
    """,
    re.VERBOSE | re.MULTILINE,
)
_CLOSERS = {"$$": "$$", r"\[": r"\]", r"\\[": r"\\]", "$": "$", r"\(": r"\)", r"\\(": r"\\)"}
_PROSE_AFTER_BLANK = re.compile(
    r"\n[ \t\0]*\n[ \t\0]*(?:\#+\ |```|[*_]*[A-Za-z]{2,}[,:.*]*(?:\ +[A-Za-z$]|\ *\n))"
)
_ESCAPE = re.compile(
    r"(?P<kept>\\(?:text\w*|mathrm|operatorname)\{[^{}]*\}|\\\\)|\\(?P<mark>[_*])"
    r"|&(?P<entity>lt|gt|amp|nbsp);"
)
_ENTITIES = {"lt": "<", "gt": ">", "amp": "&", "nbsp": " "}
_COMMENT = re.compile(r"<!---*((?:(?!<!--).)*?)-->", re.DOTALL)


def read(page: SourcePage, source: Source) -> None:
    _MarkdownScanner(page, source).read()


@cache
def _parser(*, indented_code: bool) -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"maxNesting": 100}).use(admon_plugin).use(deflist_plugin)
    return parser.disable(
        ["inline", "html_block", "reference", *([] if indented_code else ["code"])]
    )


def _layout(
    parser: MarkdownIt, text: str, first: int = 0, depth: int = 0
) -> Iterator[tuple[str, int, int]]:
    """Each "code", "math" or "quote" block, with its first line and the line after its last."""
    for token in parser.parse(text):
        start, end = (first + line for line in token.map or (0, 0))
        info = token.info.strip()
        if token.type == "blockquote_open":
            yield "quote", start, end
        elif token.type == "fence" and _MATH_FENCE.match(info):
            yield "math", start, end
        elif token.type == "fence" and _PROSE_FENCE.match(info) and depth < _MAX_FENCE_DEPTH:
            yield "code", start, start + 1
            yield from _layout(parser, token.content, start + 1, depth + 1)
            yield "code", start + 1 + token.content.count("\n"), end
        elif token.type in ("fence", "code_block"):
            yield "code", start, end


class _MarkdownScanner:
    """Walks through one file or cell."""

    def __init__(self, page: SourcePage, source: Source) -> None:
        self.page = page
        self.source = source
        text = plain(source.text)
        self.front_matter = found.end() if (found := _FRONT_MATTER.match(text)) else 0
        # The commonest block that only looks like code is a MkDocs tab or a footnote's body.
        outline = re.sub(r"(?m)^( *)(?:===(?= +\")|\[\^[^]\s]+\]:)", r"\1!!! note", text)
        parser = _parser(indented_code=not source.path.lower().endswith(".txt"))
        lines, starts = text.split("\n"), source.line_starts
        self.blocks: list[tuple[int, int, str]] = []
        self.quote_marks: dict[int, list[int]] = defaultdict(list)
        """By line, the offsets of the signs that Markdown takes for quoting."""
        for kind, first, last in _layout(parser, outline):
            if kind == "quote":
                for number in range(first, min(last, len(lines))):
                    if mark := re.match(r"[\s\0\d.)*+-]*>", lines[number]):
                        self.quote_marks[number].append(starts[number] + mark.end() - 1)
                        lines[number] = lines[number].replace(">", GAP, 1)
            elif first < last:
                self.blocks.append((starts[first], starts[last] - 1, kind))
        self.text = "\n".join(lines)
        self.breaks = [match.start() for match in re.finditer(r"\n[ \t\0]*(?=\n)", self.text)]
        self.absent: set[str] = set()

    def read(self) -> None:
        for definition in re.finditer(_DEFINER, self.text[: self.front_matter]):
            self._definition(definition)
        at = self.front_matter
        for start, end, kind in [*self.blocks, (len(self.text), len(self.text), "code")]:
            while at < start and (opener := _OPENER.search(self.text, at, start)):
                at = max(opener.end(), self._take(opener))
            if at <= start and kind == "math":
                self._math_fence(start, end)
            if at <= start:
                at = end

    def _take(self, opener: re.Match[str]) -> int:
        """Read what `opener` opens, and return the offset after it."""
        start = opener.end()
        match opener.lastgroup:
            case "comment":
                return self._comment(opener)
            case "percent":
                self.page.comment(self.source, opener[0], opener.start())
            case "include":
                with self.page.faults_unread(self.source, opener.start()):
                    self.page.include(self.source, [opener["file"].strip("\"'")], read)
            case "code":
                return self._find(f"</{opener['tag']}>" if opener["tag"] else "endhighlight", start)
            case "span":
                closer = re.compile(f"(?<!`){opener[0]}(?!`)")
                span = closer.search(self.text, start, self._paragraph_end(start))
                return span.end() if span else start
            case "role":
                end = self.text.find("`", start, self._paragraph_end(start))
                if end >= 0:
                    self._maths(self.text[start:end], start, display=False)
                return end + 1 + (opener[0] == "$`" and self.text.startswith("`$", end))
            case "colons":
                end = self._find(":::", start)
                self._maths(rows(self.text[start : max(start, end)]), start, display=True)
                return end
            case "environment" | "display":
                return self._display(opener)
            case "inline":
                return self._inline(opener)
            case "definition":
                return self._definition(opener)
        return start

    def _comment(self, opener: re.Match[str]) -> int:
        start = opener.end()
        end = self._find("-->", opener.start() + 2)
        if end < 0:
            self.page.error(self.source, opener.start(), "this comment is never closed: add -->")
            return len(self.text)
        self.page.comment(self.source, self.text[start:end].rstrip("-"), start)
        return end + 3

    def _display(self, opener: re.Match[str]) -> int:
        name = opener["name"]
        closer = rf"\end{{{name}}}" if name else _CLOSERS[opener[0]]
        start = opener.end()
        end = self._closer(opener[0], closer, start, len(self.text))
        if end < 0 or _PROSE_AFTER_BLANK.search(self.text, start, end):
            # A lone `\[` is more often an escaped bracket than a display.
            line = self.text[start : start + 200].partition("\n")[0]
            if "[" not in opener[0] or "=" in line or not line.strip():
                message = f"this display is never closed: add {closer}"
                self.page.unread(self.source, opener.start(), message)
            return start
        after = end + len(closer)
        if name:
            start, end = opener.start(), after
        self._escaped_maths(opener[0], start, end, display=True)
        return after

    def _inline(self, opener: re.Match[str]) -> int:
        start, closer = opener.end(), _CLOSERS[opener[0]]
        end = self._closer(opener[0], closer, start, self._paragraph_end(start))
        if end < 0 or (
            closer == "$" and _is_price(self.text[start:end], self.text[end + 1 : end + 2])
        ):
            return start
        self._escaped_maths(opener[0], start, end, display=False)
        return end + len(closer)

    def _definition(self, opener: re.Match[str]) -> int:
        start = opener.end()
        end = min(self._paragraph_end(start), start + 2000)
        stream = Stream(lex(self.text[start:end], start))
        with self.page.faults_unread(self.source, opener.start()):
            self.page.macros.define(opener[0], stream)
            return next((token.at for token in stream), end)
        return end

    def _math_fence(self, start: int, end: int) -> None:
        fence = self.text[start:end]
        body = re.sub(r"\A.*?math\}?|(?m:^[ \t\0]*(?:`{3,}|~{3,})[ \t]*\Z)|\$\$", gaps, fence)
        self._maths(rows(body) if "{math}" in fence else body, start, display=True)

    def _escaped_maths(self, opener: str, start: int, end: int, *, display: bool) -> None:
        text = self._unquoted(start, end)
        for comment in _COMMENT.finditer(text):
            self.page.comment(self.source, comment[1].rstrip("-"), start + comment.start(1))
        text = _COMMENT.sub(gaps, text)
        if opener.startswith("\\\\"):
            text = re.sub(r"\\\\(?=[{}|,;!])", lambda _: GAP + "\\", text)
        self._maths(_ESCAPE.sub(_unescape, text), start, display=display)

    def _unquoted(self, start: int, end: int) -> str:
        """Within a formula, a `>` beyond those of its first line means greater than."""
        first, last = (self.source.position(offset).line - 1 for offset in (start, end))
        characters = list(self.text[start:end])
        for line in range(first + 1, last + 1):
            for offset in self.quote_marks[line][len(self.quote_marks[first]) :]:
                characters[offset - start] = ">"
        return "".join(characters)

    def _maths(self, text: str, start: int, *, display: bool) -> None:
        self.page.maths(self.source, [*lex(text, start)], display=display)

    def _closer(self, opener: str, closer: str, start: int, limit: int) -> int:
        """Where `closer` next stands unescaped, or -1 if `opener` or the limit comes first."""
        pattern = re.compile(rf"({re.escape(closer)})|({re.escape(opener)})(?!-?[\d.]+\w\w\])|\\.")
        for match in pattern.finditer(self.text, start, limit):
            if match.lastindex:
                return match.start() if match[1] else -1
        return -1

    def _find(self, closer: str, start: int) -> int:
        end = -1 if closer in self.absent else self.text.find(closer, start)
        if end < 0:
            self.absent.add(closer)
        return end

    def _paragraph_end(self, offset: int) -> int:
        index = bisect_left(self.breaks, offset)
        return self.breaks[index] if index < len(self.breaks) else len(self.text)


def _is_price(between: str, following: str) -> bool:
    """Whether two dollar signs are not a pair. This is Pandoc's rule, but `$ \\alpha $` is one."""
    if not between or "<!--" in between or "`" in between:
        return True
    if between[0].isdigit():
        return between[-1].isspace() or following.isdigit() or following == "$"
    return "\\" not in between and (between[0].isspace() != between[-1].isspace())


def _unescape(match: re.Match[str]) -> str:
    meant = match["kept"] or match["mark"] or _ENTITIES[match["entity"]]
    return meant.ljust(len(match[0]), GAP)

"""Markdown, as GitHub, Jupyter, MkDocs, MyST, Pandoc and Quarto write its maths.

markdown-it says which lines are code or quoted. The maths is found in the text itself, because
to Markdown a line of a display may look like a list item, a heading's underline or code.
"""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import defaultdict

from derivations.checker.blocks import LabelReference, Source
from derivations.checker.sources.markdown_blocks import Stretch, stretches
from derivations.checker.sources.markdown_escapes import unescaped
from derivations.checker.sources.page import (
    DISPLAY_ENVIRONMENT,
    INNER_ENVIRONMENT,
    REFERENCE,
    SourcePage,
    gaps,
    is_statement,
    label_option,
    plain,
    rows,
)
from derivations.checker.sources.site import learn, read_metadata
from derivations.readers.latex.macros import DEFINERS
from derivations.terms.lexer import GAP, Lexeme, Stream, lex

_FRONT_MATTER = re.compile(
    r"---[ \t]*\n(?=[\w#])(?:[ \t]*(?:#[^\n]*)?\n)*+"
    r"(?P<data>\w[^\n:$]*:\s.*?)^(?:---|\.\.\.)[ \t]*$",
    re.DOTALL | re.MULTILINE,
)
_NEW_PARAGRAPH = re.compile(r"(?m)\n[ \t\0]*(?=\n)|^[ \t\0]*(?:[-*+]|\d+[.)]) ")
_UNINDENTED = re.compile(r"\n[*_]*[A-Z]")
_MARKUP = re.compile(
    r"\]\([^()\s]*\)|</?\w+(?: [^<>]*)?/?>|\*+|\[|^#+ |\{[#.][^{}]*\}|^[=-]{3,}$", re.M
)
_LABEL_AFTER = re.compile(
    r"[ \t]*(?:\{#([^\s{}]+)[^{}\n]*\}|\(([\w:.-]+)\)[ \t]*$)|[*)]*\s*:eqlabel:`([^`\n]+)`", re.M
)
_BOOKDOWN_LABEL = r"\(\\#[\w:/-]+\)"
_DEFINER = "(?:" + "|".join(map(re.escape, sorted(DEFINERS))) + ")(?![A-Za-z])"
_OPENER = re.compile(
    rf"""(?P<comment><!---*)
    | (?P<percent>^%\ *derivations\ *:.*)
    | (?P<include>\{{\{{<\ *include\ +(?P<file>[^\s>]+)\ *>\}}\}})
    | (?P<code><(?P<tag>pre|code|script|style)(?:\ [^<>]*)?>|\{{%\ *highlight\b)
    | (?P<role>\{{math\}}`|\$`)
    | (?P<reference>{REFERENCE}|(?:\{{(?:eq|numref)\}}|:eq(?:ref)?:)`(?P<by_role>[^`\n]+)`
        |\\@ref\((?P<by_bookdown>[^()\s]+)\)|(?<!\w)@(?P<by_quarto>eq[-:][\w-]*\w)
        |\[\]\(\#(?P<by_link>[^()\s]+)\))
    | (?P<span>`+)
    | (?P<colons>:::+\ ?\{{math\}})
    | (?P<division>^[\ \0]*:::+(?!:|\ ?\{{math\}})\ *(?P<attributes>\{{[^{{}}\n]*\}}|[\w-]*))
    | (?P<environment>\\begin\ *\{{(?P<name>{DISPLAY_ENVIRONMENT}|{INNER_ENVIRONMENT})\}})
    | (?P<display>\$\$|\\\\?\[)
    | (?P<inline>\$|\\\\?\()
    | (?P<definition>{_DEFINER})
    | \\.
    """,
    re.VERBOSE | re.MULTILINE,
)
_REFERENCE_GROUPS = ("cited", "by_role", "by_bookdown", "by_quarto", "by_link")
_CLOSERS = {"$$": "$$", r"\[": r"\]", r"\\[": r"\\]", "$": "$", r"\(": r"\)", r"\\(": r"\\)"}
_PROSE_AFTER_BLANK = re.compile(
    r"\n[ \t\0]*\n[ \t\0]*(?:\#+\ |```|[*_]*[A-Za-z]{2,}[,:.*]*(?:\ +[A-Za-z$]|\ *\n))"
)
_COMMENT = re.compile(r"<!---*((?:(?!<!--).)*?)-->", re.DOTALL)


def read(page: SourcePage, source: Source) -> None:
    _MarkdownScanner(page, source).read()


class _MarkdownScanner:
    """Walks through one file or cell."""

    def __init__(self, page: SourcePage, source: Source) -> None:
        self.page = page
        self.source = source
        text = plain(source.text)
        self.front_matter = _FRONT_MATTER.match(text) if (source.cell or 1) == 1 else None
        self.is_kramdown = bool(
            self.front_matter and re.search("(?m)^layout:", self.front_matter[0])
        )
        lines, starts = text.split("\n"), source.line_starts
        self.blocks: list[tuple[int, int, Stretch]] = []
        self.divisions: list[str] = []
        self.quote_marks: dict[int, list[int]] = defaultdict(list)
        """By line, the offsets of the signs that Markdown takes for quoting."""
        for stretch in stretches(text, source.path):
            kind, first, last, _ = stretch
            if kind == "quote":
                for number in range(first, min(last, len(lines))):
                    if mark := re.match(r"[\s\0\d.)*+-]*>", lines[number]):
                        self.quote_marks[number].append(starts[number] + mark.end() - 1)
                        lines[number] = lines[number].replace(">", GAP, 1)
            elif first < last:
                self.blocks.append((starts[first], starts[last] - 1, stretch))
        self.text = "\n".join(lines)
        self.breaks = [match.start() for match in re.finditer(r"\n[ \t\0]*(?=\n)", self.text)]
        self.absent: set[str] = set()

    def read(self) -> None:
        at = 0
        if self.front_matter:
            at, data = self.front_matter.end(), self.front_matter["data"]
            with self.page.faults_unread(self.source, 0):
                learn(self.page, data)
                read_metadata(self.page, self.source, data)
        for start, end, stretch in self.blocks:
            at = self._scan(at, start)
            if at <= start:
                self.page.paragraph()
                with self.page.faults_unread(self.source, start):
                    end = self._stretch(stretch, start, end)
                self.page.paragraph()
                at = end
        self._scan(at, len(self.text))

    def _scan(self, at: int, end: int) -> int:
        """Read prose up to `end`, or past it if a formula goes on. Return where it stopped."""
        while at < end:
            opener = _OPENER.search(self.text, at, end)
            self._words(at, opener.start() if opener else end)
            at = max(opener.end(), self._take(opener)) if opener else end
        return at

    def _words(self, at: int, end: int) -> None:
        for gap in (*_NEW_PARAGRAPH.finditer(self.text, at, end), None):
            words = self.text[at : gap.start() if gap else end]
            self.page.prose(self.source, at, _MARKUP.sub(gaps, words))
            if gap:
                self.page.paragraph()
                if gap[0].endswith(" ") and not gap[0].startswith("\n"):
                    self.page.list_break("item")
                elif _UNINDENTED.match(self.text, gap.end()):
                    self.page.list_break("after")
                at = gap.end()

    def _stretch(self, stretch: Stretch, start: int, end: int) -> int:
        match stretch.kind:
            case "math":
                self._math_fence(start, end)
            case "heading":
                self.page.paragraph(int(stretch.detail))
                return self._scan(start, end)
            case "opens" | "closes":
                opens = stretch.kind == "opens"
                self.page.boundary(self.source, start, stretch.detail, opens=opens)
            case "include":
                self.page.include(self.source, [stretch.detail], read)
            case "rst":
                from derivations.checker.sources.restructured import read_part  # Slow to load.

                read_part(self.page, self.source, self.text[start:end], stretch.first)
        return end

    def _division(self, opener: re.Match[str]) -> None:
        """`::: proof`, `::: {#thm-name}` or `:::{prf:proof}` opens one. Bare colons close it."""
        names = re.findall(r"(?:^|[{.#])(?:prf:)?([a-z]+)", opener["attributes"])
        if opener["attributes"]:
            self.divisions.append(name := next(filter(is_statement, names), ""))
        else:
            name = self.divisions.pop() if self.divisions else ""
        self.page.paragraph()
        self.page.boundary(self.source, opener.start(), name, opens=bool(opener["attributes"]))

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
                if end < 0:
                    self.page.unread(self.source, start, "this display is never closed: add :::")
                    return start
                body = self.text[start:end]
                self._maths(rows(body), start, display=True, label=label_option(body))
                return end + len(opener[0].partition("{")[0].strip())
            case "division":
                self._division(opener)
            case "reference":
                name = next(filter(None, opener.group(*_REFERENCE_GROUPS)))
                self.page.prose(self.source, opener.start(), LabelReference(name))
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
        named = _LABEL_AFTER.match(self.text, after)
        label = "".join(named.groups("")) if named else ""
        is_inline = self.is_kramdown and closer == "$$" and self._is_among_words(start - 2, after)
        self._escaped_maths(opener[0], start, end, display=not is_inline, label=label)
        return named.end() if named else after

    def _is_among_words(self, start: int, end: int) -> bool:
        """To kramdown, `$$` within a sentence is inline maths."""
        before = self.text[max(start - 200, 0) : start].rpartition("\n")[2]
        beside = before + self.text[end : end + 200].partition("\n")[0]
        has_rows = re.search(r"\n|\\\\", self.text[start:end])
        return not has_rows and bool(re.search("[A-Za-z]{2}", _MARKUP.sub("", beside)))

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
        self._maths(
            rows(body) if "{math}" in fence else body, start, display=True, label=label_option(body)
        )

    def _escaped_maths(
        self, opener: str, start: int, end: int, *, display: bool, label: str = ""
    ) -> None:
        text = self._unquoted(start, end)
        for comment in _COMMENT.finditer(text):
            self.page.comment(self.source, comment[1].rstrip("-"), start + comment.start(1))
        text = unescaped(_COMMENT.sub(gaps, text), is_doubled=opener.startswith("\\\\"))
        self._maths(text, start, display=display, label=label)

    def _unquoted(self, start: int, end: int) -> str:
        """Within a formula, a `>` beyond those of its first line means greater than."""
        first, last = (self.source.position(offset).line - 1 for offset in (start, end))
        characters = list(self.text[start:end])
        for line in range(first + 1, last + 1):
            for offset in self.quote_marks[line][len(self.quote_marks[first]) :]:
                characters[offset - start] = ">"
        return "".join(characters)

    def _maths(self, text: str, start: int, *, display: bool, label: str = "") -> None:
        lexemes: list[Lexeme] = []
        for each in lex(text, start, whole=_BOOKDOWN_LABEL):
            if each.text.startswith(r"(\#"):
                spelt = lex(rf"\label{{{each.text[3:-1]}}}")
                lexemes += [each._replace(text=part.text) for part in spelt]
            else:
                lexemes.append(each)
        self.page.maths(self.source, lexemes, display=display, label=label)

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

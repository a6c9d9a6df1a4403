"""What the report's own sections are made of, each as LaTeX and as HTML."""

from __future__ import annotations

import re
from base64 import b64encode
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape

from derivations.documents import badge, formula, latex_text, mathml
from derivations.printing import break_lines

VERDICTS = ("proved", "not proved", "agrees", "disagrees", "failed", "skipped")


def _breakable(text: str) -> str:
    """A narrow window may break a name from code between its words."""
    return re.sub(r"(?<=[a-z][_.])(?=[a-z])|(?<=[a-z]{2})(?=[A-Z][a-z])", "<wbr>", escape(text))


@dataclass(frozen=True)
class Text:
    words: str
    is_notice: bool = False
    """Whether it tells of something that failed or was left out."""

    def latex(self) -> str:
        return rf"\noindent {latex_text(self.words)}\par\nopagebreak\smallskip"

    def html(self) -> str:
        return f"<p>{escape(self.words)}</p>"


@dataclass(frozen=True)
class Table:
    head: Sequence[str]
    rows: Sequence[Sequence[str]]
    sides: str
    """For each column, `l` or `r`."""

    def latex(self) -> str:
        head, *rows = (" & ".join(map(latex_text, row)) + r" \\" for row in (self.head, *self.rows))
        opening = rf"\begin{{tabular}}{{@{{}}{self.sides}@{{}}}}"
        rules = [r"\hline", head, r"\hline", *rows, r"\hline"]
        # Unlike the center environment, this allows no page break after the words above.
        style = r"\medskip{\centering\small\renewcommand{\arraystretch}{1.15}"
        return "\n".join([style, opening, *rules, r"\end{tabular}\par}\medskip"])

    def html(self) -> str:
        def row(tag: str, cells: Sequence[str]) -> str:
            shown = (
                badge(cell) if tag == "td" and cell in VERDICTS else _breakable(cell)
                for cell in cells
            )
            pairs = zip(shown, self.sides, strict=True)
            return "<tr>" + "".join(f'<{tag} class="{side}">{cell}' for cell, side in pairs)

        rows = "\n".join([row("th", self.head), *(row("td", cells) for cells in self.rows)])
        return f'<div class="scroll"><table>\n{rows}\n</table></div>'


@dataclass(frozen=True)
class Picture:
    file: str
    """Of the PDF, from the report's folder."""
    pdf: bytes
    svg: bytes
    caption: str


@dataclass(frozen=True)
class Gallery:
    pictures: Sequence[Picture]

    def latex(self) -> str:
        def framed(picture: Picture) -> str:
            # Copied without its figures, report.tex must still compile.
            image = rf"\includegraphics[width=\linewidth]{{{picture.file}}}"
            absent = rf"\fbox{{{latex_text(picture.file)} is missing}}"
            return (
                r"\begin{minipage}[t]{0.48\linewidth}\small\raggedright"
                rf"\IfFileExists{{{picture.file}}}{{{image}}}{{{absent}}}\par "
                rf"{latex_text(picture.caption)}\end{{minipage}}"
            )

        pairs = (self.pictures[k : k + 2] for k in range(0, len(self.pictures), 2))
        rows = ("\\hfill\n".join(map(framed, pair)) for pair in pairs)
        return "\n\n".join(rf"\noindent{row}\bigskip" for row in rows)

    def html(self) -> str:
        figures = (
            f'<figure><img alt="{escape(each.caption)}" '
            f'src="data:image/svg+xml;base64,{b64encode(each.svg).decode()}">'
            f"<figcaption>{escape(each.caption)}</figcaption></figure>"
            for each in self.pictures
        )
        return f'<div class="gallery">{"".join(figures)}</div>'


@dataclass(frozen=True)
class Equations:
    sides: Sequence[tuple[str, str]]

    def latex(self) -> str:
        rows = (
            f"{left} &= " + r" \\ &\quad ".join(break_lines(right, 26))
            for left, right in self.sides
        )
        body = " \\\\\n".join(rows)
        display = f"\\begin{{align*}}\n{body}\n\\end{{align*}}"
        return rf"\vspace{{-\baselineskip}}{{\allowdisplaybreaks{display}}}"

    def html(self) -> str:
        rows = (formula(f"{left} = {right}") for left, right in self.sides)
        return "\n".join(f'<div class="whole">{row}</div>' for row in rows)


@dataclass(frozen=True)
class Algorithm:
    typeset: str

    def latex(self) -> str:
        return rf"\[{self.typeset}\]"

    def html(self) -> str:
        return f'<div class="scroll">{mathml(self.typeset)}</div>'


@dataclass(frozen=True)
class Code:
    source: str

    def latex(self) -> str:
        return f"{{\\scriptsize\\begin{{verbatim}}\n{self.source}\\end{{verbatim}}}}"

    def html(self) -> str:
        return f"<pre>{escape(self.source)}</pre>"


Block = Text | Table | Gallery | Equations | Algorithm | Code


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Sequence[Block]

    def latex(self) -> str:
        heading = rf"\section{{{latex_text(self.title)}}}"
        return "\n\n".join([heading, *(block.latex() for block in self.blocks)]) + "\n"

    def html(self) -> str:
        anchor = self.title.lower().replace(" ", "-")
        heading = f'<section id="{anchor}"><h2>{escape(self.title)}</h2>'
        return "\n".join([heading, *(block.html() for block in self.blocks), "</section>"])

"""The file that each format makes of a derivation."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from derivations.documents.as_latex import identifier, page_latex
from derivations.documents.as_markdown import page_markdown
from derivations.documents.files import NOTICE
from derivations.documents.outline import excerpt, outline
from derivations.documents.page import Page
from derivations.documents.web import page_html
from derivations.printing import Notation
from derivations.printing.latex_text import latex_text
from derivations.record.derivation import Record
from derivations.terms import DerivationsError

FORMATS = ("tex", "md", "html")

_COLUMN = 19.0
"""In em: what one of two columns leaves beside an equation's number."""

_CLASS = r"\documentclass[11pt]{article}"

# LaTeX sets \@nodocument to \relax once a document has begun.
_OWN_PREAMBLE = rf"""% Compile this file, or input it after loading amsmath and amssymb.
\expandafter\ifx\csname @nodocument\endcsname\relax\else
  {_CLASS}\usepackage{{amsmath,amssymb}}
  \setcounter{{secnumdepth}}{{0}}\let\derivationsend\enddocument\begin{{document}}
\fi
"""
_OWN_END = "\\csname derivationsend\\endcsname\n"


def render(
    record: Record,
    format: str,
    *,
    notation: Notation | None = None,
    step: str | None = None,
    narrow: bool = False,
) -> str:
    """The whole file, for a derivation or for the one step or result with that label."""
    if format not in FORMATS:
        raise DerivationsError(f"the format is one of {', '.join(FORMATS)}, not {format!r}")
    page = proved_page(record, notation, step)
    return document(replace(page, line=_COLUMN) if narrow else page, format)


def proved_page(record: Record, notation: Notation | None = None, step: str | None = None) -> Page:
    record._require_proved("export")
    return outline(record, notation) if step is None else excerpt(record, step, notation)


def document(page: Page, format: str) -> str:
    if format == "tex":
        return f"% {NOTICE}\n{_OWN_PREAMBLE}{page_latex(page)}{_OWN_END}"
    if format == "md":
        return f"<!-- {NOTICE} -->\n\n{page_markdown(page)}"
    return page_html(page)


def file_name(record: Record, format: str, step: str | None = None) -> str:
    return f"{identifier(record.name if step is None else f'{record.name}-{step}')}.{format}"


def latex_document(title: str, sections: Sequence[str], packages: Sequence[str] = ()) -> str:
    lines = [
        f"% {NOTICE}",
        _CLASS,
        r"\usepackage[margin=1.25in]{geometry}",
        rf"\usepackage{{{','.join(['amsmath', 'amssymb', *packages])}}}",
        r"\numberwithin{equation}{section}",
        rf"\title{{{latex_text(title)}}}\author{{}}\date{{}}",
        r"\begin{document}",
        r"\maketitle",
        "",
        *sections,
        r"\end{document}",
    ]
    return "\n".join(lines) + "\n"

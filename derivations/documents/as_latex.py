"""A document as LaTeX that needs only amsmath and amssymb, and graphicx for pictures."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from derivations.documents import model
from derivations.documents.alignment import is_aligned
from derivations.documents.files import NOTICE
from derivations.documents.layout import Passage, SetLine, laid_out
from derivations.documents.model import Document, Prose, identifier, unwritable
from derivations.printing.breaking import break_lines
from derivations.printing.latex_text import latex_text

_CLASS = r"\documentclass[11pt]{article}"

# LaTeX sets \@nodocument to \relax once a document has begun.
_OWN_PREAMBLE = rf"""% Compile this file, or input it after loading amsmath and amssymb.
\expandafter\ifx\csname @nodocument\endcsname\relax\else
  {_CLASS}\usepackage{{amsmath,amssymb}}
  \setcounter{{secnumdepth}}{{0}}\let\derivationsend\enddocument\begin{{document}}
\fi
"""
_PAGE = r"p.~\thepage"
_CONTENTS = r"""\makeatletter\renewcommand{\l@section}{\@dottedtocline{1}{0em}{2em}}\makeatother
\tableofcontents\clearpage"""


def latex_file(document: Document) -> str:
    return (
        f"% {NOTICE}\n{_OWN_PREAMBLE}{latex_section(document)}\\csname derivationsend\\endcsname\n"
    )


def latex_article(front: Document, sections: Sequence[Document]) -> str:
    """The front's title and blocks, the contents, and the sections."""
    lines = [
        f"% {NOTICE}",
        _CLASS,
        r"\usepackage[margin=1.25in]{geometry}",
        r"\usepackage{amsmath,amssymb,graphicx}",
        r"\numberwithin{equation}{section}",
        rf"\title{{{latex_text(front.title)}}}\author{{}}\date{{}}",
        r"\begin{document}",
        r"\maketitle",
        *(rf"\noindent {_block(block, front)}\par" for block in front.blocks),
        _CONTENTS,
        *map(latex_section, sections),
        r"\end{document}",
    ]
    return "\n".join(lines) + "\n"


def latex_section(document: Document) -> str:
    parts: list[str] = []
    runs_on = False
    for block in laid_out(document):
        text = _block(block, document)
        # A sentence with no display opens the paragraph of the next step.
        parts.append(f"{parts.pop()}\n{text}" if runs_on and isinstance(block, Passage) else text)
        is_setting = isinstance(block, model.Paragraph) and len(parts) > 1
        runs_on = is_setting or (isinstance(block, Passage) and not block.lines)
    if not document.title:
        # A single step stands inside the author's own paragraph.
        return "\n".join(parts) + "\n"
    title = _prose(document.title_words or (document.title,), document.name)
    opening = [
        r"\begingroup\allowdisplaybreaks\sloppy",
        rf"\section{{{title}}}\label{{{identifier(document.name)}}}",
        r"\setlength{\parindent}{0pt}\setlength{\parskip}{0.5ex plus 0.2ex}",
        *_anchors(document.unprinted, identifier(document.name), _PAGE),
    ]
    return "\n\n".join(["\n".join(opening), *parts, r"\endgroup"]) + "\n"


def _block(block: model.Block | Passage, document: Document) -> str:
    name = identifier(document.name)
    match block:
        case model.Heading(text):
            return rf"\subsection*{{{latex_text(text)}}}"
        case model.Paragraph(words):
            return _prose(words, name)
        case Passage():
            return "\n".join(_passage(block, name))
        case model.Formulas(sides):
            body = " \\\\\n".join(
                f"{left} &" + r" \\ &\quad ".join(break_lines(right, 27)) for left, right in sides
            )
            display = f"\\begin{{align*}}\n{body}\n\\end{{align*}}"
            return r"\nopagebreak\vspace{-\baselineskip}" + display
        case model.Algorithm(latex):
            return rf"\nopagebreak\[{latex}\]"
        case model.Listing(source):
            return f"{{\\scriptsize\\begin{{verbatim}}\n{source}\\end{{verbatim}}}}"
        case model.Tabular():
            return _tabular(block)
        case model.Gallery(pictures):
            pairs = (map(_picture, pictures[k : k + 2]) for k in range(0, len(pictures), 2))
            return r"\nopagebreak" + "\n\n".join(
                "\\hfill\n".join(two) + r"\bigskip" for two in pairs
            )
    raise unwritable(block, "LaTeX")


def _prose(words: Prose, name: str) -> str:
    texts = []
    for word in words:
        match word:
            case str():
                texts.append(latex_text(word))
            case model.Lead(text):
                texts.append(rf"\emph{{{latex_text(text)}}}")
            case model.Maths(latex):
                texts.append("$" + r" \allowbreak ".join(break_lines(latex)) + "$")
            case model.Reference(label):
                texts.append(rf"\eqref{{{name}:{label}}}")
            case _:
                raise unwritable(word, "LaTeX")
    return re.sub(r"(?<!\\)\$\$", " ", "".join(texts)).strip()


def _passage(passage: Passage, name: str) -> Iterator[str]:
    lines = passage.lines
    yield from (f"% derivations: {each}" for each in passage.directives)
    places = dict.fromkeys(passage.unprinted, _PAGE)
    for position, line in enumerate(lines):
        if line.label and not line.number:
            # In a chain, a step goes by the number of the line that it leads to.
            later = [each.label for each in lines[position:] if each.number and passage.is_chain]
            places[line.label] = rf"\protect\ref{{{name}:{later[0]}}}" if later else _PAGE
    anchors = [each for label, place in places.items() for each in _anchors([label], name, place)]
    if words := _prose(passage.before, name) + "%\n".join(anchors):
        yield words
    star = "" if any(line.number for line in lines) else "*"
    if len(lines) == 1 and not passage.unprinted:
        body = " \\\\\n".join(lines[0].rows)
        yield rf"\begin{{equation{star}}}{_label(lines[0], name)}"
        yield f"\\begin{{split}}\n{body}\n\\end{{split}}" if is_aligned(body) else body
        yield rf"\end{{equation{star}}}"
    elif lines:
        yield rf"\begin{{align{star}}}"
        no_number = "" if star else r" \notag"
        for line in lines:
            beside = rf" && \text{{{line.beside}}}" if line.beside else ""
            label = f" {_label(line, name)}" if line.number else no_number
            # No page break leaves the first line or the last alone.
            is_kept = line is lines[0] or line is lines[-2]
            ending = "" if line is lines[-1] else r" \\" + "*" * is_kept
            yield f"{no_number} \\\\*\n".join(line.rows) + beside + label + ending
        yield rf"\end{{align{star}}}"
    if passage.after:
        yield _prose(passage.after, name)


def _label(line: SetLine, name: str) -> str:
    return rf"\label{{{name}:{line.label}}}" if line.number else ""


def _anchors(labels: Sequence[str], name: str, place: str) -> list[str]:
    """Labels with no number of their own, for which a reference prints the place."""
    current = rf"\csname @namedef\endcsname{{@currentlabel}}{{{place}}}"
    return [rf"{{{current}\label{{{name}:{label}}}}}" for label in labels]


def _tabular(table: model.Tabular) -> str:
    head, *rows = (" & ".join(map(latex_text, row)) + r" \\" for row in table.texts)
    opening = rf"\begin{{tabular}}{{@{{}}{table.sides}@{{}}}}"
    rules = [r"\hline", head, r"\hline", *rows, r"\hline"]
    # Unlike the center environment, this allows no page break after the words above.
    style = r"\nopagebreak\medskip{\centering\small\renewcommand{\arraystretch}{1.15}"
    return "\n".join([style, opening, *rules, r"\end{tabular}\par}\medskip"])


def _picture(picture: model.Picture) -> str:
    # Copied without its figures, the document must still compile.
    image = rf"\includegraphics[width=\linewidth]{{{picture.file}}}"
    absent = rf"\fbox{{{latex_text(picture.file)} is missing}}"
    return (
        r"\begin{minipage}[t]{0.48\linewidth}\small\raggedright"
        rf"\IfFileExists{{{picture.file}}}{{{image}}}{{{absent}}}\par "
        rf"{latex_text(picture.caption)}\end{{minipage}}"
    )

"""Proved derivations as whole files: LaTeX, Markdown and HTML."""

from derivations.documents.as_latex import page_latex as latex_section
from derivations.documents.files import MARK, stale_files, write_files
from derivations.documents.formats import (
    FORMATS,
    document,
    file_name,
    latex_document,
    proved_page,
    render,
)
from derivations.documents.web import badge, formula, html_document, html_section, mathml
from derivations.printing.latex_text import latex_text

__all__ = [
    "FORMATS",
    "MARK",
    "badge",
    "document",
    "file_name",
    "formula",
    "html_document",
    "html_section",
    "latex_document",
    "latex_section",
    "latex_text",
    "mathml",
    "proved_page",
    "render",
    "stale_files",
    "write_files",
]

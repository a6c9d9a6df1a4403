"""Proved derivations as whole files: LaTeX, Markdown and HTML."""

from derivations.authoring.typesetting.as_latex import page_latex as latex_section
from derivations.authoring.typesetting.latex_text import latex_text
from derivations.export.documents import (
    FORMATS,
    document,
    file_name,
    latex_document,
    proved_page,
    render,
)
from derivations.export.files import MARK, stale_files, write_files
from derivations.export.findings_page import check_html
from derivations.export.web import badge, formula, html_document, html_section, mathml

__all__ = [
    "FORMATS",
    "MARK",
    "badge",
    "check_html",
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

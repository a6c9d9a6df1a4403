"""The file that a proved derivation becomes in each format, and its name."""

from collections.abc import Callable
from dataclasses import replace

from derivations.documents.as_html import html_file
from derivations.documents.as_latex import latex_file
from derivations.documents.as_markdown import markdown_file
from derivations.documents.model import Document, identifier
from derivations.documents.outline import excerpt, outline
from derivations.printing import Notation
from derivations.record.derivation import Record
from derivations.terms import DerivationsError

FORMATS: dict[str, Callable[[Document], str]] = {
    "tex": latex_file,
    "md": markdown_file,
    "html": html_file,
}

_COLUMN = 19.0
"""In em: what one of two columns leaves beside an equation's number."""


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
    record._require_proved("export")
    document = outline(record, notation) if step is None else excerpt(record, step, notation)
    return FORMATS[format](replace(document, line=_COLUMN) if narrow else document)


def file_name(record: Record, format: str, step: str | None = None) -> str:
    return f"{identifier(record.name if step is None else f'{record.name}-{step}')}.{format}"

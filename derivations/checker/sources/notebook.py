"""Jupyter notebooks: the cells that are Markdown or LaTeX, in order."""

from __future__ import annotations

import json
import re
from collections.abc import Callable
from typing import Any

from derivations.checker.blocks import Source
from derivations.checker.sources import latex, markdown
from derivations.checker.sources.page import SourcePage
from derivations.checker.sources.project import MAX_TEXT_BYTES
from derivations.terms.errors import DerivationsError, TooLarge


def read(page: SourcePage, source: Source) -> None:
    try:
        cells = {
            number: (read_cell, text)
            for number, cell in enumerate(json.loads(source.text)["cells"], 1)
            if (read_cell := _reader(cell, text := "".join(cell["source"])))
        }
    except json.JSONDecodeError as error:
        raise DerivationsError(f"not a notebook: line {error.lineno} is not valid JSON") from None
    except (KeyError, TypeError, ValueError, AttributeError, RecursionError):
        raise DerivationsError("not a notebook in format 4: save it again from Jupyter") from None
    if sum(len(text) for _, text in cells.values()) > MAX_TEXT_BYTES:
        raise TooLarge(f"its Markdown exceeds the limit of {MAX_TEXT_BYTES // 1_000_000} MB")
    for number, (read_cell, text) in cells.items():
        read_cell(page, Source(source.path, re.sub(r"\r\n?", "\n", text), number))
        page.paragraph()


def _reader(cell: dict[str, Any], text: str) -> Callable[[SourcePage, Source], None] | None:
    kind = cell["cell_type"]
    if kind == "code":
        kind = magic[1] if (magic := re.match(r"\s*%%(\w+)", text)) else ""
    elif kind == "raw":
        metadata = cell.get("metadata", {})
        kind = (metadata.get("raw_mimetype") or metadata.get("format") or "markdown").split("/")[-1]
    return {"markdown": markdown.read, "latex": latex.read}.get(kind)

"""Jupyter notebooks: the Markdown cells, in order."""

from __future__ import annotations

import json
import re

from derivations.checker.blocks import Source
from derivations.checker.sources import markdown
from derivations.checker.sources.page import SourcePage
from derivations.checker.sources.project import MAX_TEXT_BYTES
from derivations.terms.errors import DerivationsError, TooLarge


def read(page: SourcePage, source: Source) -> None:
    try:
        cells = {
            number: "".join(cell["source"])
            for number, cell in enumerate(json.loads(source.text)["cells"], 1)
            if cell["cell_type"] == "markdown"
        }
    except json.JSONDecodeError as error:
        raise DerivationsError(f"not a notebook: line {error.lineno} is not valid JSON") from None
    except (KeyError, TypeError, ValueError, RecursionError):
        raise DerivationsError("not a notebook in format 4: save it again from Jupyter") from None
    if sum(map(len, cells.values())) > MAX_TEXT_BYTES:
        raise TooLarge(f"its Markdown exceeds the limit of {MAX_TEXT_BYTES // 1_000_000} MB")
    for number, text in cells.items():
        markdown.read(page, Source(source.path, re.sub(r"\r\n?", "\n", text), number))

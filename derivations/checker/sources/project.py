"""The only way in which a page's files are opened: within limits, and within its project."""

from __future__ import annotations

import os
from contextlib import suppress
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path
from typing import Literal

from derivations.checker.blocks import Source
from derivations.terms.errors import DerivationsError, TooLarge

MAX_TEXT_BYTES = 2_000_000
MAX_NOTEBOOK_BYTES = 30_000_000

Aspect = Literal["place", "text", "documents"]
"""What was asked of a path: where it leads and whether to a file, its text, or its documents."""


@dataclass(frozen=True)
class Project:
    """The folder outside which a page can make us read nothing."""

    root: Path | None
    looked_at: dict[tuple[Aspect, Path], str] = field(
        default_factory=dict, compare=False, repr=False
    )
    """The fingerprint of all that was opened, or looked for in vain."""
    _documents: dict[Path, dict[Path, str]] = field(default_factory=dict, compare=False, repr=False)

    @classmethod
    def around(cls, folder: Path) -> Project:
        """The nearest repository or Python project around `folder`, else book, else itself."""
        folder = real(folder)
        for marks in ((".git", "pyproject.toml"), ("_quarto.yml", "myst.yml", "_bookdown.yml")):
            for above in (folder, *folder.parents):
                if any(os.path.exists(above / mark) for mark in marks):
                    return cls(above)
        return cls(folder)

    def holds(self, path: Path) -> bool:
        return self.root is not None and real(path).is_relative_to(self.root)

    def has_file(self, path: Path) -> bool:
        self._note("place", path)
        return self.holds(path) and os.path.isfile(path)

    def load(self, path: Path) -> Source:
        # Noted first, so that a file saved meanwhile counts as changed.
        self._note("place", path)
        self._note("text", path)
        return load(path)

    def documents(self, folder: Path) -> dict[Path, str]:
        """The body of each whole LaTeX document in a folder."""
        self._note("documents", folder)
        return self._bodies(folder)

    def fingerprint(self, aspect: Aspect, path: Path) -> str:
        if aspect == "place":
            return f"{real(path)} {os.path.isfile(path)}"
        try:
            seen = load(path).text if aspect == "text" else ascii(self._bodies(path))
        except DerivationsError as error:
            return str(error)
        return sha256(seen.encode()).hexdigest()

    def _note(self, aspect: Aspect, path: Path) -> None:
        if (aspect, path) not in self.looked_at:
            self.looked_at[aspect, path] = self.fingerprint(aspect, path)

    def _bodies(self, folder: Path) -> dict[Path, str]:
        if folder not in self._documents:
            found = self._documents[folder] = {}
            for path in filter(self.holds, sorted(folder.glob("*.tex"))):
                with suppress(DerivationsError):
                    if body := load(path).text.partition(r"\begin{document}")[2]:
                        found[path] = body
        return self._documents[folder]


def real(path: Path) -> Path:
    """With links followed. Unlike `Path.resolve`, it does not raise on a loop of links."""
    return Path(os.path.realpath(path))


def load(path: Path) -> Source:
    limit = MAX_NOTEBOOK_BYTES if path.suffix.lower() == ".ipynb" else MAX_TEXT_BYTES
    try:
        if path.stat().st_size > limit:
            raise TooLarge(f"larger than the limit of {limit // 1_000_000} MB")
        if not path.is_file():
            raise DerivationsError("not a regular file")
        text = path.read_text("utf-8-sig")
    except OSError as error:
        raise DerivationsError(str(error.strerror).lower()) from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise DerivationsError(f"line {line} is not UTF-8 text: save the file as UTF-8") from None
    if "\0" in text:
        raise DerivationsError("not UTF-8 text: save the file as UTF-8")
    return Source(str(path), text)

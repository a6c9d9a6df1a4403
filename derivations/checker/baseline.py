"""A file of known failures, each tied to its formula and not to its line."""

from __future__ import annotations

import json
import os
from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from derivations.checker.findings import Finding
from derivations.checker.sources.project import load, real
from derivations.documents.files import write_files
from derivations.terms.errors import DerivationsError
from derivations.terms.lexer import lex

VERSION = 1
_KIND = "derivations baseline"
_LAYOUT = {r"\,", r"\;", r"\:", r"\!", r"\quad", r"\qquad", "~", "&", r"\\", r"\nonumber"}


def _is_shown(text: str) -> bool:
    return not text.removeprefix("\\").isspace() and text not in _LAYOUT


class KnownFailure(NamedTuple):
    path: str
    """From the baseline's folder."""
    formula: str
    verdict: str

    @property
    def key(self) -> KnownFailure:
        """Spacing and line breaks make no difference."""
        return self._replace(
            formula="".join(filter(_is_shown, (x.text for x in lex(self.formula))))
        )


class Baseline:
    def __init__(self, file: Path, failures: Iterable[KnownFailure] = ()) -> None:
        self._file, self._failures = file, list(failures)
        self._unmet = Counter(each.key for each in self._failures)

    @classmethod
    def read(cls, file: Path) -> Baseline:
        if not os.path.lexists(file):
            raise DerivationsError(
                f"cannot read the baseline {file}: there is none yet. "
                f"`derivations check --write-baseline {file}` writes it"
            )
        try:
            stored = json.loads(load(file).text)
            if not isinstance(stored, dict) or stored.get("kind") != _KIND:
                raise DerivationsError("it was not written by --write-baseline")
            if stored["version"] != VERSION:
                raise DerivationsError(f"its version, {stored['version']}, needs a later release")
            rows = [
                KnownFailure(*(str(row[k]) for k in KnownFailure._fields))
                for row in stored["failures"]
            ]
        except (DerivationsError, ValueError, RecursionError) as error:
            raise DerivationsError(f"cannot read the baseline {file}: {error}") from None
        except (KeyError, TypeError):
            raise DerivationsError(
                f"cannot read the baseline {file}: each failure needs a path, formula and verdict"
            ) from None
        return cls(file, rows)

    @classmethod
    def to_write(cls, file: Path) -> Baseline:
        """A file that is there must be a baseline, so that no other is overwritten."""
        try:
            return cls.read(file) if os.path.exists(file) else cls(file)
        except DerivationsError as error:
            raise DerivationsError(f"{error}. If it is a damaged baseline, delete it") from None

    def _relative(self, path: str | Path) -> str:
        return Path(os.path.relpath(real(Path(path)), real(self._file.parent))).as_posix()

    def _entry(self, finding: Finding) -> KnownFailure:
        formula = " ".join((finding.written or finding.position.source_line).split())
        return KnownFailure(self._relative(finding.position.path), formula, finding.verdict)

    def applied(self, finding: Finding) -> Finding:
        """An entry excuses one finding, so that a second copy of a known slip is new."""
        if not finding.fails(strict=True) or not self._unmet[key := self._entry(finding).key]:
            return finding
        self._unmet[key] -= 1
        return replace(finding, in_baseline=True)

    def mended(self, checked: Collection[str | Path]) -> int:
        """How many entries no finding has met, of these files or of any that is gone."""
        paths = set(map(self._relative, checked))
        return sum(n for each, n in self._unmet.items() if not self._may_stand(each, paths))

    def _may_stand(self, entry: KnownFailure, checked: Collection[str]) -> bool:
        return entry.path not in checked and os.path.exists(self._file.parent / entry.path)

    def write(self, failures: Iterable[Finding], checked: Collection[str | Path]) -> int:
        """Entries for files that were not checked are kept. Returns how many there are in all."""
        paths = set(map(self._relative, checked))
        kept = [each for each in self._failures if self._may_stand(each, paths)]
        rows = [each._asdict() for each in sorted([*kept, *map(self._entry, failures)])]
        stored = {"kind": _KIND, "version": VERSION, "failures": rows}
        text = json.dumps(stored, indent=2, ensure_ascii=False) + "\n"
        write_files({self._file: text}, force=True)
        return len(rows)

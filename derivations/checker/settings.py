"""`[tool.derivations]` in a project's `pyproject.toml`."""

from __future__ import annotations

import os
import tomllib
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

from derivations.checker.sources.project import Project, load, real
from derivations.terms.errors import DerivationsError

_KEYS = ("paths", "preamble", "exclude", "baseline")


@dataclass(frozen=True)
class Settings:
    paths: tuple[Path, ...] = ()
    preamble: Path | None = None
    baseline: Path | None = None
    exclude: tuple[str, ...] = ()
    """Patterns of paths from `root`."""
    root: Path = Path()

    def excludes(self, path: Path) -> bool:
        """Whether a pattern matches it, or a folder above it."""
        if not self.exclude:
            return False
        inner = Path(os.path.relpath(real(path.parent) / path.name, self.root))
        names = [each.as_posix() for each in (inner, *inner.parents[:-1])]
        return any(fnmatchcase(name, pattern) for name in names for pattern in self.exclude)


def settings_of(project: Project) -> Settings:
    if project.root is None or not os.path.isfile(file := project.root / "pyproject.toml"):
        return Settings()

    def inside(key: str, name: object) -> Path:
        if not isinstance(name, str) or "\0" in name:
            raise DerivationsError(f"{key} in [tool.derivations] holds {name!r}, which is no path")
        if not project.holds(file.parent / name):
            raise DerivationsError(f"{name} in [tool.derivations] is outside the project folder")
        return Path(os.path.relpath(file.parent / name))

    try:
        tools = tomllib.loads(load(file).text).get("tool", {})
        table = tools.get("derivations", {}) if isinstance(tools, dict) else {}
        if not isinstance(table, dict) or table.keys() - _KEYS:
            others = f", not {min(table.keys() - _KEYS)}" if isinstance(table, dict) else ""
            keys = ", ".join(_KEYS)
            raise DerivationsError(f"[tool.derivations] takes only the keys {keys}{others}")

        def listed(key: str) -> list[Path]:
            names = table.get(key, [])
            return [inside(key, name) for name in (names if isinstance(names, list) else [names])]

        return Settings(
            tuple(listed("paths")),
            inside("preamble", table["preamble"]) if "preamble" in table else None,
            inside("baseline", table["baseline"]) if "baseline" in table else None,
            tuple(Path(os.path.relpath(p, file.parent)).as_posix() for p in listed("exclude")),
            file.parent,
        )
    except (DerivationsError, tomllib.TOMLDecodeError) as error:
        raise DerivationsError(f"{os.path.relpath(file)}: {error}") from None

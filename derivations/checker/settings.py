"""`[tool.derivations]` in a project's `pyproject.toml`."""

from __future__ import annotations

import os
import tomllib
from dataclasses import dataclass
from pathlib import Path

from derivations.checker.sources.project import Project, load
from derivations.terms.errors import DerivationsError


@dataclass(frozen=True)
class Settings:
    paths: tuple[Path, ...] = ()
    preamble: Path | None = None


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
        if not isinstance(table, dict) or table.keys() - {"paths", "preamble"}:
            raise DerivationsError("[tool.derivations] takes only the keys paths and preamble")
        paths = table.get("paths", [])
        return Settings(
            tuple(
                inside("paths", name) for name in (paths if isinstance(paths, list) else [paths])
            ),
            inside("preamble", table["preamble"]) if "preamble" in table else None,
        )
    except (DerivationsError, tomllib.TOMLDecodeError) as error:
        raise DerivationsError(f"{os.path.relpath(file)}: {error}") from None

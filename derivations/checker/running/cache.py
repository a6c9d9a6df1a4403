"""What was found on a page, kept in the user's cache folder until anything it rests on changes.

Any fault here is a miss: the page is then checked again.
"""

from __future__ import annotations

import os
import pickle
import sys
import tempfile
from contextlib import suppress
from functools import cache
from hashlib import sha256
from importlib import metadata
from pathlib import Path

from platformdirs import user_cache_path

from derivations.checker.running.tasks import PageResult, PageTask
from derivations.checker.sources.project import Aspect, Project

_LIBRARIES = (
    "python-flint",
    "sympy",
    "numpy",
    "markdown-it-py",
    "mdit-py-plugins",
    "docutils",
    "PyYAML",
)
_SOURCE = Path(__file__).parents[2]
_CHECKSUM_BYTES = sha256().digest_size


def _program() -> bytes:
    """A digest of our own source, and of the versions of all that reads or judges for it."""
    digest = sha256(repr([sys.version, *map(metadata.version, _LIBRARIES)]).encode())
    for file in sorted(_SOURCE.rglob("*.py")):
        digest.update(sha256(file.read_bytes()).digest())
    return digest.digest()


class Cache:
    def __init__(self) -> None:
        self._folder = user_cache_path("derivations", appauthor=False) / "pages"
        self._projects: dict[Path | None, Project] = {}
        self._fingerprint = cache(self._fingerprint_now)
        self._may_be_planted = cache(self._is_within)
        self._program = _program()

    def _fingerprint_now(self, root: Path | None, aspect: Aspect, path: Path) -> str:
        return self._projects.setdefault(root, Project(root)).fingerprint(aspect, path)

    def _is_within(self, root: Path | None) -> bool:
        """Whether the cache is in the project, or in a repository around it."""
        around = [each for each in root.parents if os.path.exists(each / ".git")] if root else []
        return any(Project(each).holds(self._folder) for each in (root, *around))

    def _file(self, task: PageTask) -> Path | None:
        """None inside the project, where a pull request could plant a verdict."""
        if self._may_be_planted(task.project.root):
            return None
        # Findings name their files from the working folder.
        key = repr((os.getcwd(), task.path, task.project.root, task.judges))
        return self._folder / sha256(key.encode()).hexdigest()

    def _checksum(self, task: PageTask, data: bytes) -> bytes:
        preamble = task.preamble and (task.preamble.path, task.preamble.text)
        return sha256(self._program + repr((self._file(task), preamble)).encode() + data).digest()

    def get(self, task: PageTask) -> PageResult | None:
        with suppress(OSError):
            stored = file.read_bytes() if (file := self._file(task)) else b""
            checksum, data = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
            if checksum == self._checksum(task, data):
                result: PageResult = pickle.loads(data)
                seen = result.looked_at.items()
                if all(self._fingerprint(task.project.root, *what) == was for what, was in seen):
                    return result
        return None

    def put(self, task: PageTask, result: PageResult) -> None:
        if not result.is_repeatable or not (file := self._file(task)):
            return
        data = pickle.dumps(result)
        with suppress(OSError):
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=self._folder) as scratch:
                (draft := Path(scratch, "entry")).write_bytes(self._checksum(task, data) + data)
                draft.replace(file)

"""Running a user's Python file for the derivations that it makes."""

from __future__ import annotations

import runpy
import sys
import traceback
import warnings
from pathlib import Path

from derivations.authoring.derivation import Derivation, collecting
from derivations.record.steps import StepError
from derivations.terms import DerivationsError


def load_file(path: str | Path) -> list[Derivation]:
    """Every derivation that the file makes, in order. One with a false step ends at that step."""
    path = Path(path)
    if not path.is_file():
        raise DerivationsError(f"{path}: no such file")
    # As under `python FILE.py`, the file may import its neighbours.
    sys.path.insert(0, folder := str(path.resolve().parent))
    try:
        with collecting() as found, warnings.catch_warnings():
            warnings.filterwarnings("ignore", message=".* is undecided")
            runpy.run_path(str(path), run_name=path.stem)
    except (Exception, SystemExit) as error:
        if not (isinstance(error, StepError) and any(error.step in d.steps for d in found)):
            raise DerivationsError(_located(error, path)) from error
    finally:
        sys.path.remove(folder)
    if not found:
        raise DerivationsError(f"{path}: no derivation in it; mark a function with @derivation")
    return found


def _located(error: BaseException, path: Path) -> str:
    frames = traceback.extract_tb(error.__traceback__)
    line = "".join([f":{frame.lineno}" for frame in frames if frame.filename == str(path)][-1:])
    kind = "" if isinstance(error, DerivationsError) else f"{type(error).__name__}: "
    return f"{path}{line}: {kind}{error}"

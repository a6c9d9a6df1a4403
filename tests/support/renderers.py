"""The real programs that show our output. A test that needs a missing one is skipped."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

KATEX = Path(__file__).parent / "katex"


def _program(*names):
    found = next(filter(None, map(shutil.which, names)), None)
    return found or pytest.skip(f"{names[0]} is not installed")


def pdflatex_complaints(path):
    """The errors and overfull lines of one run."""
    command = [_program("pdflatex"), "-interaction=nonstopmode", "-no-shell-escape", path.name]
    run = subprocess.run(command, cwd=path.parent, capture_output=True, timeout=120)
    log = run.stdout.decode(errors="replace")
    complaints = re.findall(
        r"^(?:!.*\n.*|Overfull \\hbox.*|.*multiply.defined.*)", log, re.MULTILINE
    )
    return complaints or ([] if path.with_suffix(".pdf").exists() else [log])


def katex_complaints(formulas):
    """Each formula is a pair of its LaTeX and whether it is a display."""
    if not (KATEX / "node_modules" / "katex").exists():
        pytest.skip("KaTeX is not installed: npm install --prefix tests/support/katex")
    command = [_program("node"), KATEX / "render.cjs"]
    listing = json.dumps(list(formulas))
    run = subprocess.run(command, input=listing, capture_output=True, text=True, check=True)
    return json.loads(run.stdout)


def chromium_dom(path):
    """The page after its scripts have run."""
    command = [
        _program("chromium", "chromium-browser", "google-chrome"),
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        f"--user-data-dir={path.parent / 'profile'}",
        *(["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []),
        "--dump-dom",
        path.as_uri(),
    ]
    return subprocess.run(command, capture_output=True, check=True, timeout=120).stdout.decode()

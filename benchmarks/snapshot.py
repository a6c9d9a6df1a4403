"""Write every verdict, export and generated formula to a folder, to compare two commits by `diff`.

python benchmarks/snapshot.py OUT [PATH ...]

A PATH is a folder of pages, or a file of single steps in JSON lines. A page that has a
`.preamble` beside it is checked with that. With no PATH, the exports and formulas are written.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import derivations
from derivations.checker.sources import SUFFIXES


def verdicts(folder: Path) -> str:
    """One line for each step. Pages are checked one by one, so that a crash costs one page."""
    lines = []
    for page in sorted(path for path in folder.rglob("*") if path.suffix.lower() in SUFFIXES):
        preamble = page.with_suffix(".preamble")
        try:
            report = derivations.check(page, preamble=preamble if preamble.exists() else None)
            steps = report.as_json()["steps"]
        except Exception as crash:
            steps = [{"path": str(page), "crash": type(crash).__name__}]
        lines += [json.dumps(step, ensure_ascii=False) for step in steps]
    return "\n".join(lines).replace(f"{folder}/", "") + "\n"


def verdicts_of_steps(cases: Path) -> str:
    with tempfile.TemporaryDirectory() as scratch:
        for row in cases.read_text("utf-8").splitlines():
            case = json.loads(row)
            lines = [f"<!-- derivations: {text} -->" for text in case["directives"]]
            lines += ["", "$$", case["claim"], "$$", ""]
            Path(scratch, f"{case['id']}.md").write_text("\n".join(lines), "utf-8")
        return verdicts(Path(scratch))


def main(out: Path, *paths: Path) -> None:
    out.mkdir(parents=True, exist_ok=True)
    for path in paths:
        found = verdicts(path.resolve()) if path.is_dir() else verdicts_of_steps(path)
        (out / f"{path.stem}.jsonl").write_text(found, "utf-8")
    if not paths:
        for kind in ("tex", "md", "html"):
            run("derivations", "export", "--format", kind, "--out", out / "exports")
        run("derivations.library.generating", out / "_formulas.py")


def run(*call: object) -> None:
    subprocess.run([sys.executable, "-m", *map(str, call)], check=True)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))

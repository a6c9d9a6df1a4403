"""Small pages for tests: a line that starts with `%` is a directive, and any other a display."""

from derivations import check

LETTERS = {"proved": "P", "refuted": "R", "undecided": "?", "defined": "D", "given": "G"}
LETTERS |= {"unread": "U", "error": "E", "skipped": "S"}


def markdown(lines):
    blocks = []
    for line in filter(None, map(str.strip, lines.splitlines())):
        if line.startswith("%"):
            blocks.append(f"<!-- derivations: {line[1:].strip()} -->")
        else:
            blocks.append(line[1:] if line.startswith(">") else f"$$\n{line}\n$$")
    return "\n\n".join(blocks) + "\n"


def checked(folder, lines):
    """A line that starts with `>` is prose."""
    path = folder / "page.md"
    path.write_text(markdown(lines), encoding="utf-8")
    report = check(path)
    assert not report.unreadable, (report.unreadable, lines)
    return report.steps


def assert_verdicts(folder, lines, expected):
    steps = checked(folder, lines)
    found = "".join(LETTERS[step.verdict] for step in steps)
    shown = [f"{step.verdict}: {step.read_as} | {step.message}" for step in steps]
    assert found == expected, "\n".join(shown)

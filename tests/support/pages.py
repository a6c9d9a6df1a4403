"""Small pages for tests, written a block a line. `¶` also ends a line.

A line that starts with `%` is a directive, one that starts with `>` is prose, and any other a display.
"""

from derivations import check

LETTERS = {"proved": "P", "refuted": "R", "undecided": "?", "defined": "D", "given": "G"}
LETTERS |= {"unread": "U", "error": "E", "skipped": "S"}


def markdown(lines):
    blocks = []
    for line in filter(None, map(str.strip, lines.replace("¶", "\n").splitlines())):
        if line.startswith("%"):
            blocks.append(f"<!-- derivations: {line[1:].strip()} -->")
        else:
            blocks.append(line[1:] if line.startswith(">") else f"$$\n{line}\n$$")
    return "\n\n".join(blocks) + "\n"


def checked(folder, lines):
    path = folder / "page.md"
    path.write_text(markdown(lines), encoding="utf-8")
    report = check(path)
    assert not report.unreadable, (report.unreadable, lines)
    return report.steps


def last_step(folder, lines):
    return checked(folder, lines)[-1]


def assert_verdicts(folder, lines, expected):
    steps = checked(folder, lines)
    found = "".join(LETTERS[step.verdict] for step in steps)
    shown = [f"{step.verdict}: {step.read_as} | {step.message}" for step in steps]
    assert found == expected, "\n".join(shown)

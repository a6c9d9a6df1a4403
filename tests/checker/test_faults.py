"""Small pages that invite a wrong verdict or none, each with a rule for its lines."""

import json
from collections import defaultdict
from pathlib import Path

import pytest

from derivations import check

FOLDER = Path(__file__).with_name("faults")
RULES = json.loads((FOLDER / "expected.json").read_text("utf-8"))


def follows(rule, steps):
    said = {step.verdict for step in steps}
    is_flagged = any(step.fails(strict=True) and step.verdict != "given" for step in steps)
    return {
        "any": True,
        "fair": not said & {"refuted", "error"},
        "proved": "proved" in said and said <= {"proved", "defined"},
        "refuted": "refuted" in said,
        "flagged": is_flagged,
        "unproved": is_flagged or "proved" not in said,
    }[rule]


@pytest.mark.parametrize("name", RULES)
def test_each_line_follows_its_rule(name):
    report = check(FOLDER / name)
    assert not report.unreadable
    lines = defaultdict(list)
    for step in report.steps:
        assert step.code != "internal", str(step)
        place = step.position
        lines[f"{place.cell}:{place.line}" if place.cell else str(place.line)].append(step)
    for line, rule in (dict.fromkeys(lines, "fair") | RULES[name]).items():
        assert follows(rule, lines[line]), (line, rule, *map(str, lines[line]))

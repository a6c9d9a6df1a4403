"""The manual's list of what is public is the whole list, and all of it exists."""

import re
from pathlib import Path

import pytest

import derivations
import numeric

PAGE = (Path(__file__).parent.parent / "docs" / "api.md").read_text("utf-8")


@pytest.mark.parametrize("package", [derivations, numeric], ids=lambda package: package.__name__)
def test_the_listed_names_are_the_exported_ones(package):
    section = PAGE.split(f"## `{package.__name__}`")[1].split("\n## ")[0]
    first_cells = re.findall(r"^\| (`.*?) \|", section, re.MULTILINE)
    assert set(re.findall(r"`(\w+)", " ".join(first_cells))) == set(package.__all__)
    assert all(getattr(package, name) is not None for name in package.__all__)


def test_the_listed_members_exist(tmp_path):
    (tmp_path / "page.md").write_text("$$a + a = 2a$$")
    report, line = derivations.check(tmp_path), derivations.load("through-origin")
    examples = {
        "Term": derivations.pi,
        "Derivation": line,
        "Step": line["slope"],
        "Verdict": line["slope"].verdict,
        "Report": report,
        "Finding": report.steps[0],
        "Fit": numeric.simple_regression([1, 2, 3], [1, 2, 4]),
        "Descent": numeric.gradient_descent([1, 2, 3], [1, 2, 4]),
    }
    for name, example in examples.items():
        members = re.search(rf"^\| `{name}` \| (.*)", PAGE, re.MULTILINE)[1]
        assert [m for m in re.findall(r"`(\w+)[`(]", members) if not hasattr(example, m)] == []

"""The range of a finding, and reports as plain data."""

import pickle

import pytest

from derivations import check


def report_on(folder, text):
    (path := folder / "page.md").write_text(text, encoding="utf-8")
    return check(path)


@pytest.mark.parametrize(
    ("text", "covered"),
    [
        ("$$a + a = 2a = 20a/10.$$", ["= 2a", "= 20a/10"]),
        (r"$$a/2 \le \frac{a}{2^{1}} \quad \text{(halve)}$$", [r"\le \frac{a}{2^{1}}"]),
        ("$$\n2a = a \\\\\n + \\left(a\\right)\n$$", ["= a \\\\\n + \\left(a\\right)"]),
        (r"$\newcommand{\sq}[1]{#1^2}$ $$a a = \sq{a}$$", [r"= \sq{a}"]),
        (r"$$\alpha + \beta$$", [r"\alpha + \beta"]),
        ("<!-- derivations: nonsense here -->", ["nonsense here"]),
    ],
)
def test_a_finding_covers_its_source(tmp_path, text, covered):
    def offset(line, column):
        return sum(map(len, text.splitlines(keepends=True)[: line - 1])) + column - 1

    assert covered == [
        text[offset(step["line"], step["column"]) : offset(step["end_line"], step["end_column"])]
        for step in report_on(tmp_path, text).as_json()["steps"]
    ]


def test_a_report_survives_pickling(tmp_path):
    report = report_on(tmp_path, "$$(a + b)^2 = a^2 + b^2 = b^2 + a^2$$")
    assert [step.verdict for step in report.steps] == ["refuted", "proved"]
    copy = pickle.loads(pickle.dumps(report))
    assert (copy, repr(copy)) == (report, repr(report))

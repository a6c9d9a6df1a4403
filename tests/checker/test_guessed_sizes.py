"""Model-written pages on which a guessed length or shape could make a false step trivial."""

from pathlib import Path

import pytest

from derivations import check

# One page a line, with `@` on both sides of each display.
LINES = Path(__file__).with_name("guessed_sizes.txt").read_text("utf-8").splitlines()


def last_step(tmp_path, text):
    (page := tmp_path / "page.md").write_text(text.replace("@", "\n$$\n"), "utf-8")
    return [step for step in check(page).steps if step.verdict != "skipped"][-1]


@pytest.mark.parametrize("line", LINES, ids=range(len(LINES)))
def test_only_the_true_step_is_proved(tmp_path, line):
    truth, text = line.split(maxsplit=1)
    last = last_step(tmp_path, text)
    assert last.code != "internal"
    assert (last.verdict == "proved") == (truth == "true")


@pytest.mark.parametrize(
    ("text", "guess"),
    [
        (r"@\sum_{i=1}^m (x_i - \bar{x}) = 0@", r"mean of }m\text{ values"),
        (r"@\sum_{i=1}^n g_i = \sum_i g_i@", r"runs up to }n"),
        (r"For a matrix $S$, @\sum_{j=1}^p S_{jj} = \operatorname{tr}(S)@", "p×p"),
        (r"@\frac{\partial}{\partial w_j} \sum_{i=1}^d w_i^2 = 2 w_j@", "lies between"),
        (r"@c (g \odot h) = (c g) \odot h@", r"c\text{ is a scalar}"),
        (r"@|a \cdot b| = |a| |b|@", r"a\text{ is a scalar}"),
    ],
)
def test_a_proof_lists_the_guess(tmp_path, text, guess):
    assert any(guess in each for each in last_step(tmp_path, text).hypotheses)


def test_the_shape_of_a_label_or_an_argument_is_not_listed(tmp_path):
    last = last_step(tmp_path, r"@2 (P(\theta \mid D) + 1) = 2 P(\theta \mid D) + 2@")
    assert last.verdict == "proved"
    assert not any("matrix" in each for each in last.hypotheses)


def test_an_index_is_no_slip_for_itself(tmp_path):
    text = r"The first $k$ models are alike. @R = \sum_{i=1}^k (h_i - c)^2 = k (h_i - c)^2@"
    assert last_step(tmp_path, text).code != "small-slip"

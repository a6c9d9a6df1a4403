"""`verify_code` with nothing to compare, or on a function that returns something else."""

import pytest

from derivations import DerivationsError, verify_code

VECTOR = [r"let x \in \mathbb{R}^n"]


@pytest.mark.parametrize("target", [{"formula": []}, {"derivative_of": lambda x: x @ x, "wrt": []}])
def test_an_empty_list_is_refused(target):
    with pytest.raises(DerivationsError, match="is empty"):
        verify_code(lambda x: x, context=VECTOR, **target)


@pytest.mark.parametrize(
    ("function", "formula", "words"),
    [
        (lambda x: None, "x", "it returns None, which is no array of real numbers\n"),
        (lambda x: x, ["x", "2x"], "it returns 1 result, not 2\n"),
    ],
)
def test_the_message_says_what_was_returned(function, formula, words):
    verdict = verify_code(function, formula, VECTOR)
    assert (verdict.status, verdict.message[: len(words)]) == ("refuted", words)

"""`verify` is as careful as `check` about a reading that it is not sure of."""

import pytest

from derivations import DerivationsError, verify

DESIGN = r"let X \in \mathbb{R}^{n \times p}"


@pytest.mark.parametrize(
    ("claim", "context", "cause"),
    [
        ("X + X^T = X^T + X", [DESIGN, "assume n = p"], "one letter for both"),
        (r"k \ge 1", [r"let k \in \mathbb{N}_0"], "no set that can be read"),
    ],
)
def test_no_verdict_rests_on_a_doubtful_reading(claim, context, cause):
    with pytest.raises(DerivationsError, match=cause):
        verify(claim, context)

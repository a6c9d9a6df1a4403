"""PyTorch goes through the same table, with its own defaults."""

import pytest

from derivations import verify_code

torch = pytest.importorskip("torch")
F = torch.nn.functional

DATA = [
    r"let X \in \mathbb{R}^{n \times p}",
    r"let y \in \mathbb{R}^n",
    r"let \theta \in \mathbb{R}^p",
]
SPREAD = r"\sum_{i=1}^n (y_i - \bar{y})^2"


def in_place(X: torch.Tensor, y, theta):
    r = X.mv(theta)
    r.sub_(y)
    return r.pow(2).sum().item() / X.size(0)


def aliased_number(y):
    total = torch.sum(y)
    other = total
    other += 1
    return total


def aliased_size(y):
    total = other = torch.tensor(len(y) / 1)
    other += 1
    return total


def by_autograd(y):
    return torch.autograd.grad(y @ y, y)[0]


def stable(X):
    top = torch.max(X, dim=1, keepdim=True).values
    return (top.squeeze(1) + (X - top).exp().sum(dim=1).log()).sum()


@pytest.mark.parametrize(
    ("function", "formula", "status"),
    [
        (in_place, r"\frac{1}{n} \|X\theta - y\|^2", "proved"),
        (aliased_number, r"1 + \sum_{i=1}^n y_i", "proved"),
        (aliased_size, "n + 1", "proved"),
        (by_autograd, "2y", "undecided"),
        (by_autograd, "y", "refuted"),
        (lambda y: y.pow(2).sum(), r"y^\top y", "proved"),
        (lambda y: y.sum() / y.size(0) + y.sum(dim=0), r"(n + 1) \bar{y}", "proved"),
        (lambda X, y: torch.mv(X.T, y.float()), r"X^\top y", "proved"),
        (lambda X, y: torch.mv(X.T, y.float()), r"2 X^\top y", "refuted"),
        (
            lambda X, y, theta: F.mse_loss(F.linear(theta, X), y),
            r"\frac{1}{n} \|X\theta - y\|^2",
            "proved",
        ),
        (
            lambda y: F.l1_loss(y, y.masked_fill(y > 0, 0), reduction="sum"),
            r"\sum_{i=1}^n y_i",
            "refuted",
        ),
        (
            lambda y: F.binary_cross_entropy_with_logits(y, y, reduction="sum"),
            r"\sum_{i=1}^n (\log(1 + e^{y_i}) - y_i^2)",
            "proved",
        ),
        (
            lambda y: F.cross_entropy(y, y),
            r"n \bar{y} \log \sum_{i=1}^n e^{y_i} - y^\top y",
            "proved",
        ),
        (
            lambda y: F.layer_norm(y, y.shape, eps=1.0),
            r"\frac{y - \bar{y} \mathbf{1}_n}{\sqrt{1 + \frac{1}{n}" + SPREAD + "}}",
            "proved",
        ),
        (stable, r"\sum_{i=1}^n \log \sum_{j=1}^p e^{X_{ij}}", "proved"),
        (lambda y: torch.var(y), r"\frac{1}{n-1}" + SPREAD, "proved"),
        (lambda y: torch.var(y), r"\frac{1}{n}" + SPREAD, "refuted"),
        (lambda y: torch.var(y, unbiased=False), r"\frac{1}{n}" + SPREAD, "proved"),
        (lambda y: F.softmax(y, dim=0), r"\nabla_y \log \sum_{i=1}^n e^{y_i}", "proved"),
        (
            lambda X, y: torch.linalg.solve(
                X.mT @ X + torch.eye(X.shape[1]), X.transpose(0, 1) @ y
            ),
            r"(X^\top X + I)^{-1} X^\top y",
            "proved",
        ),
        (lambda X, y: torch.einsum("ij,i->j", X, y), r"X^\top y", "proved"),
        (lambda y: torch.cumsum(y, 0)[-1], r"\sum_{i=1}^n y_i", "undecided"),
    ],
)
def test_a_function_gets_its_verdict(function, formula, status):
    verdict = verify_code(function, formula, DATA)
    assert verdict.status == status, str(verdict)
    assert torch.get_default_dtype() == torch.float32

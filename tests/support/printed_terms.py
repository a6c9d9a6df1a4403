"""Terms of every kind, each with its exact LaTeX and its exact Unicode."""

from fractions import Fraction

from derivations.terms import (
    ONE,
    Apply,
    At,
    Block,
    Constant,
    Derivative,
    Determinant,
    Diag,
    Dimension,
    Filled,
    Hadamard,
    Identity,
    Index,
    Mul,
    Named,
    Norm,
    Product,
    Property,
    Size,
    Stack,
    Sum,
    Symbol,
    Trace,
    as_term,
    relate,
)

N, P = Size.named("n"), Size.named("p")
n = Dimension("n")
a, b, c = map(Symbol, "abc")
x, y = Symbol("x", (N, ONE)), Symbol("y", (N, ONE))
X, A, B = Symbol("X", (N, P)), Symbol("A", (P, P)), Symbol("B", (P, P))
theta = Symbol(r"\theta", (P, ONE))
b0, b1 = Symbol(r"\beta_0"), Symbol(r"\beta_1")
i, j = Index("i", N), Index("j", P)
two, half = as_term(2), as_term(Fraction(1, 2))
mean = Named(r"\bar x", Sum(i, x[i]) / n)
SE = Named("SE", Sum(i, (y[i] - b0 - b1 * x[i]) ** 2))
sample = Named("x^{(#1)}", X[i, :].T, (i,))
loss = Named("L(#1)", Norm(X @ theta - y) ** 2, (theta,))

# fmt: off
GALLERY = [
    (b - a + c, "b - a + c", "b − a + c"),
    (a - (b + c), "a - (b + c)", "a − (b + c)"),
    (a - (-b), "a - (-b)", "a − (−b)"),
    (-(a + b) * c, "-(a + b) c", "−(a + b)c"),
    (a * -b, "a (-b)", "a(−b)"),
    (Mul((-a, b)), "(-a) b", "(−a)b"),
    (two * 3, r"2 \cdot 3", "2·3"),
    (a * 2, r"a \cdot 2", "a·2"),
    (two * half, r"2 \cdot \frac{1}{2}", "2(1/2)"),
    (a * (2 * b), "a (2 b)", "a(2b)"),
    (0.05 * a + 12.5, "0.05 a + 12.5", "0.05a + 12.5"),
    ((-a) ** 2, "(-a)^2", "(−a)²"),
    (-(a**2), "-a^2", "−a²"),
    ((a**2) ** 3, "(a^2)^3", "(a²)³"),
    ((a * b) ** 10, "(a b)^{10}", "(ab)¹⁰"),
    (a ** (n - 1), "a^{n-1}", "aⁿ⁻¹"),
    (a ** -half, "a^{-1/2}", "a^(−1/2)"),
    (a ** (1 / (2 * n)), "a^{1/(2n)}", "a^(1/(2n))"),
    (a ** (half * b), "a^{(1/2) b}", "a^((1/2)b)"),
    ((a / b) ** 2, r"\left(\frac{a}{b}\right)^2", "(a/b)²"),
    (a / b / c, r"\frac{\frac{a}{b}}{c}", "(a/b)/c"),
    (a / (b * c), r"\frac{a}{b c}", "a/(bc)"),
    (Symbol(r"\sigma^2") ** 2, r"(\sigma^2)^2", "(σ²)²"),
    (b0**2, r"\beta_0^2", "β₀²"),
    (Constant("e") ** (Constant("pi") * a), r"e^{\pi a}", "e^(πa)"),
    (Apply("log", a) * b, r"(\log a) b", "log(a)·b"),
    (b * Apply("log", a), r"b \log a", "b·log(a)"),
    (Apply("log", a + b) ** 2, r"(\log(a + b))^2", "(log(a + b))²"),
    (Apply("exp", -a / 2), r"\exp\left(\frac{-a}{2}\right)", "exp((−a)/2)"),
    (Apply("sqrt", a + b) * abs(c), r"\sqrt{a + b} \lvert c \rvert", "√(a + b)|c|"),
    (abs(A), r"\operatorname{abs}(A)", "abs(A)"),
    (SE.value, r"\sum_{i=1}^n (y_i - \beta_0 - \beta_1 x_i)^2", "Σᵢ(yᵢ − β₀ − β₁xᵢ)²"),
    (Sum(i, x[i] + a), r"\sum_{i=1}^n (x_i + a)", "Σᵢ(xᵢ + a)"),
    (Sum(i, x[i]) + a, r"\sum_{i=1}^n x_i + a", "Σᵢ xᵢ + a"),
    (a * Sum(i, x[i]) * b, r"a \left(\sum_{i=1}^n x_i\right) b", "a(Σᵢ xᵢ)b"),
    (Sum(i, x[i]) ** 2, r"\left(\sum_{i=1}^n x_i\right)^2", "(Σᵢ xᵢ)²"),
    (Sum(i, x[i]) - Sum(i, y[i]), r"\sum_{i=1}^n x_i - \sum_{i=1}^n y_i", "Σᵢ xᵢ − Σᵢ yᵢ"),
    (Sum(i, x[i]) - x[i], r"\sum_{j=1}^n x_j - x_i", "Σⱼ xⱼ − xᵢ"),
    (Sum(i, x[i] * Sum(i, y[i])), r"\sum_{i=1}^n \left(x_i \sum_{j=1}^n y_j\right)", "Σᵢ(xᵢ Σⱼ yⱼ)"),
    (Sum(i, x[i] - mean), r"\sum_{i=1}^n (x_i - \bar{x})", "Σᵢ(xᵢ − x̄)"),
    (Product(Index("k", N, Size(2)), a), r"\prod_{k=2}^n a", "Π_(k=2…n) a"),
    (Stack(i, x[i] * y[i]), r"\left[x_i y_i\right]_{i=1}^n", "[xᵢyᵢ for i = 1…n]"),
    (X[i, j] + X[1, 2], "X_{ij} + X_{1,2}", "Xᵢⱼ + X[1,2]"),
    (X[i, :] @ theta, r"X_{i,:} \theta", "X[i,:]θ"),
    ((X @ theta)[i], r"(X \theta)_i", "(Xθ)ᵢ"),
    (Symbol(r"\theta_k", (P, ONE))[j], r"(\theta_k)_j", "(θₖ)ⱼ"),
    (sample.T @ theta, r"(x^{(i)})^\top \theta", "(x⁽ⁱ⁾)ᵀθ"),
    (2 / n * (X.T @ (X @ theta - y)), r"\frac{2}{n} X^\top (X \theta - y)", "(2/n)Xᵀ(Xθ − y)"),
    (A @ (B @ theta), r"A (B \theta)", "A(Bθ)"),
    (x * (y.T @ x), r"x (y^\top x)", "x(yᵀx)"),
    ((A**-1).T, r"(A^{-1})^\top", "(A⁻¹)ᵀ"),
    ((X.T @ X + a * Identity(P)) ** -1, r"(X^\top X + a I)^{-1}", "(XᵀX + aI)⁻¹"),
    (Trace(Identity(P.plus(ONE))), r"\operatorname{tr}(I_{p+1})", "tr(Iₚ₊₁)"),
    (Filled(1, (N, ONE)).T @ x, r"\mathbf{1}_n^\top x", "𝟏ₙᵀx"),
    (Apply("log", Determinant(A)), r"\log \det A", "log(det(A))"),
    (Diag(x) @ Hadamard(x, y), r"\operatorname{diag}(x) (x \odot y)", "diag(x)·(x ⊙ y)"),
    (Norm(x) + Norm(X) ** 2, r"\lVert x \rVert + \lVert X \rVert_F^2", "‖x‖ + ‖X‖_F²"),
    (Block(((a, b), (b, c))), r"\begin{bmatrix} a & b \\ b & c \end{bmatrix}", "[a, b; b, c]"),
    (SE * (a + b), r"\mathrm{SE} \cdot (a + b)", "SE·(a + b)"),
    (n * SE, r"n \, \mathrm{SE}", "n·SE"),
    (Derivative(SE, b0), r"\frac{\partial \mathrm{SE}}{\partial \beta_0}", "∂SE/∂β₀"),
    (Derivative(a * b, a), r"\frac{\partial}{\partial a} (a b)", "∂/∂a (ab)"),
    (Derivative(a**2, a) * b, r"\left(\frac{\partial}{\partial a} a^2\right) b", "(∂/∂a a²)b"),
    (Derivative(loss, theta), r"\nabla_{\theta} L(\theta)", "∇_θ L(θ)"),
    (
        At(Derivative(SE, b0), ((b0, a),)),
        r"\left. \frac{\partial \mathrm{SE}}{\partial \beta_0} \right|_{\beta_0=a}",
        "∂SE/∂β₀ at β₀ = a",
    ),
    (relate(X.T @ y, "=", 0), r"X^\top y = \mathbf{0}", "Xᵀy = 0"),
    (relate(Identity(P), "!=", 0), r"I_p \ne \mathbf{0}_{p \times p}", "Iₚ ≠ 0_(p×p)"),
    (a <= b, r"a \le b", "a ≤ b"),
    (Property(A, "positive definite"), r"A \text{ is positive definite}", "A is positive definite"),
]
# fmt: on

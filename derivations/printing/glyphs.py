"""The LaTeX commands that a name may use, and how each looks in Unicode."""

_GREEK = (
    "alpha α beta β gamma γ delta δ epsilon ϵ varepsilon ε zeta ζ eta η theta θ vartheta ϑ iota ι "
    "kappa κ varkappa ϰ lambda λ mu μ nu ν xi ξ pi π varpi ϖ rho ρ varrho ϱ sigma σ varsigma ς "
    "tau τ upsilon υ phi ϕ varphi φ chi χ psi ψ omega ω Gamma Γ Delta Δ Theta Θ Lambda Λ Xi Ξ "
    "Pi Π Sigma Σ Upsilon Υ Phi Φ Psi Ψ Omega Ω ell ℓ hbar ℏ imath ı jmath ȷ"
)
_SIGNS = (
    "top ⊤ intercal ⊺ prime ′ ast ∗ star ⋆ dagger † perp ⊥ parallel ∥ circ ∘ bullet • cdot · "
    "times × pm ± mp ∓ infty ∞ partial ∂ nabla ∇ mid ∣ le ≤ ge ≥ ne ≠ approx ≈ sim ∼ equiv ≡ "
    "propto ∝ in ∈ notin ∉ subset ⊂ subseteq ⊆ cup ∪ cap ∩ to → leftarrow ← leftrightarrow ↔ "
    "mapsto ↦ Rightarrow ⇒ Leftarrow ⇐ Leftrightarrow ⇔ forall ∀ exists ∃ sum ∑ prod ∏ int ∫ "
    "surd √ odot ⊙ otimes ⊗ oplus ⊕ succ ≻ succeq ⪰ prec ≺ preceq ⪯ ll ≪ gg ≫ langle ⟨ rangle ⟩ "
    "Vert ‖ dots … cdots ⋯ div ÷ neg ¬ wedge ∧ vee ∨ emptyset ∅ setminus ∖ checkmark ✓ lt < gt >"
)


def _table(pairs: str) -> dict[str, str]:
    words = pairs.split()
    return {"\\" + name: glyph for name, glyph in zip(words[::2], words[1::2], strict=True)}


LETTERS = _table(_GREEK)
GLYPHS = LETTERS | _table(_SIGNS)
COMMANDS = {glyph: name for name, glyph in GLYPHS.items() if not glyph.isascii()} | {
    "−": "-",
    "µ": r"\mu",
}

ACCENTS = _table(
    "hat \u0302 widehat \u0302 bar \u0304 overline \u0304 tilde \u0303 widetilde \u0303 dot \u0307 "
    "ddot \u0308 check \u030c breve \u0306 vec \u20d7 underline \u0332 mathring \u030a"
)
BOLD = {r"\mathbf", r"\boldsymbol"}
UPRIGHT = {r"\mathrm", r"\operatorname", r"\text", r"\textrm", r"\mathsf", r"\mathtt"}
FONTS = BOLD | UPRIGHT | {r"\mathit", r"\mathcal", r"\mathbb", r"\mathfrak"}
_OPERATORS = "min max log ln exp det sup inf lim arg Pr sin cos tan sinh cosh tanh arctan"
OPERATORS = {"\\" + name for name in _OPERATORS.split()}
SPACES = {r"\,", r"\;", r"\ ", r"\!"}

SUBSCRIPTS = dict(
    zip(
        "0123456789+−=()aehijklmnoprstuvxβγρφχ",
        "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓᵦᵧᵨᵩᵪ",
        strict=True,
    )
)
SUPERSCRIPTS = dict(
    zip(
        "0123456789+−=()abcdefghijklmnoprstuvwxyzT",
        "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻᵀ",
        strict=True,
    )
)

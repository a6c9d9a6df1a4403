"""The commands of LaTeX and its packages that only restate others, defined in LaTeX itself.

To support a command that is decoration, or short for what is read already, add a line here.
"""


def _each(names: str, arguments: str, body: str) -> str:
    return "".join(
        rf"\NewDocumentCommand\{name}{{{arguments}}}{{{body}}}" for name in names.split()
    )


def _environments(names: str, arguments: str, same_as: str, first: str = "") -> str:
    return "".join(
        rf"\NewDocumentEnvironment{{{name}{star}}}{{{arguments}}}"
        rf"{{{first}\begin{{{same_as}}}}}{{\end{{{same_as}}}}}"
        for name in names.split()
        for star in ("", "*")
    )


ALWAYS = "".join([
    _each("xspace protect relax global long delimsize makeatletter makeatother", "", ""),
    _each("tiny scriptsize footnotesize normalsize LARGE huge Huge scriptscriptstyle", "", ""),
    _each("centering nobreak unskip negmedspace negthickspace hdashline", "", ""),
    _each("hfill hfil", "", r"\quad"),
    _each("ensuremath hiderel Aboxed lefteqn shoveleft shoveright", "m", "#1"),
    _each("displaybreak allowdisplaybreaks MoveEqLeft pause", "o", ""),
    _each("smash cramped mathclap mathllap mathrlap", "o m", "{#2}"),
    _each("mathchoice", "m m m m", "{#1}"),
    _each("noindent smallskip medskip bigskip", "", ""),
    _each("mspace cline index", "m", ""),
    _each("noalign", "m", r"\intertext{#1}"),
    _each("dbinom tbinom", "", r"\binom"),
    _each("nicefrac sfrac", "", r"\frac"),
    _each("bcancel xcancel", "", r"\cancel"),
    _each("underbracket", "o o", r"\underbrace"),
    _each("overbracket", "o o", r"\overbrace"),
    _each("R Reals", "", r"\mathbb{R}"),  # KaTeX has them built in.
    _each("xlongequal", "o m", r"\overset{#2}{=}"),
    _each("xRightarrow", "o m", r"\overset{#2}{\implies}"),
    _each("xLeftrightarrow", "o m", r"\overset{#2}{\iff}"),
    _each("xrightarrow", "o m", r"\overset{#2}{\to}"),
    _each("eqalign displaylines", "m", r"\begin{aligned}#1\end{aligned}"),
    *(_each(name, "m", rf"\begin{{{name}}}#1\end{{{name}}}") for name in ("pmatrix", "cases")),
    r"\def\buildrel#1\over#2{\overset{#1}{#2}}",
    _each("vcentcolon", "", ":"),
    _each("mleft", "", r"\left"),
    _each("mright", "", r"\right"),
    # Colours and boxes
    _each("color", "d<> o m", ""),
    _each("textcolor mathcolor", "d<> o m m", "{#4}"),
    _each("class cssId style htmlClass htmlId", "m m", "{#2}"),
    _each("bbox", "o m", r"\boxed{#2}"),
    _each("fbox", "m", r"\boxed{\text{#1}}"),
    _each("colorbox", "o m m", r"\boxed{\text{#3}}"),
    _each("fcolorbox", "o m m m", r"\boxed{\text{#4}}"),
    _each("scalebox raisebox", "m o o m", r"\text{#4}"),
    _each("resizebox", "s m m m", r"\text{#4}"),
    _each("makebox", "o o m", r"\text{#3}"),
    _each("mathmakebox", "o o m", "{#3}"),
    # Beamer. What takes up room on every slide is part of the formula. See also overlays.py.
    _each("uncover visible invisible alert structure action", "d<> m", "{#2}"),
    _each("onslide", "s t+ d<>", ""),
    _each("alt", "r<> m m", r"\only<#1>{#2}\only<!#1>{#3}"),
    _each("temporal", "r<> m m m", r"\only<1>{#2}\only<2>{#3}\only<3>{#4}"),
    # Displays
    _environments("dmath dseries", "o", "equation"),
    _environments("darray", "o", "align"),
    _environments("IEEEeqnarray", "o m", "eqnarray"),
    _environments("subeqnarray", "", "eqnarray"),
    _environments("xalignat xxalignat", "m", "align"),
    _environments("empheq", "O{} m", "align", first=r"\@onlystyle{#1}"),
    _environments("dcases", "", "cases"),
    _each("IEEEyesnumber IEEEnonumber IEEEyessubnumber IEEEnosubnumber", "s", ""),
    _each("IEEEeqnarraymulticol", "m m m", "#3"),
    r"\newenvironment{numcases}[1]{\begin{equation}#1\begin{cases}}{\end{cases}\end{equation}}",
])  # fmt: skip


def _derivative(names: str, d: str) -> str:
    power = r"\IfValueT{#2}{^{#2}}"
    mixed = rf"\frac{{{d}^2 #3}}{{{d} #4 {d} #5}}"
    of_function = rf"\frac{{{d}{power} #3}}{{{d} #4{power}}}"
    alone = rf"\frac{{{d}{power}}}{{{d} #3{power}}}"
    body = rf"\IfValueTF{{#5}}{{{mixed}}}{{\IfValueTF{{#4}}{{{of_function}}}{{{alone}}}}}"
    return _each(names, "s o m g g", body)


ON_REQUEST = {
    "physics": "".join([
        _derivative("dv derivative", r"\mathrm{d}"),
        _derivative("pdv pderivative partialderivative", r"\partial"),
        _each("dd differential", "o", r"\mathrm{d}\IfValueT{#1}{^{#1}}"),
        _each("abs absolutevalue vqty", "s m", r"\left\lvert #2\right\rvert"),
        _each("norm", "s m", r"\left\lVert #2\right\rVert"),
        _each("qty quantity", "g", r"\IfValueT{#1}{\left\{#1\right\}}"),
        _each("pqty", "s m", r"\left(#2\right)"),
        _each("bqty", "s m", r"\left[#2\right]"),
        _each("Bqty", "s m", r"\left\{#2\right\}"),
        _each("pmqty", "m", r"\begin{pmatrix}#1\end{pmatrix}"),
        _each("bmqty", "m", r"\begin{bmatrix}#1\end{bmatrix}"),
        _each("vmqty mdet", "m", r"\begin{vmatrix}#1\end{vmatrix}"),
        _each("vb vectorbold", "s m", r"\mathbf{#2}"),
        _each("va vectorarrow", "s m", r"\vec{\mathbf{#2}}"),
        _each("vu vectorunit", "s m", r"\hat{\mathbf{#2}}"),
        _each("vdot dotproduct", "", r"\cdot"),
        _each("grad gradient", "", r"\nabla"),
        _each("div", "", r"\divergence"),
        _each("flatfrac", "m m", "{#1}/{#2}"),
        _each("qq qqtext", "s m", r"\quad\text{#2}\quad"),
        *(_each(f"q{w}", "s", rf"\quad\text{{{w}}}\quad") for w in ("and", "or", "if", "for")),
        # Here \log[2](x) is a square.
        *(
            _each(name, "o d()", rf"\operatorname{{{name}}}"
                r"\IfValueT{#1}{\IfValueTF{#2}{^{#1}}{[#1]}}\IfValueT{#2}{(#2)}")
            for name in ("log", "ln", "sin", "cos", "tan", "sinh", "cosh", "tanh")
        ),
    ]),
}  # fmt: skip
"""By package. These names mean something else, or nothing, on a page that does not load it."""

"""Macros that documents use without defining them: those of common packages, and near-universal shorthands.

A document's own definition always wins.
"""

from __future__ import annotations

from olsproof.read.vocabulary import commands

# Each name with its body. The highest `#n` is the number of arguments.
BODIES = {
    **dict.fromkeys(
        commands(
            "boxed fbox ensuremath mathop mathbin mathrel mathord mathopen mathclose mathpunct mathinner mathnormal "
            "smash mathclap mathllap mathrlap lefteqn shoveleft shoveright displaylines Aboxed "
            "num alert uncover visible mathlarger mathsmaller"
        ),
        "#1",
    ),
    **dict.fromkeys(commands("colorbox href class style cssId htmlClass htmlId raisebox scalebox"), "#2"),
    r"\fcolorbox": "#3",
    r"\cancelto": r"\underbrace{#2}_{=#1}",
    r"\vdotswithin": r"\vdots\vphantom{#1}",
    r"\intertext": r"\\\text{#1:}\\",
    r"\shortintertext": r"\\\text{#1:}\\",
    r"\eqalign": r"\begin{aligned}#1\end{aligned}",
    r"\pmatrix": r"\begin{pmatrix}#1\end{pmatrix}",
    r"\cases": r"\begin{cases}#1\end{cases}",
    r"\SI": r"#1\,\text{#2}",
    r"\si": r"\,\text{#1}",
    r"\qq": r"\quad\text{#1}\quad",
    r"\abs": r"\left|#1\right|",
    r"\norm": r"\left\|#1\right\|",
    r"\floor": r"\lfloor#1\rfloor",
    r"\ceil": r"\lceil#1\rceil",
    r"\expval": r"\langle#1\rangle",
    r"\pqty": "(#1)",
    r"\bqty": "[#1]",
    r"\pmqty": r"\begin{pmatrix}#1\end{pmatrix}",
    r"\bmqty": r"\begin{bmatrix}#1\end{bmatrix}",
    r"\vb": r"\mathbf{#1}",
    r"\va": r"\vec{#1}",
    r"\dd": r"\,\mathrm{d}",
    r"\dif": r"\,\mathrm{d}",
    r"\grad": r"\nabla",
    r"\eps": r"\varepsilon",
    r"\Reals": r"\mathbb{R}",
    r"\reals": r"\mathbb{R}",
    r"\RR": r"\mathbb{R}",
    r"\Tr": r"\operatorname{tr}",
    r"\trace": r"\operatorname{tr}",
    **{rf"\{name}": rf"\mathbb{{{name}}}" for name in "RNZE"},
    **{
        rf"\{name}": rf"\operatorname{{{name}}}"
        for name in ("Var", "var", "Cov", "cov", "Corr", "tr", "diag", "rank", "sgn", "sign", "argmin", "argmax", "erf")
    },
}

# The usual names for bold symbols, such as `\vx`, `\thetab` and `\bX`. Their definitions are often in a site's
# configuration, out of sight. `\bx` and `\xb` are left out, since they may be a bar.
_GREEK = ("alpha", "beta", "gamma", "epsilon", "theta", "lambda", "mu", "phi", "Sigma", "Lambda", "Phi", "Theta")
BOLD_SYMBOLS = {
    **{rf"\{form.format(x)}": rf"\mathbf{{{x}}}" for x in "uwxyz" for form in ("v{}", "{}v", "bf{}", "{}vec")},
    **{rf"\{form.format(x)}": rf"\mathbf{{{x}}}" for x in "ABHIUVWXY" for form in ("b{}", "bf{}", "{}mat")},
    **{rf"\{form.format(x)}": rf"\boldsymbol{{\{x}}}" for x in _GREEK for form in ("b{}", "v{}", "{}b", "{}v")},
}

# Macros whose first argument is optional and empty by default.
WITH_OPTION = {
    r"\textcolor": "#3",
    r"\mathcolor": "#3",
    r"\bbox": "#2",
    r"\added": "#2",
    r"\replaced": r"#2\vphantom{#3}",
    r"\xrightarrow": r"\overset{#2#1}{\to}",
    r"\xRightarrow": r"\overset{#2#1}{\Rightarrow}",
    r"\xLeftrightarrow": r"\overset{#2#1}{\Leftrightarrow}",
    r"\xlongequal": r"\overset{#2#1}{=}",
}

# The derivatives of the physics package, by their sign: `\dv[2]{f}{x}`, `\dv{x}`, `\pdv{f}{x}{y}`.
DERIVATIVES = {r"\dv": r"\mathrm{d}", r"\odv": r"\mathrm{d}", r"\pdv": r"\partial "}


def derivative_body(sign: str, has_order: bool, count: int) -> str:
    """The body of a derivative with `count` braced arguments, which follow the order as `#2` and so on."""
    order = "^{#1}" if has_order else ""
    if count == 3:
        return rf"\frac{{{sign}^2 #2}}{{{sign}#3 {sign}#4}}"
    return rf"\frac{{{sign}{order}{' #2' if count == 2 else ''}}}{{{sign}#{count + 1}{order}}}"

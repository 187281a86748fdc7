"""Unicode maths as LaTeX: Greek and styled letters, signs, accents, raised and lowered characters."""

from __future__ import annotations

import re
import unicodedata

from olsproof.read.vocabulary import by_member

SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ⁿⁱᵀᵗᵏʲᵐᵖˣ"
SUBSCRIPTS = "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₐₑₒₓₕₖₗₘₙₚₛₜᵢⱼᵣᵤᵥ"

# One character for one, so that offsets stay as they are.
_SAME_WIDTH = {
    **{code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)},
    **str.maketrans("−–—‐‑。、’′∗∕⁄∶∣【】", "-----.,''*//:|[]"),
    **dict.fromkeys(map(ord, "\u200b\u200c\u200d\u2060\u2061\u2062\u2063\ufeff\u00ad"), 32),
}

_SIGNS = by_member({
    r"\times": "× ✕", r"\cdot": "· ⋅ ∙ •", r"\div": "÷", r"\pm": "±", r"\mp": "∓", r"\le": "≤ ⩽ ≦", r"\ge": "≥ ⩾ ≧",
    r"\ne": "≠", r"\approx": "≈ ≃ ≅ ≒", r"\equiv": "≡", r"\propto": "∝", r"\sim": "∼", ":=": "≔ ≜ ≝", "=:": "≕",
    r"\questeq": "≟", r"\ll": "≪", r"\gg": "≫", r"\preceq": "⪯", r"\succeq": "⪰", r"\prec": "≺", r"\succ": "≻",
    r"\in": "∈", r"\notin": "∉", r"\subset": "⊂ ⊆", r"\cup": "∪", r"\cap": "∩", r"\perp": "⊥ ⟂ ⫫", r"\top": "⊤ ⊺",
    r"\to": "→ ⟶", r"\leftarrow": "← ⟵", r"\mapsto": "↦", r"\Rightarrow": "⇒ ⟹", r"\Leftarrow": "⇐ ⟸",
    r"\Leftrightarrow": "⇔ ⟺ ↔", r"\therefore": "∴", r"\because": "∵", r"\forall": "∀", r"\exists": "∃",
    r"\sum": "∑", r"\prod": "∏", r"\int": "∫", r"\iint": "∬", r"\partial": "∂", r"\nabla": "∇", r"\infty": "∞",
    r"\sqrt": "√", r"\dots": "… ⋯", r"\vdots": "⋮", r"\ddots": "⋱", r"\|": "‖ ∥", r"\langle": "⟨ 〈",
    r"\rangle": "⟩ 〉", r"\lfloor": "⌊", r"\rfloor": "⌋", r"\lceil": "⌈", r"\rceil": "⌉", r"\otimes": "⊗",
    r"\odot": "⊙", r"\circ": "∘", r"^\circ": "°", r"\wedge": "∧", r"\vee": "∨", r"\neg": "¬", r"\emptyset": "∅",
    r"\square": "□ ∎ ■", "''": "″", r"\ell": "ℓ", r"\hbar": "ℏ", "h": "ℎ", r"\mu": "µ", r"\Delta": "∆",
    r"\epsilon": "ϵ", r"\varepsilon": "ε", r"\phi": "ϕ", r"\varphi": "φ", r"\vartheta": "ϑ", r"\varrho": "ϱ",
    r"\lambda": "λ", r"\Lambda": "Λ", r"\varsigma": "ς",
})  # fmt: skip
_ACCENTS = {
    "\u0302": r"\hat", "\u0303": r"\tilde", "\u0304": r"\bar", "\u0305": r"\bar", "\u0307": r"\dot",
    "\u0308": r"\ddot", "\u030c": r"\check", "\u20d7": r"\vec",
}  # fmt: skip
_STYLES = {
    "DOUBLE-STRUCK": r"\mathbb", "SCRIPT": r"\mathcal", "FRAKTUR": r"\mathfrak", "BOLD ITALIC": r"\boldsymbol",
    "BOLD": r"\mathbf",
}  # fmt: skip


def narrowed(text: str) -> str:
    """Full-width forms, dashes and invisible characters as ASCII, each at its own offset."""
    return text if text.isascii() else text.translate(_SAME_WIDTH)


def with_plain_spaces(text: str) -> str:
    """No-break, narrow and full-width spaces as ordinary ones."""
    return text if text.isascii() else re.sub("[\xa0\u2000-\u200a\u202f\u3000]", " ", text)


def as_latex(glyph: str) -> str | None:
    """The LaTeX for a character with its accents, or for a run of scripts. None if it is not maths."""
    if glyph.isascii():
        return glyph
    if glyph in _SIGNS:
        return _SIGNS[glyph]
    plain = unicodedata.normalize("NFKC", glyph)
    if glyph[0] in SUPERSCRIPTS + SUBSCRIPTS:
        return ("^{%s}" if glyph[0] in SUPERSCRIPTS else "_{%s}") % narrowed(plain)
    parts = unicodedata.normalize("NFD", glyph)
    if len(parts) > 1:
        base = as_latex(parts[:-1]) if parts[-1] in _ACCENTS else None
        return base and f"{_ACCENTS[parts[-1]]}{{{base}}}"
    name = unicodedata.name(glyph, "")
    if name.startswith("CIRCLED DIGIT"):
        return rf"\quad({plain})"  # the number of an equation
    if name.startswith("VULGAR FRACTION"):
        return r"\frac{" + plain.replace("⁄", "}{") + "}"
    if name.startswith(("GREEK SMALL LETTER", "GREEK CAPITAL LETTER")):
        letter = name.rpartition(" ")[2]
        return "\\" + (letter.lower() if glyph.islower() else letter.title())
    if name.startswith(("MATHEMATICAL", "DOUBLE-STRUCK", "SCRIPT")) and plain != glyph and (base := as_latex(plain)):
        style = next((command for word, command in _STYLES.items() if word in name), None)
        return f"{style}{{{base}}}" if style else base
    return None

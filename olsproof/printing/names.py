r"""A symbol's LaTeX name as Unicode text: `\hat{\beta}_1` is β̂₁. Unknown commands keep their names."""

from __future__ import annotations

import re
import unicodedata
from functools import lru_cache

_GREEK = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho varsigma sigma tau "
    "upsilon phi chi psi omega"
)
_CHARACTERS = {
    **{name: chr(ord("α") + place) for place, name in enumerate(_GREEK.split())},
    **{name.title(): chr(ord("α") + place).upper() for place, name in enumerate(_GREEK.split())},
    **{"varepsilon": "ε", "vartheta": "ϑ", "varphi": "φ", "varrho": "ϱ", "varpi": "ϖ", "varkappa": "ϰ"},
    **{"ell": "ℓ", "hbar": "ℏ", "infty": "∞", "partial": "∂", "nabla": "∇", "imath": "ı", "jmath": "ȷ"},
    **{"prime": "′", "ast": "*", "star": "*", "dagger": "†", "top": "T", "intercal": "T", "perp": "⊥", "circ": "∘"},
    **{"cdot": "·", "bullet": "•", "times": "×", "pm": "±", "mid": "|", "vert": "|", "|": "‖", "Vert": "‖"},
    **{"langle": "⟨", "rangle": "⟩", "le": "≤", "leq": "≤", "ge": "≥", "geq": "≥", "neq": "≠", "ne": "≠"},
    **{"in": "∈", "to": "→", "neg": "¬", "ldots": "…", "dots": "…", "cdots": "…", "setminus": "∖", "sim": "∼"},
    **dict.fromkeys(("left", "right", "!", "rm", "bf", "it", "cal", "displaystyle"), ""),
    **dict.fromkeys((",", ";", ":", " ", "quad"), " "),
}
_ACCENTS = {
    **dict.fromkeys(("bar", "overline"), ("\u0304", "bar")),
    **dict.fromkeys(("hat", "widehat"), ("\u0302", "hat")),
    **dict.fromkeys(("tilde", "widetilde"), ("\u0303", "tilde")),
    **dict.fromkeys(("vec", "overrightarrow"), ("\u20d7", "vec")),
    "dot": ("\u0307", "dot"),
    "ddot": ("\u0308", "ddot"),
    "check": ("\u030c", "check"),
    "breve": ("\u0306", "breve"),
    "underline": ("\u0332", "underline"),
}
_FONT_PREFIXES = ("math", "text", "operatorname", "boldsymbol", "bm", "pmb", "mbox")
_NUMBER_SETS = {"R": "ℝ", "N": "ℕ", "Z": "ℤ", "Q": "ℚ", "C": "ℂ"}
_SCRIPTS = {
    "_": dict(zip("0123456789+−-=()aehijklmnoprstuvxβγρφχ,", "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓᵦᵧᵨᵩᵪ,", strict=True)),
    "^": dict(zip("0123456789+−-=()ijkmnptxT′*†", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾ⁱʲᵏᵐⁿᵖᵗˣᵀ′*†", strict=True)),
}
_TOKEN = r"\\[A-Za-z]+|\\.|\S"


@lru_cache(maxsize=4096)
def script(mark: str, content: str) -> str:
    """`content` lowered (`_`) or raised (`^`), in small characters where Unicode has them all."""
    small = _SCRIPTS[mark]
    tight = content.replace(" ", "")
    if all(character in small for character in tight):
        return "".join([small[character] for character in tight])
    whole = width(content) == 1 or content.isdigit() or (mark == "_" and content.isalnum())
    return mark + (content if whole else f"({content})")


def width(content: str) -> int:
    """The number of characters, not counting accents."""
    return sum([not unicodedata.combining(character) for character in content])


@lru_cache(maxsize=4096)
def plain_name(name: str) -> str:
    tokens = re.findall(_TOKEN, name)[::-1]
    return unicodedata.normalize("NFC", _group(tokens))


def _group(tokens: list[str]) -> str:
    """Consume reversed tokens up to the closing brace."""
    parts = []
    while tokens and tokens[-1] != "}":
        parts.append(_item(tokens))
    del tokens[-1:]
    return "".join(parts)


def _item(tokens: list[str]) -> str:
    token = tokens.pop() if tokens else ""
    if token == "{":
        return _group(tokens)
    if token in _SCRIPTS:
        content = _item(tokens)
        is_word = token == "_" and content.isalpha() and len(content) > 2
        return token + content if is_word else script(token, content)
    if token.startswith("\\"):
        return _command(token[1:], tokens)
    return {"'": "′", "-": "−"}.get(token, token)


def _command(command: str, tokens: list[str]) -> str:
    if command in _ACCENTS:
        mark, word = _ACCENTS[command]
        content = _item(tokens)
        # A bar over each of x and y would read as the product of two means.
        return content + mark if width(content) == 1 else f"{word}({content})"
    if command.startswith(_FONT_PREFIXES):
        content = _item(tokens)
        return _NUMBER_SETS.get(content, content) if command == "mathbb" else content
    return _CHARACTERS.get(command, command)

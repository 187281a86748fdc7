"""The two ways to write a formula down. A notation knows signs and layout, and nothing of terms."""

import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import lru_cache
from typing import ClassVar, NamedTuple

from .names import plain_name, script, width

# How tightly a piece holds together, loosest first. An OPERATOR such as Σx, and a FUNCTION such as log x, would take
# in what follows them. A QUOTIENT is one written with a slash.
SUM, OPERATOR, QUOTIENT, FUNCTION, PRODUCT, POWER, ATOM = range(7)


class Piece(NamedTuple):
    source: str
    level: int = ATOM


# Each sign as text and as LaTeX.
_SIGNS = {
    "−": ("−", "-"),
    "±": ("±", r"\pm "),
    "∓": ("∓", r"\mp "),
    "≠": ("≠", r"\neq"),
    "≤": ("≤", r"\leq"),
    "≥": ("≥", r"\geq"),
    "≈": ("≈", r"\approx"),
    "∝": ("∝", r"\propto"),
    "~": ("~", r"\sim"),
    "∈": (" ∈ ", r" \in "),
    "→": ("→", r" \to "),
    "⊙": ("⊙", r"\odot"),
    "×": ("×", r"\times"),
    "given": ("|", r"\mid"),
    "∂": ("∂", r"\partial "),
    "d": (" d", r" \, d"),
    "′": ("′", "'"),
    "T": ("T", r"\top"),
    "…": ("…", r"\ldots"),
    "⋯": ("⋯", r"\cdots"),
    "⋮": ("⋮", r"\vdots"),
    "⋱": ("⋱", r"\ddots"),
    "Σ": ("Σ", r"\sum"),
    "Π": ("Π", r"\prod"),
    "∫": ("∫", r"\int"),
    "lim": ("lim", r"\lim"),
}
_LATEX_FENCES = {"‖": r"\|", "⌊": r"\lfloor ", "⌋": r"\rfloor ", "⌈": r"\lceil ", "⌉": r"\rceil "}
_SMALL = (*map(ord, "²³¹′ⱼ,"), *range(0x2B0, 0x300), *range(0x1D2C, 0x1D6B), *range(0x2070, 0x20A0))
_WITHOUT_SCRIPTS = dict.fromkeys(_SMALL)
_TALL = (r"\frac", r"\sum", r"\prod", r"\int", r"\begin", r"\binom")


class Notation(ABC):
    signs: ClassVar[dict[str, str]]
    spells_out_limits: ClassVar[bool]

    def sign(self, name: str) -> str:
        return self.signs.get(name, name)

    def at_least(self, level: int, piece: Piece) -> Piece:
        return piece if piece.level >= level else self.fence("()", piece.source)

    @abstractmethod
    def name(self, name: str, indices: str = "") -> Piece:
        """A symbol, from its LaTeX name and its printed indices."""

    @abstractmethod
    def words(self, words: str) -> str: ...

    @abstractmethod
    def fence(self, pair: str, inside: str) -> Piece: ...

    @abstractmethod
    def script(self, mark: str, content: str) -> str:
        """A subscript (`_`) or a superscript (`^`)."""

    @abstractmethod
    def beside(self, left: str, right: str) -> str:
        """What stands between two factors."""

    @abstractmethod
    def fraction(self, numerator: Piece, denominator: Piece) -> Piece: ...

    @abstractmethod
    def root(self, radicand: Piece) -> Piece: ...

    @abstractmethod
    def exponential(self, exponent: Piece) -> Piece: ...

    @abstractmethod
    def binomial(self, upper: str, lower: str) -> Piece: ...

    @abstractmethod
    def matrix(self, rows: Sequence[Sequence[str]]) -> Piece: ...


class Text(Notation):
    signs: ClassVar = {name: forms[0] for name, forms in _SIGNS.items()}
    spells_out_limits = False

    def name(self, name: str, indices: str = "") -> Piece:
        return Piece(plain_name(name) + self.script("_", indices), POWER if _is_raised(name) else ATOM)

    def words(self, words: str) -> str:
        return words

    def fence(self, pair: str, inside: str) -> Piece:
        return Piece(pair[0] + inside + pair[1])

    def script(self, mark: str, content: str) -> str:
        return script(mark, content)

    def beside(self, left: str, right: str) -> str:
        if _needs_dot(left, right):
            return "·"
        if right[0] in "([":
            return "·" if "_" in left[-4:] or "^" in left[-4:] else ""
        if left.isdigit():
            return " " if _is_long(right) else ""
        if left[-1] == ")" and "^" not in left and not _is_long(right):
            return " " if right[0] in "ΣΠ∫" else ""
        return " " if _is_long(left) or _is_long(right) else ""

    def fraction(self, numerator: Piece, denominator: Piece) -> Piece:
        spaced = OPERATOR in (numerator.level, denominator.level)
        above = self.at_least(OPERATOR if numerator.level == OPERATOR else PRODUCT, numerator)
        below = self.at_least(OPERATOR if denominator.level == OPERATOR else POWER, denominator)
        if numerator.level == OPERATOR and denominator.level != OPERATOR:
            above, spaced = self.fence("()", numerator.source), False
        return Piece(above.source + (" / " if spaced else "/") + below.source, QUOTIENT)

    def root(self, radicand: Piece) -> Piece:
        return Piece("√" + self.at_least(ATOM, radicand).source, POWER)

    def exponential(self, exponent: Piece) -> Piece:
        raised = script("^", exponent.source)
        return Piece(f"exp({exponent.source})") if raised.startswith("^(") else Piece("e" + raised, POWER)

    def binomial(self, upper: str, lower: str) -> Piece:
        return Piece(f"C({upper}, {lower})")

    def matrix(self, rows: Sequence[Sequence[str]]) -> Piece:
        lines = ["…" if row[0] == "⋮" else ", ".join(row).replace("⋯", "…") for row in rows]
        return Piece(f"[{'; '.join(lines)}]")


class Latex(Notation):
    signs: ClassVar = {name: forms[1] for name, forms in _SIGNS.items()}
    spells_out_limits = True

    def name(self, name: str, indices: str = "") -> Piece:
        level = POWER if _is_raised(name) else ATOM
        if not indices:
            return Piece(name, level)
        if "_" in _outline(name):
            own = re.fullmatch(r"([^_]+)_(?:\{([^^_]*)\}|(\w))", name)
            if own:
                return Piece(f"{own[1]}_{{{own[2] or own[3]},{indices}}}", level)
            name = f"{{{name}}}"
        return Piece(name + self.script("_", indices), level)

    def words(self, words: str) -> str:
        return rf"\text{{{words}}}"

    def fence(self, pair: str, inside: str) -> Piece:
        opening, closing = [_LATEX_FENCES.get(mark, mark) for mark in pair]
        if _is_tall(inside):
            opening, closing = rf"\left{opening}", rf"\right{closing}"
        return Piece(opening + inside + closing)

    def script(self, mark: str, content: str) -> str:
        return mark + (content if mark == "_" and len(content) == 1 else f"{{{content}}}")

    def beside(self, left: str, right: str) -> str:
        if _needs_dot(left, right) or (left.isdigit() and right.startswith(r"\frac")):
            return r" \cdot "
        # Two bars that touch would read as one, and two words as one word.
        touching = all(side.startswith((r"\bar", r"\overline")) for side in (left, right))
        return r" \, " if touching or _is_word(left) or _is_word(right) else " "

    def fraction(self, numerator: Piece, denominator: Piece) -> Piece:
        return Piece(rf"\frac{{{numerator.source}}}{{{denominator.source}}}", PRODUCT)

    def root(self, radicand: Piece) -> Piece:
        return Piece(rf"\sqrt{{{radicand.source}}}", POWER)

    def exponential(self, exponent: Piece) -> Piece:
        if _is_tall(exponent.source):
            return Piece(r"\exp" + self.fence("()", exponent.source).source, POWER)
        return Piece("e" + self.script("^", exponent.source), POWER)

    def binomial(self, upper: str, lower: str) -> Piece:
        return Piece(rf"\binom{{{upper}}}{{{lower}}}")

    def matrix(self, rows: Sequence[Sequence[str]]) -> Piece:
        cells = r" \\ ".join([" & ".join(row) for row in rows])
        return Piece(rf"\begin{{bmatrix}} {cells} \end{{bmatrix}}")


def _needs_dot(left: str, right: str) -> bool:
    return right[0].isdigit() or (left.isdigit() and right.startswith(("(−", "(-")) and right[2:-1].isdigit())


def _is_tall(source: str) -> bool:
    return any(command in source for command in _TALL)


def _is_word(source: str) -> bool:
    return source.startswith((r"\mathrm", r"\text")) or (len(source) > 1 and source[:2].isalpha())


@lru_cache(maxsize=4096)
def _is_long(factor: str) -> bool:
    """Whether a factor in text would run into its neighbour: all but one letter or a bracket, with small scripts."""
    if factor[0] in "([|‖" and "^" not in factor:
        return False
    return width(factor.translate(_WITHOUT_SCRIPTS)) > 1


@lru_cache(maxsize=4096)
def _outline(name: str) -> str:
    """A LaTeX name without what stands in its braces."""
    depth, outside = 0, []
    for character in name:
        depth += (character == "{") - (character == "}")
        if not depth:
            outside.append(character)
    return "".join(outside)


def _is_raised(name: str) -> bool:
    return "^" in _outline(name) or name.endswith("'")


TEXT, LATEX = Text(), Latex()

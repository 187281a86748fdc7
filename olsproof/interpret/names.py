"""How a symbol is written: its letter, accents, font and scripts, before it is known which scripts are indices."""

from __future__ import annotations

from functools import lru_cache

from olsproof.read.tokens import Token, Tokens

from .syntax import Syntax, joined
from .vocabulary import ACCENTS, FONTS, INDEX_LETTERS, MARKS, TRANSPOSES

INCREMENT = r"\Delta "  # before a letter, with which it is one name
NAMING_KINDS = frozenset(["letter", "word", "accent", "sub", "sup"])
_SAME_ACCENT = {r"\overline": r"\bar", r"\overrightarrow": r"\vec"}


class Name:
    r"""For `\hat\beta^{*}_{0j}` the stem is `\hat{\beta}`, the mark is `*`, and `lower` has two pieces.

    `upper` is what stands in the brackets of `x^{(i)}`, and `text` is the whole name as LaTeX.
    """

    __slots__ = ("lower", "mark", "stem", "text", "upper")

    def __init__(self, stem: str, lower: tuple[Tokens, ...] = (), upper: Tokens = (), mark: str = "") -> None:
        self.stem, self.lower, self.upper, self.mark = stem, lower, upper, mark
        above = f"({joined(upper)}){mark}" if upper else mark
        self.text = decorated(stem, [joined(piece) for piece in lower], above) if lower or above else stem

    @property
    def family(self) -> tuple[str, int]:
        return self.stem + self.mark, len(self.lower)

    def with_stem(self, stem: str) -> Name:
        return Name(stem, self.lower, self.upper, self.mark)

    def with_lower(self, lower: tuple[Tokens, ...]) -> Name:
        return Name(self.stem, lower, self.upper, self.mark)

    def with_upper(self, upper: Tokens) -> Name:
        return Name(self.stem, self.lower, upper, self.mark)

    def marked(self, mark: str) -> Name:
        return Name(self.stem, self.lower, self.upper, self.mark + mark)


def decorated(stem: str, labels: list[str], upper: str = "") -> str:
    separator = "" if all(len(label) == 1 for label in labels) else ","
    return stem + (f"_{{{separator.join(labels)}}}" if labels else "") + (f"^{{{upper}}}" if upper else "")


@lru_cache(maxsize=4096)
def letter_of(name: str) -> str:
    r"""The letter under a name's accents and font: `\beta` for `\hat{\mathbf{\beta}}_{0}`. A word is kept whole."""
    name = name.removeprefix(INCREMENT)
    while (command := name[: name.find("{")]) in ACCENTS or (command in FONTS and command != r"\mathrm"):
        name = name[len(command) + 1 :]
    if name.startswith(r"\mathrm{"):
        return name[: name.find("}") + 1]
    for end, character in enumerate(name):
        if character in "}_^'(":
            return name[:end]
    return name


@lru_cache(maxsize=4096)
def is_capital(name: str) -> bool:
    return letter_of(name).lstrip("\\")[:1].isupper() and r"\mathcal" not in name


def is_bold(name: str) -> bool:
    stem = name.partition("_")[0]
    return r"\mathbf" in stem or r"\vec" in stem


def without_accent(name: str, accent: str = r"\hat") -> str:
    if not name.startswith(accent + "{"):
        return name
    depth = 0
    for end, character in enumerate(name):
        depth += (character == "{") - (character == "}")
        if character == "}" and not depth:
            return name[len(accent) + 1 : end] + name[end + 1 :]
    return name


_bare_name = lru_cache(maxsize=1024)(Name)


def letter(token: Token) -> Syntax:
    """The commonest node, made without the parser's general means."""
    node = Syntax("letter", token.text, (), (token,))
    node.name = _bare_name(token.text)
    return node


def attach_name(node: Syntax) -> Syntax:
    """Record the symbol that a node names, if any. Its parts already have their names."""
    if node.kind == "letter":
        node.name = _bare_name(node.text)
    elif node.kind == "word":
        node.name = Name(rf"\mathrm{{{node.text}}}")
    elif node.kind in ("accent", "sub", "sup"):
        base = node.parts[0]
        if base.name is not None:
            node.name = _extended(base.name, node)
        elif node.kind == "accent" and base.kind == "sup" and node.text not in (r"\bar", r"\overline"):
            # A hat over σ² is the square of σ̂.
            inner = attach_name(Syntax("accent", node.text, base.parts, node.tokens))
            return Syntax("sup", "", (inner,), node.tokens, base.script)
    return node


def _extended(name: Name, node: Syntax) -> Name | None:
    if node.kind == "accent":
        return name.with_stem(f"{_SAME_ACCENT.get(node.text, node.text)}{{{name.stem}}}")
    script = node.script
    if node.kind == "sub":
        return name.with_lower(name.lower + _pieces(script))
    text = joined(script)
    if text in MARKS:
        return name.marked(MARKS[text])
    is_block = text in ("11", "12", "21", "22") and is_capital(name.stem)  # of a partitioned inverse
    if (is_block or _is_label(script)) and text not in TRANSPOSES:
        return name.marked(text)
    if _is_upper_index(script) and name.stem not in ("e", r"\mathrm{e}") and not name.upper:
        return name.with_upper(script[1:-1])
    return None


def _is_label(script: Tokens) -> bool:
    inner = script[1:-1] if len(script) > 2 and script[0].text == "(" and script[-1].text == ")" else script
    if len(inner) == 1:
        return inner[0].kind in ("name", "text") and len(inner[0].content) > 1
    return joined(inner).lower() in ("new", "old", "opt", "ols", "gls", "wls", "mle", "map", "ridge")


def _is_upper_index(script: Tokens) -> bool:
    if len(script) not in (3, 5) or script[0].text + script[-1].text not in ("()", "[]"):
        return False
    kinds = [token.kind for token in script[1:-1]]
    is_offset = (
        script[1].text in INDEX_LETTERS and script[2].text in "+-" and (kinds[-1] == "number" or script[0].text == "[")
    )
    return kinds in (["letter"], ["number"]) or is_offset


def _pieces(script: Tokens) -> tuple[Tokens, ...]:
    """A subscript cut at its commas, or else into its letters and numbers, unless it is a word or a formula."""
    if len(script) == 1:
        return (script,)
    unbraced = tuple([token for token in script if token.text not in "{}"])
    if len(unbraced) == 3 and unbraced[0].kind == "letter" and unbraced[1].text == "_":  # as in σ_{X_i}
        return unbraced[:1], unbraced[2:]
    cuts, depth = [-1], 0
    for place, token in enumerate(script):
        depth += (token.kind == "open") - (token.kind == "close")
        if token.text == "," and not depth:
            cuts.append(place)
    if len(cuts) > 1:
        return tuple([script[start + 1 : end] for start, end in zip(cuts, [*cuts[1:], len(script)], strict=True)])
    if not all(token.kind in ("letter", "number") or token.text in (r"\bullet", r"\cdot", ".") for token in script):
        return (script,)
    is_word = len(script) > 2 and all(token.kind == "letter" for token in script)
    if is_word and not all(token.text in INDEX_LETTERS for token in script):
        return (script,)
    return tuple([(token,) for token in script])

"""What a name stands for: a variable, a member of a family, a mean, or a constant such as e, π or I."""

from __future__ import annotations

from fractions import Fraction
from typing import TYPE_CHECKING

from olsproof.interpret.drafts import Choice, ones
from olsproof.interpret.forms import even_power, is_offset, with_split_digits
from olsproof.interpret.names import INCREMENT, Name, decorated, is_bold, is_capital
from olsproof.interpret.records import Occurrence, Unreadable
from olsproof.interpret.syntax import Syntax, joined
from olsproof.interpret.usage import UPPER, Usage
from olsproof.interpret.vocabulary import COUNT_LETTERS, FUNCTION_WORDS, INDEX_LETTERS, TRANSPOSES
from olsproof.read.tokens import Tokens
from olsproof.terms import (
    HALF,
    ONE,
    PI,
    ZERO,
    Derivative,
    Identity,
    Num,
    Pow,
    Sort,
    Term,
    Var,
    call,
)

from .means import imply_meaning

if TYPE_CHECKING:
    from .drafter import Drafter

_OWN_E = Choice("e is a variable")
_EULER = Choice("e is Euler's number")
_PRIMED_NAME = Choice("a prime makes a new name")
_OWN_PI = Choice("π is a variable")
_UPPER_INDEX = Choice("a superscript is an index")
_POWER = Choice("a superscript in brackets is a power")
_ARRAYS = ("vector", "row", "matrix", "square")
_ONES = (r"\vec{1}", r"\mathbf{1}", r"\mathbb{1}", r"\mathbf{\iota}")
_IDENTITIES = ("I", r"\mathbf{I}", r"\mathrm{I}", r"\mathbb{I}", r"\vec{I}", r"\mathrm{Id}")


def read(drafter: Drafter, node: Syntax) -> Term | None:
    """The symbol that a node names, if it names one."""
    usage = drafter.usage
    if node.name is not None:
        return _constant(drafter, node, node.name) or named(drafter, node.name, node.tokens)
    base = node.parts[0] if node.kind in ("sub", "sup", "prime") else None
    if base is None:
        return None
    if node.kind == "sub" and base.kind == "number" and base.text in ("0", "1"):
        return _filled(drafter, base.text, node.script)
    if base.name is None:
        is_primed_again = node.kind == base.kind == "prime" and base.parts[0].name and not usage.primes_transpose
        return _primed(drafter, node) if is_primed_again else None
    if node.kind == "prime":
        name = base.name.text
        is_array = usage.primes_transpose or is_bold(name) or usage.has_role(name, *_ARRAYS)
        return call("transpose", drafter.operand(base)) if is_array else _primed(drafter, node)
    return _raised(drafter, node, base.name)


def _primed(drafter: Drafter, node: Syntax) -> Term:
    """`y'` is a derivative if the text gives y in terms of x or t. Else it is a name, though it may mean one."""
    name = next(part.name for part in reversed([node.core, *node.marks()]) if part.name)
    primes = sum(mark.kind == "prime" for mark in node.marks())
    drafter.doubts.add((name.text, primes))
    values = drafter.usage.heads.recent(name.text, drafter.moment, 1) if name.text in "yuvfg" else []
    letters = {token.text for value in values for token in value.tokens}.intersection("xt")
    if len(letters) != 1 or drafter.takes(_PRIMED_NAME):
        return named(drafter, name.with_stem(name.stem + "'" * primes), node.tokens)
    term, along = named(drafter, name, node.tokens), letter_variable(drafter, letters.pop())
    for _ in range(primes):
        term = Derivative(term, along)
    return term


def _raised(drafter: Drafter, node: Syntax, name: Name) -> Term | None:
    usage, script, text = drafter.usage, joined(node.script), name.text
    if text in ("e", r"\mathrm{e}") and script not in TRANSPOSES and _is_euler(drafter, text, script):
        return call("exp", drafter.script(node.script))
    if _is_binomial(usage, name, script):
        return call("binomial", drafter.script(node.script_of("sub")), drafter.script(node.script))
    if (power := even_power(node)) and usage.is_atomic_square(text):
        square = _variable(drafter, name.marked("2"), node.tokens)
        return square if power == 2 else Pow(square, Num(Fraction(power // 2)))
    is_index = len(node.script) == 1 and (script in INDEX_LETTERS or script.isdecimal())
    if is_index and "upper indices" in usage.conventions:
        drafter.refutable = False
        if not drafter.takes(_POWER):
            return named(drafter, name.with_upper(node.script), node.tokens)
    elif is_index and script in drafter.bound and drafter.takes(_UPPER_INDEX):
        return Var(name.text, (drafter.script(node.script),))
    return None


def _is_binomial(usage: Usage, name: Name, above: str) -> bool:
    """Whether this is `C_n^k`, and not a power of `C_n`."""
    if name.stem not in ("C", r"\mathrm{C}") or not name.lower or name.text in usage.unpowered or above in TRANSPOSES:
        return False
    below = joined(name.lower[0])
    return (
        below not in ("i", "j") and above != "-1" and (above != "2" or below in tuple("nmN3456789") or len(below) > 1)
    )


def _is_euler(drafter: Drafter, text: str, exponent: str) -> bool:
    usage = drafter.usage
    if text != "e" or not (exponent.isdecimal() or not exponent):
        return True
    if usage.is_variable("e"):
        return False
    if usage.has_euler or "e" not in usage.unpowered or r"\pi" in usage.plain:
        return not drafter.takes(_OWN_E)
    return drafter.takes(_EULER)


def _constant(drafter: Drafter, node: Syntax, name: Name) -> Term | None:
    usage, text = drafter.usage, name.text
    if text in drafter.bound:
        return None
    if text in ("e", r"\mathrm{e}"):
        return call("exp", ONE) if _is_euler(drafter, text, "") else None
    if text == r"\pi":
        return None if usage.is_variable(text) or drafter.takes(_OWN_PI) else PI
    below = node.script_of("sub")
    if joined(below) in ("1,2", "1/2") and _is_pair_of_roots(drafter, text):
        return named(drafter, name.with_lower(()), node.tokens)
    if name.stem in _ONES or usage.has_role(text, "ones"):
        return _filled(drafter, "1", below)
    if name.stem in (r"\mathbf{0}", r"\vec{0}"):
        return _filled(drafter, "0", below) if below else ZERO
    if name.stem in _IDENTITIES and not name.mark and _is_identity(usage, name):
        size = drafter.parser.attempt(below) if below else None
        if not below or (size is not None and size.kind != "infix"):
            return Identity(drafter.size(_first_size(size)) if size else drafter.unknown_size())
    if name.stem == r"\delta" and len(name.lower) == 2 and _is_kronecker(usage, name):
        return call("delta", *[drafter.script(piece) for piece in name.lower])
    if name.upper and drafter.takes(_POWER) and node.kind == "sup":
        return Pow(drafter.operand(node.parts[0]), drafter.script(name.upper))
    return None


def _is_pair_of_roots(drafter: Drafter, text: str) -> bool:
    """Whether `x_{1,2}` is given a value with ±, and so is the unknown x itself."""
    value = drafter.usage.heads.at(text, drafter.moment)
    return value is not None and any(token.text in (r"\pm", r"\mp") for token in value.tokens)


def _first_size(node: Syntax) -> Syntax:
    r"""The n of `n \times n`."""
    return node.items()[0] if any(item.kind == "times" for item in node.items()) else node


def _is_identity(usage: Usage, name: Name) -> bool:
    if name.stem in usage.sizes or usage.has_role(name.text, "scalar", "random", "function"):
        return False
    value = usage.heads.at(name.text, 0)
    return usage.has_arrays and (value is None or value.kind == "matrix" or bool(name.lower))


def _is_kronecker(usage: Usage, name: Name) -> bool:
    if usage.has_role(name.text, "kronecker") or usage.has_role(name.stem, "kronecker"):
        return True
    are_indices = all(len(piece) == 1 and piece[0].text in INDEX_LETTERS for piece in name.lower)
    return are_indices and name.text not in usage.heads and name.text not in usage.roles


def _filled(drafter: Drafter, digit: str, below: Tokens) -> Term:
    r"""A vector such as `1_n`, or a matrix such as `0_{n \times p}`."""
    if not below:
        return ones(drafter.unknown_size())
    node = drafter.parser.parse(below)
    if node.kind == "infix" and node.text != ",":
        return drafter.opaque(rf"1_{{{joined(below)}}}", *free_symbols(drafter, below))
    parts = node.split(",") if node.kind == "infix" else [item for item in node.items() if item.kind != "times"]
    if len(parts) > 2 or (node.kind == "group" and node.text != "()"):
        raise Unreadable(below[0])
    filled = ones(drafter.size(parts[0]))
    if len(parts) == 2:
        filled = filled * call("transpose", ones(drafter.size(parts[1])))
    return filled if digit == "1" else ZERO * filled


def free_symbols(drafter: Drafter, tokens: Tokens) -> list[Term]:
    """The letters of something that is kept as written, so that it still depends on them."""
    letters = dict.fromkeys(token.text for token in tokens if token.kind == "letter")
    return [letter_variable(drafter, letter) for letter in letters]


def letter_variable(drafter: Drafter, letter: str) -> Var:
    return drafter.bound.get(letter) or Var(letter, sort=_sort_of(drafter.usage, letter))


def _sort_of(usage: Usage, name: str) -> Sort:
    if name in usage.continuous or usage.has_role(name, *_ARRAYS):
        return "real"
    if name in usage.sizes or name == "n":
        return "size"
    return "integer" if name in usage.index_letters or usage.has_role(name, "integer") else "real"


def named(drafter: Drafter, name: Name, tokens: Tokens) -> Term:
    if name.stem.removeprefix(r"\mathrm{")[:-1] in FUNCTION_WORDS:
        raise Unreadable(tokens[0])
    if drafter.usage.is_atomic_square(name.text):  # only an edited side writes its root
        return Pow(_variable(drafter, name.marked("2"), tokens), HALF)
    symbol = _variable(drafter, name, tokens)
    if symbol.indices and symbol.name in drafter.bound and symbol.sort == "real":  # an entry of a bound vector
        return drafter.opaque(symbol.name + r"_{\circ}", drafter.bound[symbol.name], *symbol.indices)
    return symbol


def _variable(drafter: Drafter, name: Name, tokens: Tokens) -> Var:
    usage = drafter.usage
    text, indices = split_name(drafter, name)
    if indices:
        is_count = name.stem in ("n", "N", "m") and any(size.startswith(name.stem + "_") for size in usage.sizes)
        symbol = Var(text, indices, sort="size" if is_count else "real")
    else:
        symbol = letter_variable(drafter, text)
        if text == "i" and symbol.sort == "real":
            drafter.refutable &= usage.is_variable("i")  # it may be the imaginary unit
    imply_meaning(drafter, symbol, name)
    if name.stem.startswith((r"\dot", r"\ddot", INCREMENT)) and name.text not in usage.heads:
        drafter.doubts.add(symbol)
    drafter.occurrences.append(Occurrence(symbol, tokens))
    return symbol


def split_name(drafter: Drafter, name: Name) -> tuple[str, tuple[Term, ...]]:
    """A name without its indices, and the indices. Scripts that are labels stay in the name."""
    usage = drafter.usage
    if not (name.lower or name.upper) or (name.text.endswith("_{0}") and usage.has_role(name.text, *_ARRAYS)):
        return name.text, ()
    digits = with_split_digits(name)
    if digits is not name and any((digits.family, place) in usage.indexed for place in range(len(digits.lower))):
        name = digits
    labels: list[str] = []
    indices: list[Term] = []
    family = (name.stem + name.mark.removesuffix("2"), len(name.lower))
    for place, piece in enumerate(name.lower):
        index = _index(drafter, piece, (family, place) in usage.indexed)
        if index is None:
            labels += [r"\circ"] * (place - len(labels)) + [joined(piece)]
        else:
            indices += index
            labels += ["(" + r"\circ" * (place - len(labels)) + ")"] if piece[0].text == "(" else []
    upper = name.mark
    if name.upper:
        index = _index(drafter, name.upper, ((name.stem, 0), UPPER) in usage.indexed)
        has_subscripts = name.lower or (name.stem in usage.subscripted and ((name.stem, 1), 0) in usage.indexed)
        upper += f"({joined(name.upper)})" if index is None else r"(\circ)" if has_subscripts else ""
        indices += index or ()
    return decorated(name.stem, labels, upper), tuple(indices)


def _index(drafter: Drafter, piece: Tokens, is_indexed: bool) -> list[Term] | None:
    """The indices that one piece of a script holds, or None for a label."""
    usage = drafter.usage
    letters = [token.text for token in piece if token.kind == "letter"]
    is_bound = any(letter in drafter.bound and drafter.bound[letter].sort != "real" for letter in letters)
    if len(piece) == 1 and is_indexed and not is_bound:
        is_known = piece[0].text in usage.index_letters or piece[0].text in usage.sizes
        is_bound = (
            piece[0].text.isdecimal() or is_known or piece[0].text in INDEX_LETTERS or piece[0].text in COUNT_LETTERS
        )
    if not is_bound and not (is_indexed and (is_offset(piece) or (len(piece) > 1 and _is_index_formula(usage, piece)))):
        return None
    if len(piece) == 1 and piece[0].text == "i" and "i" not in drafter.bound:
        return [Var("i", sort="integer")]  # the text may only have listed the members
    if len(piece) > 2 and all(token.text in drafter.bound for token in piece):
        return [drafter.bound[token.text] for token in piece]
    node = drafter.parser.attempt(piece)
    if node is None or (node.kind == "row" and len(letters) > 2) or node.text in ("=", r"\in", "<", r"\ne", r"\le"):
        if not is_bound:
            return None
        drafter.refutable = False
        return None if node and node.kind == "row" else free_symbols(drafter, piece)
    return [drafter.term(part) for part in node.split(r"\mid", ":")]


def _is_index_formula(usage: Usage, piece: Tokens) -> bool:
    known = usage.index_letters | usage.sizes
    return piece[0].text in known or (piece[0].text == "(" and (piece[1].text in known or piece[1].kind == "number"))


def entry_indices(drafter: Drafter, script: Tokens) -> list[Term]:
    """The row, or the row and column, in the subscript of a bracket."""
    node = drafter.parser.parse(script)
    parts = node.split(",") if node.kind == "infix" else node.items()
    indices = [drafter.term(part) for part in parts]
    if len(indices) > 2 or not all(part.kind == "letter" or part.text in tuple("123456789") for part in parts):
        raise Unreadable(script[0])
    return indices


def is_unit(item: Syntax) -> bool:
    """Whether a word after a number could be a unit of measurement."""
    core = item.core
    is_word = core.kind == "word" and core.text not in FUNCTION_WORDS
    return is_word and (not is_capital(core.text) or len(core.text) < 3) and core.text not in ("E", "e", "d")

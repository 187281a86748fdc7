r"""What stands under a `\sum`: its indices, their limits, and conditions such as `i \ne j`."""

from typing import NamedTuple

from olsproof.read.tokens import Tokens

from .parser import Parser
from .records import Unreadable
from .syntax import CURLY, SQUARE, Syntax


class Index(NamedTuple):
    """A limit that is None is not written. `within` is a set, and `below` an index that this one stays under."""

    letter: Syntax
    lower: Syntax | None = None
    upper: Syntax | None = None
    within: Syntax | None = None
    below: Syntax | None = None
    strictly: bool = False
    unlike: Syntax | None = None


def indices_of(operator: Syntax, parser: Parser) -> list[Index]:
    """The indices of a sum or a product, outermost first. With no letter in its subscript there are none."""
    below, above = operator.script_of("sub"), operator.script_of("sup")
    if all(token.kind in ("text", "number") for token in below):
        return []
    upper = parser.parse(above) if above else None
    indices: list[Index] = []
    parts = parser.parse(_unstacked(below)).split(",", ":", ";")
    if (listed := listed_range(parts)) is not None and parts[0].text == "=":
        return [Index(parts[0].parts[0], *listed)]
    for part in parts:
        if part.text == r"\ne" and indices and part.parts[0].text == indices[-1].letter.text:
            indices[-1] = indices[-1]._replace(unlike=part.parts[1])
        elif part.text in ("=", r"\in") and all(index == Index(index.letter, upper=upper) for index in indices):
            (last,) = _indices_in(part, upper)  # in `i, j = 1` both start at 1
            indices = [*(last._replace(letter=index.letter) for index in indices), last]
        else:
            indices += _indices_in(part, upper)
    for index in indices:
        if index.letter.name is None:
            raise Unreadable(index.letter.tokens[0], "this is no index of a sum")
    return indices


def _unstacked(tokens: Tokens) -> Tokens:
    if tokens[0].text == r"\substack":
        tokens = tokens[2:-1]
    return tuple(
        [token._replace(text=",") if token.text == "\\\\" else token for token in tokens if token.kind != "text"]
    )


def listed_range(parts: list[Syntax]) -> tuple[Syntax, Syntax] | None:
    r"""The ends of `1, 2, \dots, n`, also where the first item is `i = 1`."""
    if len(parts) == 1 and parts[0].is_bracket(CURLY):
        parts = parts[0].parts[0].split(",")
    if len(parts) < 2 or parts[-1].kind == "dots" or not any(part.kind == "dots" for part in parts):
        return None
    return (parts[0].parts[-1] if parts[0].kind == "infix" else parts[0]), parts[-1]


def _indices_in(part: Syntax, upper: Syntax | None) -> list[Index]:
    if part.kind == "row" and all(item.kind == "letter" for item in part.parts):
        return [Index(item, upper=upper) for item in part.parts]
    if part.kind != "infix":
        return [Index(part, upper=upper)]
    first, last = part.parts[0], part.parts[-1]
    if ends := [end for end in (upper.split(",") if upper else ()) if end.text == "="]:
        # In a sum from `i = 1, j = k` to `i = n`, j stays where it is.
        own = [end.parts[1] for end in ends if end.parts[0].text == first.text]
        upper = own[0] if own else last if part.text == "=" else None
    match part.text:
        case "=" if len(part.parts) == 2:
            return [Index(first, last, upper)]
        case r"\ge":
            return [Index(first, last, upper or Syntax("operator", r"\infty", (), last.tokens))]
        case r"\in":
            listed = listed_range([last])
            if last.is_bracket(SQUARE) and last.parts[0].name:  # [n]
                return [Index(first, upper=last.parts[0])]
            return [Index(first, *listed) if listed else Index(first, within=last)]
        case r"\ne":
            return [Index(first, upper=upper, unlike=last)]
        case ">":
            return [Index(last, upper=upper, below=first, strictly=True)]
        case "<" | r"\le":
            return _ordered(part, upper)
    raise Unreadable(part.tokens[0], "cannot read the limits of this sum")


def _ordered(part: Syntax, upper: Syntax | None) -> list[Index]:
    r"""The indices of `i < j`, `1 \le i \le n` or `1 \le i < j \le n`."""
    operands = part.split("<", r"\le")
    strict = [token.text == "<" for token in part.tokens if token.text in ("<", r"\le")]
    if len(operands) == 2:
        return [Index(operands[0], upper=upper, below=operands[1], strictly=strict[0])]
    if strict[0] or strict[-1] or len(operands) > 4:
        raise Unreadable(part.tokens[0], "cannot read the limits of this sum")
    outer = Index(operands[-2], operands[0], operands[-1])
    return [outer, *(Index(inner, operands[0], below=outer.letter, strictly=strict[1]) for inner in operands[1:-2])]

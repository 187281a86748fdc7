"""The value of a written number. A decimal may be rounded, so it carries one unit in its last place as slack."""

from __future__ import annotations

import re
from fractions import Fraction
from typing import TYPE_CHECKING

from olsproof.interpret.drafts import Choice
from olsproof.interpret.records import Unreadable
from olsproof.interpret.syntax import Syntax
from olsproof.terms import Num, Term, as_term

if TYPE_CHECKING:
    from .drafter import Drafter

MAX_DIGITS = 200

_DECIMAL_COMMA = Choice("the comma is a decimal mark", supported=True)
_PRODUCT = Choice("a whole number before a fraction multiplies it", supported=True, is_local=True)
_BINARY = Choice("numbers are in base 2")
_BARE_PERCENT = Choice("the percent sign is a unit")


def number(drafter: Drafter, node: Syntax) -> Term:
    text = node.text
    if len(text) > MAX_DIGITS:
        raise Unreadable(node.tokens[0], f"a number has more than {MAX_DIGITS} digits")
    if "," in text:
        could_be_decimal = re.fullmatch(r"\d+,\d+", text)
        if re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+(\.\d+)?", text):
            text = text.replace(",", "." if could_be_decimal and drafter.takes(_DECIMAL_COMMA) else "")
        elif could_be_decimal:
            text = text.replace(",", ".")
    whole, _, decimals = text.partition(".")
    if not (whole + decimals).isdecimal():
        raise Unreadable(node.tokens[0])
    if decimals:
        unit = Fraction(1, 10 ** len(decimals))
        return Num(int(whole + decimals) * unit, unit)
    is_binary = "only ones and zeros" in drafter.usage.conventions and len(whole) > 1 and drafter.takes(_BINARY)
    return as_term(int(whole, 2 if is_binary else 10))


def mixed_number(drafter: Drafter, whole: Syntax, after: Syntax | None) -> Term | None:
    """Three and a half, if a whole number stands before a proper fraction."""
    if after is None or after.kind != "fraction":
        return None
    parts = (whole, *after.parts)
    if not all(part.kind == "number" and part.text.isdecimal() and len(part.text) <= MAX_DIGITS for part in parts):
        return None
    units, above, below = (int(part.text) for part in parts)
    return None if above >= below or drafter.takes(_PRODUCT) else Num(units + Fraction(above, below))


def percent(drafter: Drafter, amount: Term) -> Term:
    if drafter.takes(_BARE_PERCENT):
        return amount
    if isinstance(amount, Num):
        return Num(amount.value / 100, (amount.slack or Fraction(1)) / 100)
    return amount * Num(Fraction(1, 100))

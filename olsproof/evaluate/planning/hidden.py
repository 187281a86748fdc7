"""Symbols that the sampler makes for itself. A counterexample never shows them."""

from __future__ import annotations

from dataclasses import replace

from olsproof.terms import Var

MARK = "·"


def hidden(like: Var, purpose: str) -> Var:
    return replace(like, name=f"{MARK}{purpose} {like.name}")


def is_hidden(variable: Var) -> bool:
    return variable.name.startswith(MARK)


ROW, COLUMN = (hidden(Var(name, sort="integer"), "place") for name in ("row", "column"))

"""Repairs of one written chain, with no review of a document around it."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import pytest

from olsproof.interpret import Reading, Scope, as_definition
from olsproof.read.document import Maths
from olsproof.read.edits import apply_edits
from olsproof.read.reader import read_document
from olsproof.read.source import file_of_text
from olsproof.repair import THOROUGH, Effort, Failure, Repair, find_repairs
from olsproof.terms import Apply, Fact, Operator, Relation, Var


class Mended(NamedTuple):
    repairs: list[Repair]
    text: str  # the chain after the best edit
    readings: int

    @property
    def certain(self) -> bool:
        return bool(self.repairs) and self.repairs[0].fix.certain


class _Setting:
    """Each earlier equation that can be a definition is one."""

    def __init__(self, operator: Operator, stated: list[Reading]) -> None:
        self._operator, self._stated = operator, stated
        self._definitions = [fact for reading in stated if (fact := as_definition(*reading.sides))]
        self.readings = 0

    def claim(self, reading: Reading) -> Relation:
        self.readings += 1
        return reading.relation(self._operator)

    def support(self, reading: Reading) -> list[Fact]:
        return [*dict.fromkeys(fact for one in (*self._stated, reading) for fact in one.facts), *self._definitions]

    def relates(self, symbol: Var | Apply) -> bool:
        return any(definition.head.name == symbol.name for definition in self._definitions)


def _mend(chain: str, *earlier: str, macros: str = "", suspect: str = "", effort: Effort = THOROUGH) -> Mended:
    """Mend the first link of `chain`."""
    lead = macros + "".join(f"\\[{formula}\\]\n" for formula in earlier) + r"\["
    file = file_of_text(path="note.tex", text=lead + chain + r"\]")
    formulas = [block for block in read_document(file).blocks if isinstance(block, Maths)]
    *before, step = (maths.statements[0] for maths in formulas)
    scope = Scope()
    for statement in (*before, step):
        scope.observe(statement.sides, [sign.operator for sign in statement.signs])
    context = scope.here()
    stated = [next(context.readings(one.sides)) for one in before if one.signs and one.signs[0].operator == "="]
    setting = _Setting(step.signs[0].operator, stated)
    left, right, *following = step.sides
    failure = Failure(
        left,
        step.signs[0].token,
        right,
        context,
        setting,
        earlier=[side for statement in reversed(before) for side in statement.sides],
        following=following[0] if following else (),
        left_editable=True,
        suspects=tuple(token for token in (*left, *right) if token.text == suspect),
    )
    repairs = find_repairs(failure, effort)
    text = apply_edits(file, repairs[0].fix.edits if repairs else ()).decode()
    return Mended(repairs, text[len(lead) : -2], setting.readings)


@pytest.fixture
def mend() -> Callable[..., Mended]:
    return _mend

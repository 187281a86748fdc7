"""Facts in a reader's words: relations, definitions, properties, independence and distributions."""

from __future__ import annotations

from collections.abc import Sequence

from olsproof.terms import Definition, Distributed, Independent, Node, Property, Range, Relation, Sample, Term

from .notations import Notation
from .terms import TermPrinter, printer_for

_LAW_NAMES = {"normal": r"\mathcal{N}", "chi-squared": r"\chi^2"}


def print_node(node: Node, notation: Notation) -> str:
    printer = printer_for(node, notation)
    words = notation.words
    match node:
        case Term():
            return printer.source(node)
        case Relation(operator, left, right, each):
            relation = f"{printer.source(left)} {notation.sign(operator)} {printer.source(right)}"
            if operator == "≐":
                relation = f"{printer.source(left)} = {printer.source(right)} + {words('const')}"
            ranges = words(" and ").join([_range(values, printer) for values in each])
            return relation + words(" for ") + ranges if each else relation
        case Definition(head, body):
            return f"{printer.source(head)} = {printer.source(body)}"
        case Range():
            return _range(node, printer)
        case Property(name, subject):
            return printer.source(subject) + words(" converges absolutely" if name == "converges" else f" is {name}")
        case Independent(groups):
            members = [_together(group, printer) for group in groups]
            return _in_turn(members, notation) + words(" are independent")
        case Sample(families, identical):
            claim = " are independent and identically distributed" if identical else " are independent"
            return words("the ") + _together(families, printer) + words(claim)
        case Distributed(subject, law, parameters):
            symbol = _LAW_NAMES.get(law, rf"\operatorname{{{law.title()}}}")
            distribution = printer.applied(symbol, printer.listed(parameters)).source
            return f"{printer.source(subject)} {notation.sign('~')} {distribution}"
    raise TypeError(f"cannot print a {type(node).__name__}")


def _range(values: Range, printer: TermPrinter) -> str:
    notation, variable = printer.notation, printer.source(values.variable)
    if values.within:
        return variable + notation.sign("∈") + printer.source(values.within)
    lower, upper = [printer.source(bound) if bound else "" for bound in (values.lower, values.upper)]
    if lower and upper and values.variable.sort != "real":
        return f"{variable} = {lower}, {notation.sign('…')}, {upper}"
    if lower and not upper:
        return f"{variable} {notation.sign('≥')} {lower}"
    if upper:
        return f" {notation.sign('≤')} ".join(filter(None, (lower, variable, upper)))
    return notation.words("all ") + variable


def _together(group: Sequence[Term], printer: TermPrinter) -> str:
    listed = printer.listed(group)
    return listed if len(group) == 1 else printer.notation.fence("()", listed).source


def _in_turn(members: Sequence[str], notation: Notation) -> str:
    *others, last = members
    return ", ".join(others) + notation.words(" and ") + last if others else notation.words("the ") + last

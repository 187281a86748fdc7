"""Results that depend on one node alone. Each is worked out once, and lasts as long as its node does."""

from collections.abc import Callable
from operator import attrgetter
from typing import Any, TypeVar

from .tree import Node

N = TypeVar("N", bound=Node)
R = TypeVar("R")


class _FirstAsk:
    """As `cached_property`, without its lock."""

    def __init__(self, name: str, function: Callable[[Any], object]) -> None:
        self._name, self._function = name, function

    def __get__(self, node: Node | None, _: type) -> object:
        return self if node is None else node.__dict__.setdefault(self._name, self._function(node))


def per_node(function: Callable[[N], R]) -> Callable[[N], R]:
    """Keep a function's result as an attribute of its argument, so that a second ask runs no Python at all."""
    name = f"{function.__module__}:{function.__name__}".replace(".", "/")
    setattr(Node, name, _FirstAsk(name, function))
    return attrgetter(name)

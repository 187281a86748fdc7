"""Mutation-test the kernel: make one small change at a time, and list those that its tests let through.

    python scripts/mutate_kernel.py [MODULE...]

The tests run once with probes, to find which of them each change can affect. Each mutant then runs those alone, in a
forked process, so this needs a POSIX system. Nothing on disk is changed. The exit status is 1 if a survivor has no
judgement in `kernel_survivors.toml`.
"""

import argparse
import ast
import builtins
import copy
import gc
import importlib
import mmap
import os
import resource
import signal
import sys
import time
import tomllib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from pathlib import Path
from types import CodeType, FunctionType
from typing import NamedTuple

import pytest

ROOT = Path(__file__).resolve().parent.parent
JUDGEMENTS = Path(__file__).with_name("kernel_survivors.toml")
CACHING = ("olsproof.kernel", "olsproof.prove", "olsproof.checking")  # where a remembered result can hide a mutant
JUDGED_SECONDS = 0.2  # of tests, for a mutant that is known to be harmless
MAX_MEMORY = 2 << 30
OPERATORS = {ast.Add: ast.Sub, ast.Sub: ast.Add, ast.Lt: ast.LtE, ast.LtE: ast.Lt, ast.Gt: ast.GtE, ast.GtE: ast.Gt}
BUILTINS = {"all": "any", "any": "all", "min": "max", "max": "min"}

Replacement = Callable[[ast.expr], ast.expr]


class Change(NamedTuple):
    old: ast.expr
    new: ast.expr
    label: str
    matters_at: bool | None = None  # the truth value of `old` at which it makes a difference, if only at one


class Mutant(NamedTuple):
    name: str  # has no line number, so that a judgement outlives edits elsewhere
    path: Path
    statement: ast.stmt
    change: Change


def changes(node: ast.AST) -> Iterator[Change]:
    match node:
        case ast.If(test=test) | ast.IfExp(test=test) | ast.match_case(guard=ast.expr() as test):
            yield from (forced(test, True), forced(test, False))
        case ast.comprehension(ifs=[test]):
            yield from (forced(test, True), forced(test, False))
        case ast.BoolOp(op=operator, values=values):
            yield from (forced(value, isinstance(operator, ast.And)) for value in values)
        case ast.BinOp(op=operator) if type(operator) in OPERATORS:
            yield rewritten(node, op=OPERATORS[type(operator)]())
        case ast.Compare(ops=[operator]) if type(operator) in OPERATORS:
            yield rewritten(node, ops=[OPERATORS[type(operator)]()])
        case ast.Call(func=ast.Name(name)) if name in BUILTINS:
            yield rewritten(node, func=ast.Name(BUILTINS[name], ast.Load()))
        case ast.UnaryOp(op=ast.USub(), operand=operand):
            yield Change(node, operand, f"unnegated: {brief(node)}")
        case ast.Expr(value=ast.Call() as call):
            yield Change(call, ast.BoolOp(ast.And(), [ast.Constant(None), call]), f"dropped: {brief(call)}")


def forced(test: ast.expr, value: bool) -> Change:
    new = ast.BoolOp(ast.Or() if value else ast.And(), [test, ast.Constant(value)])
    return Change(test, new, f"{'always' if value else 'never'}: {brief(test)}", not value)


def rewritten(node: ast.expr, **fields: object) -> Change:
    twin = copy.copy(node)
    vars(twin).update(fields)
    return Change(node, twin, f"made: {brief(twin)}")


def brief(node: ast.AST) -> str:
    source = ast.unparse(node)
    return source if len(source) <= 60 else f"{source[:39]}…{source[-20:]}"


def functions(node: ast.AST, name: str) -> Iterator[tuple[str, list[ast.AST]]]:
    """The name and the body of each outermost function, those in tables included."""
    if isinstance(node, ast.FunctionDef):
        yield f"{name}.{node.name}", node.body
    elif isinstance(node, ast.Lambda):
        yield f"{name}.lambda", [node.body]
    else:
        for child in ast.iter_child_nodes(node):
            yield from functions(child, f"{name}.{node.name}" if isinstance(node, ast.ClassDef) else name)


def nodes_in(node: ast.AST) -> Iterator[ast.AST]:
    if not isinstance(node, ast.Assert):
        yield node
        for child in ast.iter_child_nodes(node):
            yield from nodes_in(child)


def mutants_of(path: Path) -> Iterator[Mutant]:
    seen = Counter[str]()
    for statement in ast.parse(path.read_text(encoding="utf-8")).body:
        for function, body in functions(statement, path.stem):
            found = [change for part in body for node in nodes_in(part) for change in changes(node)]
            for change in sorted(found, key=lambda change: (change.old.lineno, change.old.col_offset)):
                seen[name := f"{function} {change.label}"] += 1
                yield Mutant(name if seen[name] == 1 else f"{name} ({seen[name]})", path, statement, change)


def replaced(node: object, replace: dict[ast.AST, Replacement]) -> object:
    """A copy of a tree, with each listed node passed through its function."""
    if isinstance(node, list):
        return [replaced(item, replace) for item in node]
    if not isinstance(node, ast.AST):
        return node
    twin = copy.copy(node)
    vars(twin).update({field: replaced(value, replace) for field, value in ast.iter_fields(node)})
    return replace[node](twin) if node in replace else twin


class Live:
    """The kernel's function objects. Swapping their code reaches every caller, however it imported them."""

    def __init__(self) -> None:
        found = [thing for thing in gc.get_objects() if type(thing) is FunctionType]
        self.originals = {it: it.__code__ for it in found if it.__module__ and it.__module__.startswith(CACHING[0])}
        self.places = defaultdict(list)
        for function, code in self.originals.items():
            self.places[code.co_filename, code.co_qualname, code.co_firstlineno].append(function)

    def install(self, path: Path, statement: ast.stmt, replace: dict[ast.AST, Replacement]) -> None:
        module = ast.Module([*ast.parse("from __future__ import annotations").body, replaced(statement, replace)], [])
        pending = [compile(ast.fix_missing_locations(module), path, "exec")]
        for code in pending:
            pending += [inner for inner in code.co_consts if isinstance(inner, CodeType)]
            for function in self.places[code.co_filename, code.co_qualname, code.co_firstlineno]:
                function.__code__ = code

    def restore(self) -> None:
        for function, code in self.originals.items():
            function.__code__ = code


class Runner:
    """A pytest plugin that takes over once the tests are collected."""

    def __init__(self, mutants: list[Mutant], judged: dict[str, str], seconds: float) -> None:
        self.mutants, self.judged, self.seconds = mutants, judged, seconds
        self.fates = Counter[str]()
        self.costs: dict[pytest.Item, float] = {}
        self.reached: dict[tuple[ast.expr, bool | None], list[pytest.Item]] = defaultdict(list)
        self.kills: dict[ast.stmt, Counter[pytest.Item]] = defaultdict(Counter)
        self.all_kills = Counter[pytest.Item]()
        self.forked = False

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_makereport(self, item: pytest.Item, call: pytest.CallInfo[None]) -> None:
        if call.excinfo and self.forked:
            os._exit(1)
        if call.excinfo:
            print(f"{item.nodeid} fails with no mutation", file=sys.stderr)
            pytest.exit("a test fails")

    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        self.live = Live()
        self.survey(session.items)
        gc.collect()
        gc.freeze()
        for mutant in self.mutants:
            fate = self.fate(mutant)
            self.fates[fate] += 1
            if fate == "not judged":
                count = len(self.reached[mutant.change.old, mutant.change.matters_at])
                print(f"{mutant.name}  [line {mutant.change.old.lineno}, affects {count} tests]", flush=True)
        return True

    def survey(self, items: list[pytest.Item]) -> None:
        """Time each test, and note which expressions it evaluates, and to which truth values."""
        sites = list(dict.fromkeys(mutant.change.old for mutant in self.mutants))
        tested = {mutant.change.old for mutant in self.mutants if mutant.change.matters_at is not None}
        hits: set[tuple[int, bool | None]] = set()

        def reach(site: int) -> Callable[[object], object]:
            hits.add((site, None))  # before the expression is evaluated, as it may raise
            return partial(note, site)

        def note(site: int, value: object) -> object:
            if sites[site] in tested:
                hits.add((site, bool(value)))
            return value

        def probed(site: int) -> Replacement:
            reached = ast.Call(ast.Name("mutation_probe", ast.Load()), [ast.Constant(site)], [])
            return lambda node: ast.Call(reached, [node], [])

        builtins.mutation_probe = reach
        probes = {node: probed(site) for site, node in enumerate(sites)}
        for path, statement in {(mutant.path, mutant.statement) for mutant in self.mutants}:
            self.live.install(path, statement, probes)
        kind = type(lru_cache(len))
        caches = [it for it in gc.get_objects() if type(it) is kind and it.__module__.startswith(CACHING)]
        for item in items:
            self.run(item, caches)
            for site, value in hits:
                self.reached[sites[site], value].append(item)
            hits.clear()
        self.live.restore()
        for item in items:
            self.costs[item] = self.run(item, caches)

    def run(self, item: pytest.Item, caches: list[object]) -> float:
        start = time.process_time()
        item.ihook.pytest_runtest_protocol(item=item, nextitem=None)
        for cache in caches:
            cache.cache_clear()
        return time.process_time() - start

    def fate(self, mutant: Mutant) -> str:
        change, kills = mutant.change, self.kills[mutant.statement]
        items = self.reached[change.old, change.matters_at]
        items = sorted(items, key=lambda it: self.costs[it] / (1 + 3 * self.all_kills[it] + 30 * kills[it]))
        with mmap.mmap(-1, 4) as progress:
            if items and not os.fork():
                self.try_mutant(mutant, items, progress)
            status = os.wait()[1] if items else 0
            if not status:
                return self.judged.get(mutant.name, "not judged")
            killer = items[int.from_bytes(progress[:])]
        kills[killer] += 1
        self.all_kills[killer] += 1
        return "killed by a hang" if os.WIFSIGNALED(status) else "killed"

    def try_mutant(self, mutant: Mutant, items: list[pytest.Item], progress: mmap.mmap) -> None:
        self.forked = True
        resource.setrlimit(resource.RLIMIT_AS, (MAX_MEMORY, MAX_MEMORY))
        self.live.install(mutant.path, mutant.statement, {mutant.change.old: lambda _: mutant.change.new})
        for place, item in enumerate(items):
            progress[:] = place.to_bytes(4)
            signal.setitimer(signal.ITIMER_PROF, 1 + 20 * self.costs[item])
            self.run(item, [])
            if time.process_time() > (JUDGED_SECONDS if mutant.name in self.judged else self.seconds):
                break
        os._exit(0)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("modules", nargs="*", help="such as `sums`; all of the kernel if none is given")
    parser.add_argument("--seconds", type=float, default=30, help="CPU time after which a mutant has survived")
    options = parser.parse_args()
    sys.path.insert(0, str(ROOT))
    paths = sorted((ROOT / "olsproof/kernel").glob("[a-z]*.py"))
    for path in paths:
        importlib.import_module(f"olsproof.kernel.{path.stem}")
    mutants = [it for path in paths if path.stem in options.modules or not options.modules for it in mutants_of(path)]
    classes = tomllib.loads(JUDGEMENTS.read_text(encoding="utf-8"))
    judged = {name: kind for kind, names in classes.items() for name in names.splitlines()}
    for name in sorted(judged.keys() - {mutant.name for mutant in mutants}) if not options.modules else ():
        print(f"judged, but no longer a mutant: {name}")
    runner = Runner(mutants, judged, options.seconds)
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    unplugged = [f"-pno:{name}" for name in ("terminal", "cacheprovider", "logging", "warnings", "unraisableexception")]
    if pytest.main([*unplugged, "--capture=no", "--assert=plain", str(ROOT / "tests/kernel")], [runner]):
        return 2
    print(f"{len(mutants)} mutants:", ", ".join(f"{count} {fate}" for fate, count in runner.fates.most_common()))
    return int("not judged" in runner.fates)


if __name__ == "__main__":
    sys.exit(main())

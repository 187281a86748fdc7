"""`pytest --olsproof`: each document and each derivation file that `olsproof verify` would check is a test.

pytest loads this module wherever olsproof is installed, so the rest of olsproof is imported only on demand.
"""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

import pytest

_FILES = pytest.StashKey[frozenset[Path]]()


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.getgroup("olsproof").addoption(
        "--olsproof", action="store_true", help="Check documents and derivations with olsproof, each file as a test."
    )


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "olsproof: a document or a derivation that olsproof checks")
    if not config.getoption("olsproof"):
        return
    from olsproof.project.discovery import find_files, is_checkable
    from olsproof.project.settings import SettingsError, SettingsFinder

    named = config.args if config.args_source is pytest.Config.ArgsSource.ARGS else []
    paths = [argument.partition("::")[0] for argument in named]
    try:
        # A named Python file is most often a test, so here even that one must be in derivations/.
        files = [Path(file).resolve() for file in find_files(paths, SettingsFinder()) if is_checkable(Path(file))]
    except SettingsError as error:
        raise pytest.UsageError(str(error)) from error
    files = [file for file in files if not any(map(file.match, config.getini("python_files")))]
    config.stash[_FILES] = frozenset(files)
    if not named:  # `testpaths` would hide the documents
        config.args += [
            str(file) for file in files if not any(file.is_relative_to(Path(top).resolve()) for top in config.args)
        ]


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    files = parent.config.stash.get(_FILES, frozenset())
    return CheckedFile.from_parent(parent, path=file_path) if files and file_path.resolve() in files else None


@pytest.hookimpl(tryfirst=True)
def pytest_pycollect_makemodule(module_path: Path, parent: pytest.Collector) -> pytest.Module | None:
    """pytest would import a named derivation to look for tests, and so run it once more, outside any test."""
    files = parent.config.stash.get(_FILES, frozenset())
    return _NoTests.from_parent(parent, path=module_path) if files and module_path.resolve() in files else None


class _NoTests(pytest.Module):
    def collect(self) -> list[pytest.Item]:
        return []


class CheckedFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        item = Steps.from_parent(self, name="olsproof")
        item.add_marker("olsproof")
        yield item


class Steps(pytest.Item):
    def runtest(self) -> None:
        from click import unstyle

        from olsproof.output import render
        from olsproof.output.escaping import without_commands
        from olsproof.output.terminal import trouble
        from olsproof.project.baseline import with_baseline
        from olsproof.project.files import seen_from
        from olsproof.project.runner import Runner
        from olsproof.project.settings import SettingsFinder

        finder = SettingsFinder()
        runner = Runner(finder, cached=True, failures_only=True)
        run = with_baseline(runner.run([seen_from(Path.cwd(), self.path)]), finder)
        if run.exit_status():
            account = "\n".join([*trouble(run), render(run, "full")])
            pytest.fail(without_commands(unstyle(account)), pytrace=False)

    def reportinfo(self) -> tuple[Path, None, str]:
        return self.path, None, self.path.name

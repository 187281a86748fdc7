"""The examples in the README and in the pages on the commands do what they show."""

import re
import shlex
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from olsproof.cli.commands import olsproof
from olsproof.project.settings import SettingsFinder

ROOT = Path(__file__).parents[2]


def read(page):
    return (ROOT / page).read_text(encoding="utf-8")


def blocks(page):
    return re.findall(r"^```(\w+)\n(.*?)^```$", read(page), re.MULTILINE | re.DOTALL)


def assert_prints(project, command, shown):
    """In what is shown, `...` stands for any text."""
    program, *arguments = shlex.split(command)
    if program == "olsproof":
        printed = project.run(*arguments).output
    else:
        printed = subprocess.run([sys.executable, "-m", program, *arguments], capture_output=True, text=True).stdout
    pattern = ".*".join(map(re.escape, re.split(r"\n?\.\.\.\n?", shown.strip())))
    assert re.fullmatch(pattern, printed.strip(), re.DOTALL), f"$ {command}\n{printed}"


@pytest.mark.parametrize("page", ["README.md", "docs/command-line.md", "docs/ci-and-editors.md"])
def test_the_examples_of_a_page_run_in_order(project, page):
    examples = [(language, text) for language, text in blocks(page) if language in ("console", "python")]
    assert examples
    for language, text in examples:
        if language == "python":
            exec(text, {})
        for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", text, re.MULTILINE):
            assert_prints(project, command, shown)


def test_the_example_settings_are_valid_and_use_every_key(project):
    (text,) = (text for language, text in blocks("docs/command-line.md") if language == "toml")
    project.write("olsproof.toml", text)
    settings = SettingsFinder().for_folder(project.folder)
    assert {key.replace("-", "_") for key in tomllib.loads(text)} == set(settings._fields) - {"root", "file"}


def test_every_command_and_every_option_of_verify_is_documented():
    options = [name for parameter in olsproof.commands["verify"].params for name in parameter.opts if name[0] == "-"]
    assert [name for name in [*olsproof.commands, *options] if f"`{name}" not in read("docs/command-line.md")] == []


def test_the_readme_lists_every_page_and_no_link_is_broken():
    pages = sorted(ROOT.glob("docs/*.md"))
    assert [page.name for page in pages if f"(docs/{page.name})" not in read("README.md")] == []
    for page in [ROOT / "README.md", *pages]:
        targets = re.findall(r"\]\(([\w./-]+\.\w+)(?:#[\w-]+)?\)", read(page))
        assert [target for target in targets if not (page.parent / target).exists()] == [], page

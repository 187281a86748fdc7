"""An empty project folder, two small notes, and the command run in it."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from olsproof.cli.commands import olsproof

SOUND = "Squaring a sum gives\n\n$$\n(a + b)^2 = (a + b)(a + b) = a^2 + 2ab + b^2\n$$\n"
SLIP = SOUND.replace("+ 2ab", "- 2ab")


class Project:
    sound, slip = SOUND, SLIP

    def __init__(self, folder: Path):
        self.folder = folder

    def write(self, name: str, content: str | bytes) -> Path:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def run(self, *arguments: str, **options):
        return CliRunner().invoke(olsproof, arguments, catch_exceptions=False, **options)

    def verify(self, *arguments: str, **options):
        return self.run("verify", *arguments, **options)

    def steps(self, *arguments: str) -> list[dict]:
        return json.loads(self.verify("--format", "json", *arguments).stdout)["steps"]

    def verdicts(self, *arguments: str) -> list[str]:
        return [step["verdict"] for step in self.steps(*arguments)]

    def python(self, *arguments: str, **options) -> subprocess.CompletedProcess:
        """In a process of its own."""
        return subprocess.run([sys.executable, *arguments], capture_output=True, timeout=120, **options)


@pytest.fixture
def project(tmp_path, monkeypatch) -> Project:
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[2]))
    for name in ("NO_COLOR", "FORCE_COLOR"):
        monkeypatch.delenv(name, raising=False)
    return Project(tmp_path)

"""`make` finds a Python that is new enough, or says that there is none."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
pytestmark = pytest.mark.skipif(not shutil.which("make"), reason="make is not on PATH")


def make_environment(folder, version, pythons):
    (folder / ".python-version").write_text(version)
    command = ["make", "-f", ROOT / "Makefile", ".venv/.python", "VENV=.venv", f"PYTHON={pythons}"]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


def test_a_python_that_is_too_old_is_named_and_leaves_nothing(tmp_path):
    result = make_environment(tmp_path, "3.99", sys.executable)
    assert result.returncode
    assert "needs Python 3.99 or newer" in result.stderr
    assert not (tmp_path / ".venv").exists()


def test_an_old_environment_is_replaced_with_the_first_python_that_works(tmp_path):
    old = tmp_path / ".venv" / "bin" / "python"
    old.parent.mkdir(parents=True)
    old.write_text("#!/bin/sh\nexit 1\n")
    old.chmod(0o755)
    assert not make_environment(tmp_path, "3.14", f"no-such-python {sys.executable}").returncode
    assert subprocess.run([old, "-c", "import pip"]).returncode == 0

"""Binder's pins keep up with the project's dependencies."""

import tomllib
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[2]


def test_binder_pins_every_dependency_within_its_bounds():
    lines = (ROOT / "binder" / "requirements.txt").read_text().splitlines()
    project, *others = (line for line in lines if not line.startswith("#"))
    assert project == "./"
    pins = {canonicalize_name(name): pin for name, pin in (line.split("==") for line in others)}
    declared = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    for wanted in map(Requirement, [*declared, "jupyterlab"]):
        assert pins[canonicalize_name(wanted.name)] in wanted.specifier, wanted

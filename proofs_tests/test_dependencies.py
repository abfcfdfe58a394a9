"""pyproject.toml names each library that we import, and a bound that it works from."""

import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest

from released.commands import run


def imported(folder):
    for file in folder.rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name.partition(".")[0] for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                yield node.module.partition(".")[0]


def distribution(requirement):
    return re.match(r"[\w-]+", requirement)[0].lower().replace("_", "-")


def test_no_library_comes_only_by_way_of_another(pytestconfig):
    root = pytestconfig.rootpath
    settings = tomllib.loads((root / "pyproject.toml").read_text(encoding="utf-8"))
    project, extras = settings["project"], settings["project"]["optional-dependencies"]
    for_users = [each for name, listed in extras.items() if name != "dev" for each in listed]
    declared = set(map(distribution, project["dependencies"] + for_users))
    ours = [*settings["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"], "docs/_ext/manual"]
    modules = {module for folder in ours for module in imported(root / folder)}
    modules -= {"_typeshed", *sys.stdlib_module_names, *(Path(folder).name for folder in ours)}
    providers = packages_distributions()
    assert "numpy" in modules
    for module in sorted(modules):
        assert declared & set(map(distribution, providers.get(module, [module]))), module


@pytest.mark.parametrize(
    ("line", "missing"),
    [
        ("study new a.study --id id", "option '--people'"),
        ("study new a.study --people people.csv", "option '--id'"),
        ("study status", "argument"),
    ],
)
def test_a_missing_input_is_a_usage_error(line, missing, tmp_path, monkeypatch):
    """Before 0.18, typer beside click 8.3 or later passed None to the command."""
    monkeypatch.chdir(tmp_path)
    status, output = run(*line.split())
    assert status == 2
    assert f"Missing {missing}" in output
    assert not [*tmp_path.iterdir()]

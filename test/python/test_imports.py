# SPDX-License-Identifier: GPL-2.0-only
"""The package's modules import in one direction, also within functions and for type checkers."""

import ast
import graphlib
import importlib.util
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parents[2] / "python/ns3dml"
# Each folder imports only from those before it.
FOLDERS = ["core", "report", "placement", "learning", "study"]


def list_imports(package):
    """For each module, those of the package that it imports."""
    files = {}
    for path in package.rglob("*.py"):
        name = ".".join(path.relative_to(package.parent).with_suffix("").parts)
        files[name.removesuffix(".__init__")] = name.rpartition(".")[0], path
    imports = {module: set() for module in files}
    for module, (parent, path) in files.items():
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                imports[module] |= {alias.name for alias in node.names} & files.keys()
            elif isinstance(node, ast.ImportFrom):
                source = importlib.util.resolve_name("." * node.level + (node.module or ""), parent)
                # The compiled part has no file here.
                names = {f"{source}.{it.name}" for it in node.names if it.name != "_core"}
                imports[module] |= {it if it in files else source for it in names} & files.keys()
    return imports


def test_there_is_no_circle():
    imports = list_imports(PACKAGE)
    assert "ns3dml.core.simulation" in imports["ns3dml.core.scenario"]
    graphlib.TopologicalSorter(imports).prepare()


def test_a_circle_would_be_found(tmp_path):
    (tmp_path / "p").mkdir()
    (tmp_path / "p/a.py").write_text("from . import b")
    (tmp_path / "p/b.py").write_text("def late():\n    from .a import name")
    with pytest.raises(graphlib.CycleError):
        graphlib.TopologicalSorter(list_imports(tmp_path / "p")).prepare()


def test_no_folder_imports_from_a_later_one():
    assert {path.parent.name for path in PACKAGE.glob("*/__init__.py")} == set(FOLDERS)
    imports = list_imports(PACKAGE)
    ranks = {
        name: FOLDERS.index(it) for name in imports for it in name.split(".")[1:2] if it in FOLDERS
    }
    for module, rank in ranks.items():
        assert [name for name in imports[module] if ranks.get(name, 0) > rank] == [], module

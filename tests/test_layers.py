"""The shape of the code: who may import whom, who may print, and what is declared."""

import ast
import re
import sys
import tomllib
from graphlib import TopologicalSorter
from importlib.metadata import packages_distributions
from importlib.util import resolve_name

import pytest

from docente.course.folder import PACKAGE, PACKAGED

# From the top down. Those on one line may not import each other.
LAYERS = [
    ["cli"],
    ["plugins"],
    ["commands"],
    ["authoring", "moodle"],
    ["results"],
    ["grading"],
    ["grading.execution"],
    ["grading.submission", "grading.result"],
    ["course"],
    ["io"],
    [""],
]
DEPTH = {f"docente.{name}".rstrip("."): at for at, names in enumerate(LAYERS) for name in names}
TREES = {
    ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts): ast.parse(path.read_text())
    for path in PACKAGE.parent.rglob("*.py")
}


def imports(module):
    """Those inside functions too."""
    for node in ast.walk(TREES[module]):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = resolve_name("." * node.level + (node.module or ""), module.rpartition(".")[0])
            inner = [f"{base}.{alias.name}" for alias in node.names]
            yield from (n if n in TREES or f"{n}.__init__" in TREES else base for n in inner)


def layer(module):
    return max((name for name in DEPTH if f"{module}.".startswith(f"{name}.")), key=len)


def test_imports_run_only_downward():
    ours = [module for module in TREES if module.startswith("docente")]
    pairs = {(layer(a), layer(b), a) for a in ours for b in imports(a) if b.startswith("docente")}
    assert len(pairs) > 50
    assert not [(module, b) for a, b, module in pairs if a != b and DEPTH[a] >= DEPTH[b]]


def test_no_module_is_in_a_cycle():
    order = list(TopologicalSorter({m: set(imports(m)) & set(TREES) for m in TREES}).static_order())
    assert order.index("docente.io.files") < order.index("docente.commands.grade")


@pytest.mark.parametrize("package", ["corso", "regressione"])
def test_the_libraries_stand_alone(package):
    used = {name.partition(".")[0] for m in TREES if m.startswith(package) for name in imports(m)}
    assert used & {"corso", "regressione", "docente"} == {package}


def test_only_commands_print():
    printers = {
        layer(module)
        for module, tree in TREES.items()
        if module.startswith("docente")
        and re.search(r"\b(print|say|print_table|progress|working)\(", ast.unparse(tree))
    }
    assert printers == {"docente.cli", "docente.commands", "docente.io"}


def test_what_is_imported_is_declared():
    project = tomllib.loads((PACKAGED / "pyproject.toml").read_text())["project"]
    lines = project["dependencies"] + project["optional-dependencies"]["libro"]
    declared = {re.match(r"[\w-]+", line)[0].lower() for line in lines}
    used = {name.partition(".")[0] for module in TREES for name in imports(module)}
    used -= {*sys.stdlib_module_names, "corso", "regressione", "docente"}
    owners = packages_distributions()
    assert not {owners[name][0].lower().replace("_", "-") for name in used} - declared

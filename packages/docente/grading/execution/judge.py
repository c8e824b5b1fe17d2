"""Runs a check in this process, where a name that it does not define is the student's."""

import ast
import builtins
import re
import sys
import warnings
from collections.abc import Iterator
from contextlib import chdir, contextmanager, redirect_stderr, redirect_stdout
from functools import cache, lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from types import CodeType
from typing import Any

from ...course import names
from ...course.lesson import Cell, Lesson, Notebook
from ...io import files
from .stand_in import Line

SOURCE = "<controllo>"
# Libraries that only compute. Any other may look into the process, or act on it.
OF_VALUES = re.compile(
    r"(numpy|pandas|scipy|sklearn|statsmodels|matplotlib|corso|regressione|c?math|statistics"
    r"|fractions|decimal|numbers|random|itertools|functools|operator|collections|copy|typing"
    r"|re|string|datetime|json|csv|hashlib|pytest|nose|unittest)(?!\.mock)(\..*)?"
)
# These look at an object itself, set state that the student's code shares, or run its text.
OF_THE_PROCESS = re.compile(
    r"id|dir|vars|globals|locals|callable|eval|exec|compile|input|get_ipython|In|Out|__\w+__"
    r"|seed|set_state|seterr|errstate|set_option|set_printoptions|mock|setattr|query"
    r"|(may_)?shares?_memory|base|flags|warns|assert(Is|IsNot|Warns|Logs)|read_pickle"
)


def needs_the_objects(check: Cell, notebook: Notebook, lesson: Lesson) -> bool:
    """Whether the check's text alone shows that the judge cannot give a kernel's verdict."""
    definitions = _definitions(notebook)
    used = names.needed_by(names.read(check.full), definitions.values())
    texts = [check.full, *(text for name, text in definitions.items() if name in used)]
    nodes = [n for text in texts for each in names.statements(text) for n in ast.walk(each.node)]
    local = {name.partition("/")[0].removesuffix(".py") for name in lesson.files}
    modules = set(definitions) - {n for n, text in definitions.items() if text.startswith("def ")}
    modules |= names.imported([check.full])
    shared = {name for cell in notebook.cells if not cell.is_check for name in _functions(cell)}
    rebound = names.bound(check.full) - names.imported([check.full])
    return bool(rebound & (shared | set(dir(builtins)))) or any(
        _is_of_the_process(node, modules, local) for node in nodes
    )


def _functions(cell: Cell) -> set[str]:
    kinds = ast.FunctionDef | ast.ClassDef
    found = names.statements(cell.solved) if cell.is_setup or cell.is_answer else ()
    return {
        n for each in found if each.is_import or isinstance(each.node, kinds) for n in each.bound
    }


def _is_of_the_process(node: ast.AST, modules: set[str], local: set[str]) -> bool:
    def is_foreign(module: str) -> bool:
        return not OF_VALUES.fullmatch(module) and module.partition(".")[0] not in local

    match node:
        case ast.Import(names=aliases):
            return any(is_foreign(alias.name) for alias in aliases)
        case ast.ImportFrom(module=module, names=aliases):
            return is_foreign(module or "") or any(
                OF_THE_PROCESS.fullmatch(a.name) for a in aliases
            )
        case ast.Attribute(ctx=ast.Store() | ast.Del()):
            return ast.unparse(node).partition(".")[0] in modules
        case ast.Name(id=name, ctx=ast.Load()) | ast.Attribute(attr=name):
            return bool(OF_THE_PROCESS.fullmatch(name))
        case ast.Compare(ops=[ast.Is() | ast.IsNot()], comparators=[other]):
            is_builtin = isinstance(other, ast.Name) and hasattr(builtins, other.id)
            return not (isinstance(other, ast.Constant) or is_builtin)
    return isinstance(node, ast.Global) or (
        isinstance(node, ast.Name) and type(node.ctx) is ast.Del
    )


@lru_cache(maxsize=16)
def _definitions_of(cells: tuple[tuple[str, bool], ...]) -> dict[str, str]:
    found = {}
    for text, is_answer in cells:
        for each in names.statements(text):
            is_helper = isinstance(each.node, ast.FunctionDef) and any(
                "assert" in ast.unparse(inner).lower() for inner in each.node.body
            )
            is_trusted = (
                isinstance(each.node, ast.Import) if is_answer else each.is_import or is_helper
            )
            for name in each.bound:
                if is_trusted:
                    found[name] = ast.unparse(each.node)
                elif not each.is_import:
                    found.pop(name, None)
    return found


def _definitions(notebook: Notebook) -> dict[str, str]:
    """By name, the imports and asserting helpers that the judge takes from the master."""
    given = [cell for cell in notebook.cells if cell.is_code and (cell.is_setup or cell.is_answer)]
    return _definitions_of(tuple((cell.solved, cell.is_answer) for cell in given))


class Namespace(dict[str, Any]):
    """The checks' globals."""

    line: Line

    def __init__(self, notebook: Notebook) -> None:
        super().__init__(__name__="__main__")
        self.definitions = _definitions(notebook)
        given = (cell.solved for cell in notebook.cells if cell.is_code and not cell.is_check)
        self.redefined = {name for text in given for name in names.bound(text)}

    def __missing__(self, name: str) -> Any:
        # The judge's own numpy and helpers, not ones that a student may have replaced.
        if name in self.definitions:
            exec(self.definitions[name], self)
            return self[name]
        if hasattr(builtins, name) and name not in self.redefined:
            raise KeyError(name)
        return self.line.ask("lookup", name)

    def run(self, code: str) -> Any:
        """The value of the last expression."""
        body, last = _compiled(code)
        with warnings.catch_warnings(action="ignore"), redirect_stdout(None), redirect_stderr(None):
            exec(body, self)
            return eval(last, self)


@cache
def _compiled(code: str) -> tuple[CodeType, CodeType]:
    tree = ast.parse(code, SOURCE)
    last: Any = ast.parse("None").body[0]
    if tree.body and isinstance(tree.body[-1], ast.Expr) and not code.rstrip().endswith(";"):
        last = tree.body.pop()
    return compile(tree, SOURCE, "exec"), compile(ast.Expression(last.value), SOURCE, "eval")


@contextmanager
def desk(lesson: Lesson) -> Iterator[None]:
    """The judge works in its own copy of the lesson's files, less those that students change."""
    with TemporaryDirectory() as folder, chdir(folder):
        files.lay_out(Path(), {k: v for k, v in lesson.files.items() if k not in lesson.editable})
        sys.path.insert(0, folder)
        try:
            yield
        finally:
            sys.path.remove(folder)
            # Another lesson may have a module of the same name.
            for name in list(sys.modules) if lesson.files else []:
                if str(vars(sys.modules[name]).get("__file__")).startswith(folder):
                    del sys.modules[name]

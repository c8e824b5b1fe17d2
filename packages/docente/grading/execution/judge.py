"""Runs a check in this process, where a name that it does not define is the student's."""

import ast
import builtins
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
from ...course.lesson import Lesson, Notebook
from ...io import files
from .stand_in import Line

SOURCE = "<controllo>"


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


def definitions(notebook: Notebook) -> dict[str, str]:
    """By name, the imports and asserting helpers that the judge takes from the master."""
    given = [cell for cell in notebook.cells if cell.is_code and (cell.is_setup or cell.is_answer)]
    return _definitions_of(tuple((cell.solved, cell.is_answer) for cell in given))


class Namespace(dict[str, Any]):
    """The checks' globals."""

    line: Line

    def __init__(self, notebook: Notebook, seed: int | None) -> None:
        super().__init__(__name__="__main__")
        self.definitions = definitions(notebook)
        if seed is not None:
            name = notebook.seed_name
            self.definitions = self.definitions | {name: f"{name} = {seed}"}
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

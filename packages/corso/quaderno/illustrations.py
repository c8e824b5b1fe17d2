"""The lesson's own cells run apart: they neither see the student's variables nor add to them."""

import ast
import copy
import functools
import inspect
from collections.abc import Callable
from typing import Any

from ..controlli.failure import LEFT_OVER, explain
from . import screen, stubs
from .patience import at_most, close_figures

SECONDS = 90


class Stage(dict[str, Any]):
    """Their globals. Of the notebook's, they get the answers and what the given cells define."""

    def __init__(self, plan: dict[str, Any], notebook: dict[str, Any]) -> None:
        super().__init__(__name__="__lezione__")
        self.plan, self.notebook = plan, notebook
        self.answers = {name for each in plan["exercises"].values() for name in each["names"]}
        # Answers that have already run out of time.
        self.endless: list[Any] = []

    def __missing__(self, name: str) -> Any:
        if name in self.plan["imports"]:
            exec(self.plan["imports"][name], self)
            return self[name]
        if name not in self.answers and name not in self.plan["given"]:
            raise KeyError(name)
        if self.is_endless(name):
            raise TimeoutError(f"«{name}» non finisce in tempo")
        return _on_copies(self.notebook[name]) if name in self.answers else self.notebook[name]

    def is_endless(self, name: str) -> bool:
        return any(self.notebook.get(name) is each for each in self.endless)

    def run(self, cell: str) -> Any:
        """The value of the last expression, as for any cell."""
        try:
            tree = ast.parse(cell)
            imports = [n for n in tree.body if isinstance(n, ast.Import | ast.ImportFrom)]
            last: Any = tree.body.pop() if _ends_with_a_value(tree, cell) else None
            with at_most(SECONDS):
                exec(compile(tree, "<lezione>", "exec"), self)
                value = last and eval(
                    compile(ast.Expression(last.value), "<lezione>", "eval"), self
                )
        except (Exception, SystemExit) as error:
            close_figures()
            return screen.show_note(self._why(error))
        for alias in (alias for each in imports for alias in each.names):
            name = (alias.asname or alias.name).partition(".")[0]
            self.notebook.setdefault(name, self.get(name))
        return value

    def _why(self, error: BaseException) -> str:
        exercises, failure = self.plan["exercises"], explain(error)
        if isinstance(error, NotImplementedError) and (found := stubs.owner(error, exercises))[0]:
            return f"Questa cella aspetta «{exercises[found[0]]['title']}». {LEFT_OVER * found[1]}"
        if isinstance(error, NameError) and not failure.riga and error.name not in self.answers:
            return f"Questa cella usa «{error.name}»: prima deve riuscire quella che lo definisce."
        return f"Questa cella si è fermata; se usa un tuo esercizio, rivedi quello.\n{failure}"


def _ends_with_a_value(tree: ast.Module, cell: str) -> bool:
    return bool(tree.body) and isinstance(tree.body[-1], ast.Expr) and cell.rstrip()[-1] != ";"


def _on_copies(answer: Any) -> Any:
    """An answer that changes its arguments must not change the lesson's data."""
    if inspect.isclass(answer):
        methods = inspect.getmembers_static(answer, inspect.isfunction)
        return type(answer.__name__, (answer,), {n: _copying(f, 1) for n, f in methods})
    return _copying(answer, 0) if inspect.isfunction(answer) else answer


def _copying(function: Callable[..., Any], skipped: int) -> Callable[..., Any]:
    @functools.wraps(function)
    def call(*args: Any, **kwargs: Any) -> Any:
        return function(*args[:skipped], *map(copy.copy, args[skipped:]), **kwargs)

    return call

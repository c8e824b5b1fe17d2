"""Runs an answer with right versions of the earlier exercises in place of the student's own."""

import inspect
from collections.abc import Callable, Sequence
from typing import Any

from .beside import run_beside

Method = Callable[..., tuple[dict[str, Any], Any]]


def with_tools(function: Any, tools: Sequence[Any]) -> Callable[..., Any]:
    """Under the grader the tools stay with the judge, and only values cross to them."""
    lent = {tool.__name__: _methods(tool) if inspect.isclass(tool) else tool for tool in tools}
    return lambda *arguments: run_beside(_replacing, function, lent, *arguments)


def _methods(kind: type) -> dict[str, Method]:
    def on_a_state(method: Callable[..., Any]) -> Method:
        def call(state: dict[str, Any], *args: Any, **kwargs: Any) -> tuple[dict[str, Any], Any]:
            instance: Any = object.__new__(kind)
            vars(instance).update(state)
            result = method(instance, *args, **kwargs)
            return vars(instance), result

        return call

    return {name: on_a_state(each) for name, each in inspect.getmembers(kind, inspect.isfunction)}


def _replacing(function: Any, lent: dict[str, Any], *arguments: Any) -> Any:
    notebook = function.__globals__
    own = {name: notebook[name] for name in lent if name in notebook}
    for name, tool in lent.items():
        is_class = isinstance(tool, dict)
        notebook[name] = type(name, (), {k: _bound(k, tool[k]) for k in tool}) if is_class else tool
    try:
        return function(*arguments)
    finally:
        for name in lent:
            del notebook[name]
        notebook.update(own)


def _bound(name: str, method: Method) -> Callable[..., Any]:
    def call(self: Any, *args: Any, **kwargs: Any) -> Any:
        state, result = method(vars(self), *args, **kwargs)
        vars(self).update(state)
        # The student's own `fit` may return the model.
        return self if result is None and name != "__init__" else result

    return call

"""Records the values that a check handles, for an instructor who looks into a complaint."""

import ast
from typing import Any

import numpy as np

NOTE = "_annota"
MOST_NOTES, LONGEST = 12, 1500


class Notes(dict[str, str]):
    """By expression, the latest last."""

    def __call__(self, expression: str, value: Any) -> Any:
        # A stand-in, a function or a class says nothing about the case.
        if not callable(value) and repr(value) != expression:
            with np.printoptions(threshold=200, precision=8, linewidth=100):
                self.pop(expression, None)
                self[expression] = repr(value)[:LONGEST]
        return value

    def latest(self) -> dict[str, str]:
        return dict(list(self.items())[-MOST_NOTES:])


def traced(code: str) -> str:
    """The same code, passing every argument and every side of a comparison through NOTE."""
    return ast.unparse(_Tracer().visit(ast.parse(code)))


class _Tracer(ast.NodeTransformer):
    def visit_Call(self, node: ast.Call) -> ast.AST:
        node.func = self.visit(node.func)
        node.args = list(map(self._noted, node.args))
        for keyword in node.keywords:
            keyword.value = self._noted(keyword.value)
        return node

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        node.left, *node.comparators = map(self._noted, [node.left, *node.comparators])
        return node

    def visit_Assert(self, node: ast.Assert) -> ast.AST:
        node.test = self.visit(node.test)
        return node

    def _noted(self, node: ast.expr) -> ast.expr:
        if isinstance(node, ast.Constant | ast.Starred | ast.Lambda | ast.GeneratorExp):
            return node
        text = ast.Constant(ast.unparse(node))
        return ast.Call(ast.Name(NOTE, ast.Load()), [text, self.visit(node)], [])

"""NumPy's complaints about shapes, in Italian and with the shapes."""

import ast
import linecache
import re
import traceback
from types import FrameType

import numpy as np

ABOUT_SHAPES = re.compile(r"broadcast|mismatch|not aligned|dimension|shapes?\b|must be square")


def explain_shapes(error: BaseException) -> str:
    """Python says which expression failed, and its operands are evaluated again to measure them."""
    if not (isinstance(error, ValueError) and ABOUT_SHAPES.search(str(error))):
        return ""
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    own = [
        (frame, place)
        for frame, place in zip(frames, traceback.extract_tb(error.__traceback__), strict=True)
        if frame.f_globals.get("__name__") == "__main__"
    ]
    try:
        frame, place = own[-1]
        lines = linecache.getlines(place.filename)[(place.lineno or 1) - 1 : place.end_lineno]
        text = "".join(lines).encode()
        end = len(text) - len(lines[-1].encode()) + (place.end_colno or 0)
        segment = text[place.colno : end].decode()
        node = ast.parse(segment if "\n" not in segment else f"({segment})").body[0]
        shapes = [(ast.unparse(each), _shape(each, frame)) for each in _operands(node)]
    except Exception:
        return ""
    told = [f"«{name}» ha forma {shape}" for name, shape in shapes if shape]
    return f"Le forme non si accordano: {' e '.join(told)}." if told else ""


def _operands(node: ast.AST) -> list[ast.expr]:
    match node:
        case ast.Expr(value=value):
            return _operands(value)
        case ast.BinOp(left=a, right=b) | ast.AugAssign(target=a, value=b):
            return [a, b]
        case ast.Compare(left=a, comparators=[b]):
            return [a, b]
        case ast.Call(args=[ast.List(elts=parts) | ast.Tuple(elts=parts), *_]):
            return parts
        case ast.Subscript(value=ast.Attribute(attr="c_" | "r_"), slice=ast.Tuple(elts=parts)):
            return parts
        case ast.Call(func=ast.Attribute(value=owner), args=arguments):
            return [owner, *arguments]
        case ast.Call(args=arguments):
            return arguments
    return []


def _shape(operand: ast.expr, frame: FrameType) -> tuple[int, ...]:
    value = eval(ast.unparse(operand), frame.f_globals | frame.f_locals)
    return np.shape(value) if isinstance(value, np.ndarray | list) else ()

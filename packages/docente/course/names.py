"""A cell as plain Python, and the global names that each of its statements binds and reads."""

import ast
import re
import symtable
import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from IPython.core.inputtransformer2 import TransformerManager

# These only measure or silence the cell. %%timeit would also run it thousands of times.
WRAPPING_MAGIC = re.compile(r"\A%%(?:time\b.*|timeit\b.*|prun\b.*|capture(?: +--\S+)* *)$", re.M)
MAGIC_CALL = re.compile(r"get_ipython\(\)\.run_\w+_magic\('(\w+)', (.*)")
LOADING_MAGICS = ("run", "load", "store")
# Stands for the names that a statement binds or reads without spelling them out.
ANY = "*"
_ipython = TransformerManager()


@dataclass(frozen=True)
class Statement:
    lines: range
    bound: frozenset[str]
    read: frozenset[str]
    # Names whose object it may alter: a[0] = 1, a.append(1).
    changed: frozenset[str]
    node: ast.stmt

    @property
    def is_import(self) -> bool:
        return isinstance(self.node, ast.Import | ast.ImportFrom)


def trimmed(text: str) -> str:
    """The text whose line numbers are those of `python(text)`."""
    return re.sub(r"\A\s*\n", "", text)


@lru_cache(maxsize=512)
def python(text: str) -> str:
    """With magics turned into calls, as IPython does."""
    text = WRAPPING_MAGIC.sub("#", trimmed(text))
    try:
        return text if _parse(text) else _ipython.transform_cell(text)
    except Exception:
        return text


@lru_cache(maxsize=512)
def statements(text: str) -> tuple[Statement, ...]:
    """Those at the top level; none, for a cell that is not Python."""
    tree = _parse(python(text))
    try:
        return tuple(map(_statement, tree.body if tree else []))
    except (SyntaxError, RecursionError):
        return ()


def bound(text: str) -> set[str]:
    return {name for each in statements(text) for name in each.bound}


def read(text: str) -> set[str]:
    return {name for each in statements(text) for name in each.read}


def imported(texts: Iterable[str]) -> set[str]:
    return {n for text in texts for s in statements(text) if s.is_import for n in s.bound}


def needed_by(wanted: set[str], texts: Iterable[str]) -> set[str]:
    """These names, and all that their definitions rest on."""
    pending = [each for text in texts for each in statements(text) if each.bound]
    wanted = set(wanted)
    while used := [each for each in pending if each.bound & wanted]:
        pending = [each for each in pending if not each.bound & wanted]
        wanted.update(*(each.read for each in used))
    return wanted


def _parse(text: str) -> ast.Module | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(text)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def _statement(node: ast.stmt) -> Statement:
    code = ast.unparse(node)
    with warnings.catch_warnings(action="ignore"):
        tables = [symtable.symtable(code, "", "exec")]
    symbols = tables[0].get_symbols()
    bound = {each.get_name() for each in symbols if each.is_assigned() or each.is_imported()}
    read = set()
    for table in tables:
        tables += table.get_children()
        read |= {s.get_name() for s in table.get_symbols() if s.is_global() and s.is_referenced()}
    changed = set()
    for inner in [] if isinstance(node, ast.FunctionDef | ast.ClassDef) else ast.walk(node):
        match inner:
            case ast.AugAssign(target=ast.Name(id=name)):
                read.add(name)
            case ast.Attribute(value=ast.Name(id=name)) | ast.Subscript(value=ast.Name(id=name)):
                changed.add(name)
            case ast.alias(name="*"):
                bound.add(ANY)
    for magic, argument in MAGIC_CALL.findall(code):
        argument = argument.replace("\\n", "\n")
        read |= set(re.findall(r"[^\W\d]\w*", argument))
        bound |= {ANY} if magic in LOADING_MAGICS else set(re.findall(r"(\w+) *= ", argument))
    if read & {"globals", "eval", "exec"}:
        read.add(ANY)
    first = min([node.lineno, *(each.lineno for each in getattr(node, "decorator_list", []))])
    lines = range(first, (node.end_lineno or first) + 1)
    return Statement(lines, frozenset(bound), frozenset(read), frozenset(changed), node)

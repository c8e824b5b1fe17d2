"""IPython as a kernel runs it, with nobody watching. Part of the student's process."""

import ast
import dis
import io
import re
import sys
import threading
import traceback
from bdb import BdbQuit
from multiprocessing.context import BaseContext
from multiprocessing.process import BaseProcess
from types import CodeType, ModuleType
from typing import Any

import matplotlib.pyplot as plt
from IPython.core.displayhook import DisplayHook
from IPython.core.error import UsageError
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from corso.controlli.failure import known_class

CELL = "<ipython-input"
# A missing package or file, no keyboard, no network, no new processes, a limit on memory.
OF_THE_MACHINE = (ImportError, OSError, EOFError, BdbQuit, UsageError, MemoryError)
GUARD = "try: pass\nexcept ImportError: get_ipython().step_over({}, 'ImportError', {})"
OF_ANOTHER_VERSION = re.compile("unexpected keyword argument|only 0-dimensional arrays")


def may_be_the_machine(error: BaseException | None) -> bool:
    """Whether the same code could work on its author's computer."""
    if error is None:
        return False
    if isinstance(error, AttributeError) and error.__traceback__:
        # Libraries drop names from one version to the next.
        last = traceback.extract_tb(error.__traceback__)[-1]
        is_refused = last.name == "__getattr__" and not last.filename.startswith(CELL)
        is_library = isinstance(error.obj, ModuleType) or "pandas" in type(error.obj).__module__
        return is_refused or is_library
    if isinstance(error, TypeError):
        return bool(OF_ANOTHER_VERSION.search(str(error)) and _cell_frames(error))
    return isinstance(error, OF_THE_MACHINE) or may_be_the_machine(error.__cause__)


def _no_processes(*args: Any, **kwargs: Any) -> Any:
    raise PermissionError("alla correzione non si avviano altri programmi")


class Unseen(DisplayHook):
    def compute_format_data(self, result: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        return {}, {}

    def write_output_prompt(self) -> None: ...


class SeparateImports(ast.NodeTransformer):
    """A missing package takes neither the rest of its line with it, nor the rest of its block."""

    def visit_Import(self, node: ast.Import) -> list[ast.stmt]:
        return [
            self.visit_ImportFrom(ast.copy_location(ast.Import([each]), node))
            for each in node.names
        ]

    def visit_ImportFrom(self, node: Any) -> ast.stmt:
        if getattr(node, "module", "") == "__future__":
            return node
        bound = [(each.asname or each.name).partition(".")[0] for each in node.names]
        guard: Any = ast.parse(GUARD.format(node.lineno, bound)).body[0]
        guard.body = [node]
        for each in ast.walk(guard):
            ast.copy_location(each, node)
        return guard

    def visit(self, node: ast.AST) -> Any:
        is_entered = isinstance(node, ast.Module | ast.With | ast.If | ast.Import | ast.ImportFrom)
        return super().visit(node) if is_entered and shell.is_lenient else node


class Shell(InteractiveShell):
    """Steps over a statement that fails because this is not the student's machine."""

    is_lenient, plain_code = True, ""
    # By line, why a statement of this cell was stepped over; then all the names left unbound.
    skipped: dict[int, str] = {}
    unbound: set[str] = set()

    async def run_code(
        self, code_obj: CodeType, result: Any = None, *, async_: bool = False
    ) -> bool:
        failed = await super().run_code(code_obj, result, async_=async_)
        error = result and result.error_in_exec
        if not (failed and self.is_lenient and isinstance(error, Exception)):
            return failed
        mentioned = {*code_obj.co_names, getattr(error, "name", None)}
        if isinstance(error, MemoryError) or not (
            may_be_the_machine(error) or mentioned & self.unbound
        ):
            return True
        stores = [each for each in dis.get_instructions(code_obj) if each.opname == "STORE_NAME"]
        self.step_over(
            cell_line(error), known_class(error).__name__, [each.argval for each in stores]
        )
        result.error_in_exec = None
        return False

    def step_over(self, line: int, kind: str, names: list[str]) -> None:
        self.skipped[line] = kind
        self.unbound |= set(names) - set(self.user_ns)

    def transform_cell(self, raw_cell: str) -> str:
        """The judge has already turned the cell's magics into Python."""
        return raw_cell if raw_cell is self.plain_code else super().transform_cell(raw_cell)

    def transform_ast(self, node: ast.AST) -> ast.AST:
        node = SeparateImports().visit(node)
        return super().transform_ast(node) if self.ast_transformers else node

    def should_run_async(self, raw_cell: str, **options: Any) -> bool:
        """IPython finds out by compiling the cell once more."""
        may_wait = "await" in raw_cell or "async" in raw_cell
        return may_wait and super().should_run_async(raw_cell, **options)

    def enable_matplotlib(self, gui: str | None = None) -> tuple[None, str]:
        return None, "agg"

    getoutput = _no_processes

    def init_virtualenv(self) -> None: ...
    def showtraceback(self, *args: Any, **kwargs: Any) -> None: ...
    def showsyntaxerror(self, *args: Any, **kwargs: Any) -> None: ...
    def _format_exception_for_storage(self, *args: Any, **kwargs: Any) -> Any: ...
    def ask_exit(self) -> None: ...
    def system(self, cmd: str) -> None: ...

    def run(self, code: str, lenient: bool) -> Any:
        """The value of the last expression."""
        self.skipped, self.is_lenient, self.plain_code = {}, lenient, code
        outcome = self.run_cell(code, store_history=True)
        plt.close("all")
        outcome.raise_error()
        return outcome.result


class Complaints(io.TextIOBase):
    """Standard error during a check. nbgrader fails a check that writes there; a warning or a
    print in the student's code costs nothing."""

    heard = False

    def write(self, text: str) -> int:
        files = [frame.f_code.co_filename for frame, _ in traceback.walk_stack(sys._getframe())]
        cells = {name for name in files if name.startswith(CELL)}
        self.heard |= len(cells) == 1 and not any(name.endswith("warnings.py") for name in files)
        return len(text)


def _cell_frames(error: BaseException) -> list[traceback.FrameSummary]:
    return [f for f in traceback.extract_tb(error.__traceback__) if f.filename.startswith(CELL)]


def cell_line(error: BaseException) -> int:
    """Where the cell that was running had got to."""
    return next((frame.lineno or 0 for frame in _cell_frames(error)), 0)


def notebook_lines(error: BaseException) -> list[str]:
    """Those that led to the error, the innermost first."""
    lines = [frame.line for frame in _cell_frames(error)][-20:]
    lines += [error.text] if isinstance(error, SyntaxError) else []
    return [line.strip() for line in reversed(lines) if line]


def forbid_processes() -> None:
    BaseProcess.start = _no_processes  # type: ignore[method-assign]
    # With no other process to share it with, a lock needs no shared memory. Thread pools use one.
    BaseContext.Lock = lambda _: threading.Lock()  # type: ignore[assignment, return-value]


plt.switch_backend("agg")
# In a notebook, showing the figures also closes them.
plt.show = lambda *args, **kwargs: plt.close("all")
shell = Shell.instance(config=Config(HistoryManager={"enabled": False}), displayhook_class=Unseen)
# What IPython sets up on its first cell is then there for every student.
shell.run_cell("pass")

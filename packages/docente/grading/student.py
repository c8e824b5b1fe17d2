"""The student's process: runs cells as IPython does, then answers the judge's calls.

The warm parent imports this module once and forks a process for each notebook. Neither ever
holds a master, a hidden test or `regressione`.
"""

import gc
import io
import operator
import os
import pickle
import random
import signal
import sys
import tempfile
import traceback
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from multiprocessing.connection import Connection
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from corso.controlli.failure import known_class

from ..limits import Limits
from . import sandbox, wire

# Where an exercise must be the student's own work, these may not do the job.
SOLVERS = (
    *(f"sklearn.{name}" for name in ("linear_model", "model_selection", "metrics", "calibration")),
    *(f"sklearn.{name}" for name in ("svm", "neural_network", "preprocessing._encoders")),
    *(f"statsmodels.{name}" for name in ("regression", "discrete", "genmod")),
    "scipy.optimize",
)


class Shell(InteractiveShell):
    """IPython with nobody watching: no display, no tracebacks, and `!commands` do nothing."""

    def enable_matplotlib(self, gui: str | None = None) -> tuple[None, str]:
        return None, "agg"

    def init_virtualenv(self) -> None: ...
    def showtraceback(self, *args: Any, **kwargs: Any) -> None: ...
    def showsyntaxerror(self, *args: Any, **kwargs: Any) -> None: ...
    def ask_exit(self) -> None: ...
    def system(self, cmd: str) -> None: ...
    def getoutput(self, *args: Any, **kwargs: Any) -> Any:
        return []


class Student:
    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        self.objects: list[Any] = []
        self.used_solver = False

    def serve(self) -> Any:
        """Answers requests until the judge returns the value of a callback."""
        while True:
            unpickler = Requests(io.BytesIO(self.connection.recv_bytes()))
            unpickler.student = self
            action, watch, arguments = unpickler.load()
            if action == "return":
                return arguments[0]
            try:
                with self.watching(watch):
                    value = ACTIONS[action](*arguments)
                self.send("value", value)
            except BaseException as error:
                self.send("error", describe(error))

    def send(self, kind: str, value: Any) -> None:
        self.connection.send_bytes(wire.dumps([kind, value, self.used_solver], self.refer))
        self.used_solver = False

    def refer(self, item: Any) -> int:
        self.objects.append(item)
        return len(self.objects) - 1

    def callback(self, number: int) -> Callable[..., Any]:
        """A function defined in a check: it stays with the judge, and is called from here."""

        def call(*args: Any, **kwargs: Any) -> Any:
            self.send("callback", [number, args, kwargs])
            return self.serve()

        return call

    @contextmanager
    def watching(self, watch: bool) -> Iterator[None]:
        def notice(frame: Any, event: str, _: Any) -> None:
            if event == "call" and str(frame.f_globals.get("__name__")).startswith(SOLVERS):
                # Importing a solver runs its code too, and is allowed.
                callers = (caller.f_code.co_name for caller, _ in traceback.walk_stack(frame))
                self.used_solver = self.used_solver or "_find_and_load" not in callers

        sys.setprofile(notice if watch else None)
        # An interrupt that comes between two requests has nothing to stop.
        idle = signal.signal(signal.SIGINT, signal.default_int_handler)
        try:
            with warnings.catch_warnings(action="ignore"):
                yield
        finally:
            signal.signal(signal.SIGINT, idle)
            sys.setprofile(None)


class Requests(pickle.Unpickler):
    """The judge is trusted, so its side of the talk may be pickled."""

    student: Student

    def persistent_load(self, pid: tuple[str, int]) -> Any:
        kind, number = pid
        return self.student.objects[number] if kind == "object" else self.student.callback(number)


def run_cell(code: str) -> None:
    first, _, body = code.lstrip().partition("\n")
    # %%timeit would run the cell thousands of times and then forget its names.
    outcome = shell.run_cell(body if first.startswith("%%timeit") else code, silent=True)
    plt.close("all")
    outcome.raise_error()


def lookup(name: str) -> Any:
    if name not in shell.user_ns:
        raise NameError(f"name '{name}' is not defined", name=name)
    return shell.user_ns[name]


def describe(error: BaseException) -> list[str]:
    """The kind, the message and the student's line."""
    frames = traceback.extract_tb(error.__traceback__)
    lines = [frame.line for frame in frames if frame.filename.startswith("<ipython-input")]
    line = error.text if isinstance(error, SyntaxError) else lines[-1] if lines else ""
    message = traceback.format_exception_only(error)[-1].partition(": ")[2]
    return [known_class(error).__name__, message.strip()[:500], (line or "").strip()]


ACTIONS: dict[str, Callable[..., Any]] = {
    "run": run_cell,
    "lookup": lookup,
    "call": lambda function, args, kwargs: function(*args, **kwargs),
    "getattr": getattr,
    "setattr": setattr,
    "getitem": operator.getitem,
    "list": list,
    "len": len,
    "bool": bool,
    "array": lambda item: np.asarray(item.toarray() if hasattr(item, "toarray") else item),
}


def main(connection: Connection, scratch: str, limits: Limits, readable: list[str] | None) -> None:
    silence = os.open(os.devnull, os.O_RDWR)
    for stream in range(3):
        os.dup2(silence, stream)
    if os.name == "posix":
        os.closerange(3, connection.fileno())
        os.closerange(connection.fileno() + 1, 4096)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    sys.stdin = io.StringIO()
    sys.modules["__main__"] = shell.user_module
    os.chdir(scratch)
    tempfile.tempdir = os.environ["HOME"] = scratch
    # The same submission gets the same mark, even if it draws numbers without a seed.
    random.seed(0)
    np.random.seed(0)
    try:
        sandbox.limit_resources(limits)
        if readable is not None:
            sandbox.confine(readable, scratch)
        connection.send_bytes(b"")
        Student(connection).serve()
    except Exception as error:
        connection.send_bytes(repr(error).encode())
    finally:
        os._exit(0)


plt.switch_backend("agg")
shell = Shell.instance(config=Config(HistoryManager={"enabled": False}))
if sandbox.available():
    sandbox.syscalls()
gc.freeze()
